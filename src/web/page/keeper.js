/** @import {Kept, Work} from "./types.js" */
import { Archive } from "./archive.js";
import { LEVELS } from "./levels.js";
import { browserStore, onChangeElsewhere, tabStore } from "./storage.js";
import { areSame, without, workIn } from "./work.js";

/**
 * Stores one game. Every change passes through here, and whatever work it would destroy goes to the archive.
 *
 * Each tab has its own copy. The browser's, which a new tab starts from, is that of the last tab to do any work.
 */
export class Keeper {
  /** @type {((replaced: Work[]) => void)[]} */ #listeners = [];
  #isStored = true;
  #key;

  /** @param {string} key */
  constructor(key) {
    this.#key = key;
    this.kept = parse(tabStore.recall(key) ?? browserStore.recall(key));
    this.archive = new Archive(`${key}/earlier/`);
    onChangeElsewhere(key, () => {
      this.archive.refresh();
      this.#archiveOwn();
      this.#announce([]);
    });
  }

  /** Closing the tab would lose work, as the browser has refused to store it. */
  get isAtRisk() {
    return !this.archive.isStored || (!this.#isStored && workIn(this.kept).length > 0);
  }

  /** @param {(replaced: Work[]) => void} listener */
  listen(listener) {
    this.#listeners.push(listener);
  }

  /** It is told after the archive has caught up. @param {() => void} listener */
  onChangeElsewhere(listener) {
    onChangeElsewhere(this.#key, listener);
  }

  /** @param {Partial<Kept>} changes @param {boolean} isNews Whether the user may not expect to have replaced anything. */
  keep(changes, isNews = true) {
    const replaced = without(workIn(this.kept), workIn({ ...this.kept, ...changes }));
    this.archive.add(replaced);
    this.#store(changes);
    this.#announce(isNews ? replaced : []);
  }

  /** For a change that carries work on, such as typing or saving, and so leaves nothing to archive. @param {Partial<Kept>} changes */
  revise(changes) {
    this.#store(changes);
    this.#announce([]);
  }

  /** Archives what another tab has done and this one lacks. Returns as much of that as is news. */
  collect() {
    const news = this.archive.add(without(this.#shared, workIn(this.kept)));
    this.#announce([]);
    return news;
  }

  get #shared() {
    return workIn(parse(browserStore.recall(this.#key)));
  }

  /** @param {Partial<Kept>} changes */
  #store(changes) {
    const [shared, before] = [this.#shared, workIn(this.kept)];
    const after = workIn(Object.assign(this.kept, changes));
    const text = JSON.stringify(this.kept);
    // An older copy would hide the browser's.
    if (!tabStore.remember(this.#key, text)) tabStore.forget(this.#key);
    const isBehind = without(after, before).length === 0 && !areSame(before, shared);
    if (isBehind && this.#isStored) return this.#archiveOwn();
    this.archive.add(without(shared, [...before, ...after]));
    this.#isStored = browserStore.remember(this.#key, text);
  }

  #archiveOwn() {
    this.archive.add(without(workIn(this.kept), this.#shared));
  }

  /** @param {Work[]} replaced */
  #announce(replaced) {
    for (const listener of this.#listeners) listener(replaced);
  }
}

/** @param {string | null} text @returns {Kept} */
function parse(text) {
  return {
    options: {},
    start: null,
    moves: [],
    cursor: 0,
    notes: null,
    begun: [],
    levels: {},
    // A game that was stored without it was begun against the best.
    usualLevel: LEVELS.indexOf(text === null ? "medium" : "best"),
    isHeld: false,
    flipped: false,
    tab: "play-tab",
    draft: null,
    good: null,
    setAside: null,
    job: null,
    studied: null,
    findings: null,
    ...JSON.parse(text ?? "{}"),
  };
}
