// Work is what a person would be sorry to lose: unsaved rule text, moves, and a position that was set up.

/** @import {Kept, Work} from "./types.js" */

/** @param {Kept} kept @returns {Work[]} */
export function workIn({ draft, options, levels, start, moves, cursor, setAside, notes }) {
  const lines = [...(setAside ? [setAside] : []), { start, moves, cursor }].filter((line) => line.moves.length > 0 || line.start !== null);
  return [...(draft ? [draft] : []), ...lines.map((line) => ({ ...line, options, levels, ...(notes && areAlike(notes, { ...line, options }) ? { notes } : {}) }))];
}

/** @param {Record<string, string>} options */
const spelt = (options) => JSON.stringify(Object.entries(options).sort());

/** Whether two games have the same start and options. @param {Pick<Kept, "start" | "options">} one @param {Pick<Kept, "start" | "options">} other */
export const areAlike = (one, other) => one.start === other.start && spelt(one.options) === spelt(other.options);

/** Whether it is the same text, or the same game played at least as far. @param {Work} whole @param {Work} part */
export function includes(whole, part) {
  if ("text" in whole || "text" in part) return "text" in whole && "text" in part && whole.text === part.text;
  return areAlike(whole, part) && part.moves.every((move, index) => move === whole.moves[index]);
}

/** @param {Work[]} work @param {Work[]} others */
export const without = (work, others) => work.filter((part) => !others.some((whole) => includes(whole, part)));

/** @param {Work[]} some @param {Work[]} others */
export const areSame = (some, others) => without(some, others).length === 0 && without(others, some).length === 0;
