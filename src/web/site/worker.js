// One engine, which answers one request at a time. lane.js is the other end.

/** @import {Engine} from "./bindings.js" */
/** @import {Files} from "./engine.js" */
import { inMemory, startEngine } from "./engine.js";

/**
 * @typedef {object} Request
 * @property {string} route
 * @property {string} body
 * @property {{module: WebAssembly.Module, root: string}} [setup] With the first.
 * @property {Files} [files] Whenever they have changed.
 * @property {{id: string, token: string}} [study] The one that this starts. It goes on while the token's address can be read.
 */
/** @typedef {{reply: string, written: Map<string, Uint8Array>} | {refusal: string} | {crash: string}} Answer */

const REPORT_MILLISECONDS = 150;

/** @type {Engine} */
let engine;
/** @type {Files} */
let files = new Map();
/** The page stores these, and then sends them back as files. @type {Map<string, Uint8Array>} */
let written = new Map();
let attend = () => {};
let panic = "";

onmessage = (/** @type {MessageEvent<Request>} */ { data }) => {
  files = data.files ?? files;
  try {
    if (data.setup) {
      const lent = inMemory(() => files, (name, bytes) => written.set(name, bytes));
      engine = startEngine(data.setup.module, data.setup.root, lent, { attend: () => attend(), panicked: (message) => (panic = message) });
    }
    // A browser that cannot read the token at all has to end the worker. After the first answer, Stop could be why it cannot.
    const canBeStopped = data.study !== undefined && isReadable(data.study.token);
    const first = answer(data.route, data.body);
    postMessage(first);
    if (data.study && "reply" in first) study(data.study, canBeStopped);
  } catch (error) {
    postMessage({ crash: panic || String(error) });
  }
};

/** @param {string} route @param {string} body @returns {Answer} */
function answer(route, body) {
  written = new Map();
  try {
    return { reply: engine.answer(route, body), written };
  } catch (error) {
    if (typeof error !== "string") throw error;
    return { refusal: error };
  }
}

/**
 * A busy worker takes no messages, so it asks about its own study, and sends the answers unasked.
 * @param {NonNullable<Request["study"]>} study @param {boolean} canBeStopped
 */
function study({ id, token }, canBeStopped) {
  const report = (cancel = false) => postMessage(answer("poll-job", JSON.stringify({ id, cancel })));
  let reported = -Infinity;
  attend = () => {
    if (performance.now() - reported < REPORT_MILLISECONDS) return;
    report(canBeStopped && !isReadable(token));
    reported = performance.now();
  };
  engine.work();
  report();
}

/** Without shared memory, which a plain file server cannot allow, this is all that a busy worker can learn of the page. @param {string} blobAddress */
function isReadable(blobAddress) {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", blobAddress, false);
    request.send();
    return true;
  } catch {
    return false;
  }
}
