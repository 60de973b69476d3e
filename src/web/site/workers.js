// The way to the engine in the browser.

/** @import {Host} from "../page/types.js" */
/** @import {Library} from "./library.js" */
import { XzReadableStream } from "xz-decompress";
import { Lane } from "./lane.js";
import { Study } from "./study.js";
import WORKER from "./worker-text.js";

/** Each has a worker, so that the board waits for none of them. */
const LANES = [
  { seconds: 60, routes: ["think", "assess"] },
  { seconds: 60, routes: ["highlight", "complete", "hover", "format", "gather"] },
  { seconds: 300, routes: ["test", "accept", "add-scenario", "mend-scenario", "files"] },
];
const BOARD_SECONDS = 30;

/** @param {Promise<Blob>} engine The WebAssembly, in xz. @param {Library} library @returns {Host["send"]} */
export function startWorkers(engine, library) {
  /** @type {Promise<WebAssembly.Module> | undefined} */
  let module;
  // The gallery may need none, and shows sooner without.
  const workings = { module: () => (module ??= compiled(engine)), script: URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" })), library };
  const board = new Lane(workings, BOARD_SECONDS);
  const lanes = LANES.map(({ seconds, routes }) => ({ routes, lane: new Lane(workings, seconds) }));
  /** @type {Map<string, Study>} */
  const studies = new Map();
  /** The page asks this several times a second, and here it is known when no file has changed. @type {{asked: string, reply?: Promise<unknown>}} */
  let watched = { asked: "" };

  return async (route, body, signal) => {
    if (route === "start-job") {
      const [{ id }, study] = [JSON.parse(body), new Study(workings)];
      studies.set(id, study);
      return study.start(id, body);
    }
    if (route === "poll-job") {
      const { id, cancel = false } = JSON.parse(body);
      const study = studies.get(id);
      if (!study) throw new Error("The study ended when its page was closed.");
      return study.poll(cancel);
    }
    if (route === "watch") {
      await library.ready;
      const asked = `${library.revision} ${body}`;
      if (watched.asked !== asked) watched = { asked, reply: board.send({ route, body }) };
      return watched.reply;
    }
    return (lanes.find(({ routes }) => routes.includes(route))?.lane ?? board).send({ route, body }, signal);
  };
}

/** It is unpacked here, since a plain file server neither compresses it nor knows its type. @param {Promise<Blob>} engine */
async function compiled(engine) {
  if (typeof WebAssembly === "undefined") throw new Error("Gambol needs WebAssembly, which this browser lacks or has turned off.");
  const stream = new XzReadableStream((await engine).stream());
  return WebAssembly.compileStreaming(new Response(stream, { headers: { "content-type": "application/wasm" } }));
}
