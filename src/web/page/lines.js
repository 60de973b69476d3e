// The archive keeps every line of play that was left, so it holds the game's tree.

/** @import {Entry} from "./archive.js" */
/** @import {Kept} from "./types.js" */
import { areAlike } from "./work.js";

/**
 * The moves of the other lines, by the place of their first move that differs. Of those that share that move, it has a PGN file's first, or else the latest.
 * @param {Entry[]} entries
 * @param {Kept} kept
 * @param {string[][]} noted The lines of that file. Only these are offered where they go on from the last move.
 */
export function otherLines(entries, kept, noted) {
  /** @type {Map<number, string[][]>} */
  const lines = new Map();
  /** @param {string[]} line @param {number} places */
  function add(line, places) {
    const place = line.findIndex((move, index) => move !== kept.moves[index]);
    const known = lines.get(place) ?? [];
    if (place >= 0 && place < places && !known.some((moves) => moves[place] === line[place])) lines.set(place, [...known, line]);
  }
  for (const line of noted) add(line, kept.moves.length + 1);
  for (const { work } of entries) if (!("text" in work) && areAlike(work, kept)) add(work.moves, kept.moves.length);
  return lines;
}
