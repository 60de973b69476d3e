/** @import {Session} from "./session.js" */
import { find, make, part } from "./dom.js";
import { browserStore } from "./storage.js";

/** A character that no font has, and so is drawn as one that is missing. */
const UNASSIGNED = "\u0378";

/** Switches pieces that have characters to letters or pictures, and starts with pictures if there is no font for them. @param {Session} session */
export function showLettering(session) {
  const menu = find("lettering", HTMLSelectElement);
  let characters = "";
  function apply() {
    part("lettering-choice").hidden = characters === "";
    document.documentElement.dataset.lettering = menu.value;
  }
  menu.onchange = () => (browserStore.remember("lettering", menu.value), apply());
  session.listen(() => {
    if (!session.scenery || session.scenery.characters === characters) return;
    ({ characters } = session.scenery);
    menu.value = browserStore.recall("lettering") ?? (hasFontFor(characters) ? "characters" : "pictures");
    apply();
  });
}

/** @param {string} characters */
function hasFontFor(characters) {
  const pen = make("canvas").getContext("2d");
  if (!pen) return true;
  pen.font = "600 48px system-ui, sans-serif";
  /** @param {string} character */
  const box = (character) => {
    const { width, actualBoundingBoxAscent, actualBoundingBoxRight } = pen.measureText(character);
    return [width, actualBoundingBoxAscent, actualBoundingBoxRight].join();
  };
  return [...characters].every((character) => box(character) !== box(UNASSIGNED));
}
