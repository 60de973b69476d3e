import { button, make, part } from "./dom.js";

const SHOWN_MILLISECONDS = 12_000;
let timer = 0;

export function dismiss() {
  part("notice").hidden = true;
}

/** @param {string} text @param {() => unknown} [undo] Takes back what the notice tells of. */
export function notify(text, undo) {
  const notice = part("notice");
  const undoing = undo ? [button("Take back", () => (dismiss(), undo()))] : [];
  notice.replaceChildren(make("span", {}, text), ...undoing, button("Close", dismiss));
  notice.hidden = false;
  clearTimeout(timer);
  timer = setTimeout(dismiss, SHOWN_MILLISECONDS);
}

/** Shows why something failed, unless it was only overtaken by something newer. @param {unknown} error */
export function complain(error) {
  if (error instanceof DOMException && error.name === "AbortError") return;
  notify(error instanceof Error ? error.message : String(error));
}
