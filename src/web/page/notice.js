import { isOvertaken, onSilence } from "./api.js";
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
  if (!isOvertaken(error)) notify(error instanceof Error ? error.message : String(error));
}

/** Says that the server is not answering, for as long as that is so. */
export function showSilence() {
  const text = `The server is not answering, and the page keeps trying. The browser keeps your work for this port, so run \`gambol serve --port ${location.port || 80}\` for the same folder, and play goes on.`;
  const notice = make("div", { className: "lasting" }, make("span", {}, text));
  onSilence((isSilent) => (isSilent ? part("notice").prepend(notice) : notice.remove()));
}
