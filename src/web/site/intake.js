// Reads the files, folders and zip files that are opened or dropped.

import { unzipSync } from "fflate";

const KEPT = /\.(game|zrf|inc|txt|snap|test\.toml|svg|png|jpe?g|gif|webp|bmp)$/i;
const MOST_FILES = 5000;
const MOST_BYTES = 64 << 20;

/** What has been taken in, by path, and the names of what has not. */
export class Intake {
  /** @type {Map<string, Uint8Array>} */ files = new Map();
  /** @type {string[]} */ skipped = [];
  #bytes = 0;
  #count = 0;

  /** @param {File} file @param {string} name */
  async add(file, name = file.webkitRelativePath || file.name) {
    if (/\.zip$/i.test(name) && !name.includes("/")) return this.#addZip(file);
    if (this.#admits(name, file.size)) this.files.set(name.normalize(), new Uint8Array(await file.arrayBuffer()));
  }

  /** @param {FileSystemEntry} entry */
  async addEntry(entry) {
    if (entry.isFile) {
      const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
      return this.add(file, entry.fullPath.slice(1));
    }
    if (entry.name.startsWith(".")) return;
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    // It gives only some at a time.
    for (;;) {
      /** @type {FileSystemEntry[]} */
      const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
      if (some.length === 0) return;
      for (const inner of some) await this.addEntry(inner);
    }
  }

  /** Its files go in a folder of its name, unless they are all in one already. @param {File} file */
  async #addZip(file) {
    this.#spend(file.size);
    const zip = new Uint8Array(await file.arrayBuffer());
    /** @type {[string, Uint8Array][]} */
    let entries;
    try {
      const filter = (/** @type {{name: string, originalSize: number}} */ { name, originalSize }) => !name.endsWith("/") && this.#admits(name.replaceAll("\\", "/"), originalSize);
      entries = Object.entries(unzipSync(zip, { filter })).map(([name, bytes]) => [name.replaceAll("\\", "/").normalize(), bytes]);
    } catch (error) {
      if (error instanceof TooMuch) throw error;
      throw new Error(`${file.name} is damaged, or is not a usual zip file. Unpack it, and open its folder.`);
    }
    const tops = new Set(entries.map(([name]) => name.slice(0, name.indexOf("/") + 1)));
    const folder = tops.size === 1 && !tops.has("") ? "" : `${file.name.replace(/^\.+|\.zip$/gi, "").normalize() || "zip"}/`;
    for (const [name, bytes] of entries) this.files.set(folder + name, bytes);
  }

  /** @param {string} name @param {number} size */
  #admits(name, size) {
    const parts = name.split("/");
    if (parts.some((part) => /^(\.[^.]|__MACOSX$)/.test(part))) return false;
    const isKept = KEPT.test(name) && parts.every((part) => !["", ".", ".."].includes(part));
    if (isKept) this.#spend(size);
    else this.skipped.push(name);
    return isKept;
  }

  /** @param {number} size */
  #spend(size) {
    [this.#bytes, this.#count] = [this.#bytes + size, this.#count + 1];
    if (this.#bytes > MOST_BYTES || this.#count > MOST_FILES) throw new TooMuch(`Nothing was opened: that is over ${MOST_FILES} files or ${MOST_BYTES >> 20} MiB. Open fewer at a time.`);
  }
}

class TooMuch extends Error {}
