/** @import {Play} from "./types.js" */

/** @typedef {Play & {computer?: string[] | null, players?: string[]}} Arrival A game to take up in place of the one that was kept. */

/** @param {string} game */
export const address = (game) => `#${new URLSearchParams({ game })}`;

/** @param {string} game @param {Arrival} [play] */
export function visit(game, play) {
  location.hash = address(game) + (play ? `&${new URLSearchParams({ play: JSON.stringify(play) })}` : "");
}

/** Reads the address. Its play is then taken out of it, so that a reload does not go back to that. */
export function arrive() {
  const query = new URLSearchParams(location.hash.slice(1));
  const [game, play] = [query.get("game"), query.get("play")];
  if (game) history.replaceState(null, "", address(game));
  return { game, play: /** @type {Arrival | null} */ (JSON.parse(play ?? "null")) };
}
