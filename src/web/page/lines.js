// The archive keeps every line of play that was left, so it holds the game's tree.

/** @import {Entry} from "./archive.js" */
/** @import {Kept} from "./types.js" */
import { areAlike } from "./work.js";

/**
 * The moves of the other lines, by the place of their first move that differs. Of those that share that move, it has the latest.
 * @param {Entry[]} entries
 * @param {Kept} kept
 */
export function otherLines(entries, kept) {
  /** @type {Map<number, string[][]>} */
  const lines = new Map();
  for (const { work } of entries) {
    if ("text" in work || !areAlike(work, kept)) continue;
    const place = work.moves.findIndex((move, index) => move !== kept.moves[index]);
    const known = lines.get(place) ?? [];
    if (place >= 0 && place < kept.moves.length && !known.some((moves) => moves[place] === work.moves[place])) lines.set(place, [...known, work.moves]);
  }
  return lines;
}
