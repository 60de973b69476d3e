// Where the page starts in the static site.

import { unzipSync } from "fflate";
import { toBase64 } from "../page/base64.js";
import { start } from "../page/start.js";
import built from "./built.js";
import { acceptDrops, showDownload, showFileList } from "./file-panel.js";
import { StoredLibrary } from "./library.js";
import { startWorkers } from "./workers.js";

/** @param {string} name */
async function fetched(name) {
  const response = await fetch(name).catch(() => null);
  if (!response?.ok) throw new Error(`The site's file ${name} could not be fetched. Reload the page when you are online.`);
  return response;
}

async function givenGames() {
  const files = built.games ? unzipSync(new Uint8Array(await (await fetched(built.games)).arrayBuffer())) : {};
  return new Map(Object.entries(files).map(([name, bytes]) => [name, { bytes, version: 0 }]));
}

/** @param {string} game The text of a link. @param {string} title */
async function pageOf(game, title) {
  const [page, bytes] = await Promise.all([fetched(built.page).then((page) => page.text()), engine.then((blob) => blob.arrayBuffer())]);
  /** @type {Record<string, string>} */
  const parts = { game, engine: toBase64(new Uint8Array(bytes)), title: title.replace(/[<&]/g, (sign) => `&#${sign.charCodeAt(0)};`) };
  return page.replace(/<!--(game|engine|title)-->/g, (_, name) => parts[name]);
}

// Two sites at one address, under different paths, keep their files apart.
const library = new StoredLibrary(`/site${location.pathname.replace(/\/[^/]*$/, "")}`, givenGames());
const engine = fetched(built.engine).then((response) => response.blob());
const send = startWorkers(engine, library);
acceptDrops(library);
void start({
  kind: "site",
  // These need no engine, and so the gallery does not wait for one.
  async send(route, body, signal) {
    if (route === "gallery") return (await fetched(built.gallery)).json();
    await library.ready;
    return route === "files" && library.files.size === 0 ? { folder: library.root, games: [] } : send(route, body, signal);
  },
  pageOf,
  joinGallery: (redraw) => (showFileList(library), library.listen(redraw)),
  joinTable: (session, file) => showDownload(library, session, file),
});
// It fetches every file, so it waits until the engine is in the browser's cache. Without HTTPS there is none.
void engine.then(() => navigator.serviceWorker?.register("offline.js")).catch(() => {});
