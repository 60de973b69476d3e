/** @import {Kept} from "./types.js" */
import { notify } from "./notice.js";

/** The number is the version of what is stored. */
const PREFIX = "gambol/1/";

/** @param {string} key @returns {string | null} */
export function recall(key) {
  try {
    return localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

/** @param {string} key @param {string} value */
export function remember(key, value) {
  try {
    localStorage.setItem(PREFIX + key, value);
  } catch {
    notify("This browser cannot store the game, so save it before you reload.");
  }
}

/** @param {string} key @param {() => void} listener */
export function onChangeElsewhere(key, listener) {
  addEventListener("storage", (event) => event.key === PREFIX + key && listener());
}

/** @param {string} key @returns {Kept} */
export function recallGame(key) {
  return {
    options: {},
    start: null,
    moves: [],
    cursor: 0,
    begun: [],
    levels: {},
    flipped: false,
    tab: "play-tab",
    draft: null,
    good: null,
    setAside: null,
    job: null,
    findings: null,
    ...JSON.parse(recall(key) ?? "{}"),
  };
}
