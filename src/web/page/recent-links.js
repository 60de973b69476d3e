// The games that links have brought, so that their moves and edits can be found again.

import { button, make, part, refill, timeStamp } from "./dom.js";
import { returnToLink } from "./route.js";
import { browserStore } from "./storage.js";

const PREFIX = "links/";
/** A longer one would take the room that moves and rule text need. */
const LONGEST = 30_000;
const MOST = 30;

/** @typedef {{stem: string, title: string, link: string, time: number}} Recent Its link is empty if that was too long. */

/** The newest first. @returns {(Recent & {key: string})[]} */
const recent = () => browserStore.keysFrom(PREFIX).map((key) => ({ ...JSON.parse(browserStore.recall(key) ?? "{}"), key })).sort((one, other) => other.time - one.time);

/** Returns whether the last link to a game of this name had other files. @param {string} folder @param {Omit<Recent, "time">} opened */
export function rememberLink(folder, opened) {
  const last = recent().find(({ stem }) => stem === opened.stem);
  browserStore.remember(PREFIX + folder, JSON.stringify({ ...opened, link: opened.link.length <= LONGEST ? opened.link : "", time: Date.now() }));
  for (const { key } of recent().slice(MOST)) browserStore.forget(key);
  return last !== undefined && last.key !== PREFIX + folder;
}

/** In the gallery. */
export function showRecentLinks() {
  const items = recent().filter(({ link }) => link).map(({ key, title, link, time }) => {
    const forget = Object.assign(button("Forget", () => (browserStore.forget(key), showRecentLinks())), { ariaLabel: `Forget ${title}` });
    return make("li", { className: "row" }, button(title, () => returnToLink(link)), timeStamp(time), forget);
  });
  refill(part("recent-links"), items);
}
