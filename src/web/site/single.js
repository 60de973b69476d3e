// Where the page starts when it has been downloaded, with its engine and its game inside it.

import { fromBase64 } from "../page/base64.js";
import { part } from "../page/dom.js";
import { start } from "../page/start.js";
import { Library } from "./library.js";
import { startWorkers } from "./workers.js";

/** @param {string} id */
const held = (id) => part(id).textContent?.trim() ?? "";

const engine = async () => new Blob([fromBase64(held("held-engine"))]);

document.querySelector(".home")?.removeAttribute("href");
for (const tab of part("tabs").querySelectorAll("button")) tab.hidden = !["play-tab", "rules-tab"].includes(tab.getAttribute("aria-controls") ?? "");
void start({ kind: "page", send: startWorkers(engine(), new Library("/page")) }, held("held-game"));
