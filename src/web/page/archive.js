/** @import {Work} from "./types.js" */
import { uniqueName } from "./api.js";
import { browserStore } from "./storage.js";
import { includes, without } from "./work.js";

/** @typedef {{key: string, time: number, work: Work, isStored: boolean}} Entry */

/** A game's work that has been replaced. Each entry has a key of its own, so that no tab writes over another's. */
export class Archive {
  /** The newest first. @type {Entry[]} */
  entries = [];
  #prefix;

  /** @param {string} prefix */
  constructor(prefix) {
    this.#prefix = prefix;
    this.refresh();
  }

  get isStored() {
    return this.entries.every(({ isStored }) => isStored);
  }

  /** Takes in what other tabs have added and removed. */
  refresh() {
    const stored = browserStore.keysFrom(this.#prefix).map((key) => ({ ...JSON.parse(browserStore.recall(key) ?? "{}"), key, isStored: true }));
    this.entries = [...stored.filter(({ work }) => work), ...this.entries.filter(({ isStored }) => !isStored)].sort((a, b) => b.time - a.time);
  }

  /** Returns the work that it did not have. Whatever could not be stored before is tried again. @param {Work[]} offered */
  add(offered) {
    const added = without(offered, this.entries.map(({ work }) => work));
    this.entries.unshift(...added.map((work) => ({ key: this.#prefix + uniqueName(), time: Date.now(), work, isStored: false })));
    for (const entry of this.entries.filter(({ isStored }) => !isStored)) {
      if (!this.entries.includes(entry)) continue;
      const { key, time, work } = entry;
      entry.isStored = browserStore.remember(key, JSON.stringify({ time, work }));
      // A longer game takes the place of its own beginning.
      this.remove(this.entries.filter((old) => (entry.isStored || !old.isStored) && includes(work, old.work) && !includes(old.work, work)));
    }
    return added;
  }

  /** @param {Entry[]} entries */
  remove(entries) {
    for (const { key } of entries) browserStore.forget(key);
    this.entries = this.entries.filter((entry) => !entries.some(({ key }) => key === entry.key));
  }
}
