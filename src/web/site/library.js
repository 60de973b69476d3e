/** @import {Files} from "./engine.js" */

/** The number is the version of what is stored. */
const PREFIX = "gambol/1";
const STORE = "files";
const REFUSED = "This browser's storage is full or turned off, so nothing was saved. What is on the screen is still here, and Download in the workshop keeps it.";

/** Files that are only read. */
export class Library {
  /** Changes whenever a file does. */
  revision = 0;
  /** @type {Files} */ files = new Map();
  /** Resolves once the files have been read. */
  ready = Promise.resolve();

  /** @param {string} root The path that the engine is to give their folder. */
  constructor(root) {
    this.root = root;
  }

  /** @param {Map<string, Uint8Array | null>} _changes @param {Files} [_seen] @returns {Promise<void>} */
  async write(_changes, _seen) {
    throw new Error("This page keeps no files.");
  }
}

/** The user's files, in IndexedDB, over those that came with the site. Every tab has the same. */
export class StoredLibrary extends Library {
  /** @type {Files} */ own = new Map();
  /** @type {Files} */ given = new Map();
  /** The browser has refused to open its storage. */
  isBlocked = false;
  /** @type {(() => void)[]} */ #listeners = [];
  #channel;

  /** @param {string} root @param {Promise<Files>} given */
  constructor(root, given) {
    super(root);
    this.#channel = new BroadcastChannel(PREFIX + root);
    this.#channel.onmessage = () => this.#refresh();
    this.ready = given.then((files) => ((this.given = files), this.#refresh()));
  }

  /** @param {() => void} listener */
  listen(listener) {
    this.#listeners.push(listener);
  }

  /**
   * Makes every change or none.
   * @param {Map<string, Uint8Array | null>} changes Null deletes a file.
   * @param {Files} seen The files as they were when the changes were decided on.
   */
  async write(changes, seen = this.files) {
    let clash = "";
    try {
      await this.#transact("readwrite", (store) => {
        for (const [name, bytes] of changes) {
          const old = store.get(name);
          old.onsuccess = () => {
            if ((old.result ?? this.given.get(name))?.version !== seen.get(name)?.version) clash = name;
            if (clash) store.transaction.abort();
            else if (bytes) store.put({ bytes, version: Math.max(Date.now(), (old.result?.version ?? 0) + 1) }, name);
            else store.delete(name);
          };
        }
      });
    } catch {
      throw new Error(clash ? `${clash} has just been changed in another tab, and has been left alone.` : REFUSED);
    } finally {
      await this.#refresh();
    }
    this.#channel.postMessage(null);
  }

  async #refresh() {
    try {
      const [names, files] = await this.#transact("readonly", (store) => [store.getAllKeys(), store.getAll()]);
      this.own = new Map(names.result.map((name, place) => [String(name), /** @type {any} */ (files.result[place])]));
      this.isBlocked = false;
    } catch {
      this.isBlocked = true;
    }
    this.files = new Map([...this.given, ...this.own]);
    this.revision++;
    for (const listener of this.#listeners) listener();
  }

  /**
   * Resolves once all that `work` has asked for is done.
   * @template Result @param {IDBTransactionMode} mode @param {(store: IDBObjectStore) => Result} work @returns {Promise<Result>}
   */
  async #transact(mode, work) {
    /** @type {IDBDatabase} */
    const database = await new Promise((resolve, reject) => {
      const opening = indexedDB.open(PREFIX + this.root);
      opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
      opening.onsuccess = () => resolve(opening.result);
      opening.onerror = reject;
    });
    return new Promise((resolve, reject) => {
      const transaction = database.transaction(STORE, mode);
      const result = work(transaction.objectStore(STORE));
      transaction.oncomplete = () => resolve(result);
      transaction.onabort = reject;
    }).finally(() => database.close());
  }
}
