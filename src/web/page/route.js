/** @import {Arrival, Greeting} from "./types.js" */

/** Marks a link in the history, so that a reload keeps the moves that have been made since. */
const TAKEN_UP = "taken up";

let isAtRisk = () => false;

/** @param {string} game */
export const address = (game) => `#${new URLSearchParams({ game })}`;

/** @param {string} site @param {string} text */
export const linkTo = (site, text) => `${site.replace(/#.*/s, "")}#link=${text}`;

/** The arrival goes in the history, which has room for any game and needs no storage. @param {string} game @param {Arrival | Greeting} arrival */
export function visit(game, arrival) {
  if (!mayLeave()) return;
  history.pushState(arrival, "", address(game));
  location.reload();
}

/** Reads the address. Its play is then taken out of it, so that a reload does not go back to that. */
export function arrive() {
  // A page holds one game for its whole life, so another game is a reload.
  addEventListener("hashchange", ({ oldURL }) => (mayLeave() ? location.reload() : history.replaceState(null, "", oldURL)));
  const query = new URLSearchParams(location.hash.slice(1));
  const [game, play, link] = [query.get("game"), query.get("play"), query.get("link")];
  if (link !== null) {
    const isRepeat = history.state === TAKEN_UP;
    // Mail breaks long lines, some programs add a query, and a sentence's last sign is often copied with a link.
    return { game: null, arrival: null, link: link.replace(/\s|\?.*/gs, "").replace(/(?<![.,;:!?)>\]"'])[.,;:!?)>\]"']+$/, ""), isRepeat };
  }
  /** @type {Arrival | Greeting | null} */
  const carried = history.state;
  if (game) history.replaceState(null, "", address(game));
  return { game, arrival: play ? linked(play) : carried, link, isRepeat: false };
}

/** Goes on with a link's game as it was left. @param {string} text */
export function returnToLink(text) {
  history.pushState(TAKEN_UP, "", linkTo("", text));
  location.reload();
}

/** Once a link's play has been kept, and not before. */
export const markTakenUp = () => history.replaceState(TAKEN_UP, "");

/** The address that `gambol serve` prints can give a game's play, but no rule text. @param {string} play @returns {Arrival} */
function linked(play) {
  const { options = {}, start = null, moves = [], computer, players } = JSON.parse(play);
  return { options, start, moves, computer, players };
}

/** Asks before the page is left, whenever that would lose work. @param {() => boolean} wouldLoseWork */
export function guardLeaving(wouldLoseWork) {
  isAtRisk = wouldLoseWork;
  addEventListener("beforeunload", (event) => isAtRisk() && event.preventDefault());
}

function mayLeave() {
  if (isAtRisk() && !confirm("This browser could not store your moves or rule text. Leave, and lose what you have not saved?")) return false;
  isAtRisk = () => false;
  return true;
}
