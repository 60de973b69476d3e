import { isOvertaken } from "./api.js";
import { button, make, part } from "./dom.js";

const SHOWN_MILLISECONDS = 12_000;
const MOST_SHOWN = 2;

/** The one before stays too, since one action can have two things to tell. @param {string} text @param {{label: string, act: () => unknown}} [offer] */
export function notify(text, offer) {
  const notice = make("div", {}, make("span", {}, text));
  const close = () => notice.remove();
  notice.append(...(offer ? [button(offer.label, () => (close(), offer.act()))] : []), button("Close", close));
  const others = [...part("notice").querySelectorAll(":scope > :not(.lasting)")];
  others.forEach((old, index) => (old.firstChild?.textContent === text || index <= others.length - MOST_SHOWN) && old.remove());
  part("notice").append(notice);
  setTimeout(close, SHOWN_MILLISECONDS);
}

/** Shows why something failed, unless it was only overtaken by something newer. @param {unknown} error */
export function complain(error) {
  if (!isOvertaken(error)) notify(wordsOf(error));
}

/** The same for what must not be missed, such as what kept the page from opening. It stays until it is closed. @param {unknown} error */
export function warn(error) {
  const notice = make("div", { className: "lasting" }, make("span", {}, wordsOf(error)));
  notice.append(button("Close", () => notice.remove()));
  part("notice").prepend(notice);
}

/** @param {unknown} error */
export const wordsOf = (error) => (error instanceof Error ? error.message : String(error));
