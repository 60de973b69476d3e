/** @import {Point} from "./types.js" */

/** @param {Point} a @param {Point} b */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @param {Point} a @param {Point} b @returns {Point} */
export const plus = (a, b) => [a[0] + b[0], a[1] + b[1]];

/** @param {Point} a @param {Point} b @returns {Point} */
export const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];

/** @param {Point[]} points @returns {Point} */
export function middle(points) {
  const [x, y] = points.reduce(plus);
  return [x / points.length, y / points.length];
}

/**
 * The items from the least cost to the greatest.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => number} cost
 */
export const ranked = (items, cost) => [...items].sort((a, b) => cost(a) - cost(b));
