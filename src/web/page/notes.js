// What a PGN file says of a game besides its moves. It is kept whole, and is sent back to be saved.

/** @import {NotedMove, Notes} from "./replies.js" */

/** A command for a program, such as `[%clk 0:05:00]`. */
const COMMAND = /\[%(\w+)\s+([^\]]*)\]/g;

/** @type {WeakMap<Notes, string[][]>} */
const knownLines = new WeakMap();

/** The moves of each line to its end, the main one first. @param {Notes | null} notes */
export function linesIn(notes) {
  if (!notes) return [];
  const lines = knownLines.get(notes) ?? [];
  /** @type {string[]} */
  const moves = [];
  const waiting = knownLines.has(notes) ? [] : [[0, 0]];
  for (let next; (next = waiting.pop()); ) {
    const [{ text, children }, depth] = [notes.nodes[next[0]], next[1]];
    if (depth > 0) moves.splice(depth - 1, Infinity, text);
    if (children.length === 0) lines.push([...moves]);
    waiting.push(...children.map((child) => [child, depth + 1]).reverse());
  }
  knownLines.set(notes, lines);
  return lines;
}

/**
 * The notes on the start, and then on each move for as long as it is in the file. A variation can start with the move of its own line, so there may be several.
 * @param {Notes | null} notes
 * @param {string[]} moves
 */
export function notesAlong(notes, moves) {
  if (!notes) return [];
  const along = [[notes.nodes[0]]];
  for (const text of moves) {
    const next = along[along.length - 1].flatMap(({ children }) => children.map((child) => notes.nodes[child])).filter((node) => node.text === text);
    if (next.length === 0) break;
    along.push(next);
  }
  return along;
}

/** The comments on one move: their words, and apart from those their commands. @param {NotedMove[]} nodes */
export function remarksOn(nodes) {
  const comments = nodes.flatMap(({ before, after }) => [...before, ...after]);
  return {
    words: comments.map((comment) => comment.replace(COMMAND, "").trim()).filter(Boolean),
    commands: comments.flatMap((comment) => [...comment.matchAll(COMMAND)].map(([, name, value]) => `${name} ${value}`)),
  };
}
