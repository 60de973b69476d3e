// The games that links have brought, so that their moves and edits can be found again, and a change of rules is noticed.

import { button, make, part, refill, timeStamp } from "./dom.js";
import { returnToLink } from "./route.js";
import { browserStore } from "./storage.js";

const PREFIX = "links/";
/** A longer one would take the room that moves and rule text need. */
const LONGEST = 30_000;
const MOST = 30;

/** @typedef {{title: string, link: string, time: number}} Recent */

/** The newest first. @returns {(Recent & {key: string})[]} */
const recent = () => browserStore.keysFrom(PREFIX).map((key) => ({ ...JSON.parse(browserStore.recall(key) ?? "{}"), key })).sort((one, other) => other.time - one.time);

/** @param {string} folder @param {Omit<Recent, "time">} opened */
export function rememberLink(folder, opened) {
  if (opened.link.length <= LONGEST) browserStore.remember(PREFIX + folder, JSON.stringify({ ...opened, time: Date.now() }));
  for (const { key } of recent().slice(MOST)) browserStore.forget(key);
}

/** For each link that is made or opened. Returns whether the one before it, to a game of this name, was of another edition. @param {string} stem @param {string} edition */
export function noteEdition(stem, edition) {
  const key = `editions/${stem}`;
  const last = browserStore.recall(key) ?? edition;
  browserStore.remember(key, edition);
  return last !== edition;
}

/** In the gallery. */
export function showRecentLinks() {
  const items = recent().map(({ key, title, link, time }) => {
    const forget = Object.assign(button("Forget", () => (browserStore.forget(key), showRecentLinks())), { ariaLabel: `Forget ${title}` });
    return make("li", { className: "row" }, button(title, () => returnToLink(link)), timeStamp(time), forget);
  });
  refill(part("recent-links"), items);
}
