// The second half of scripts/site: build.js BINDINGS DIR [GAME...]
//
// It also leaves engine.mjs in BINDINGS, for the tests and the benchmark.

/** @import {Ask} from "./games.js" */
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { zipSync } from "fflate";
import { PAGE, bundle, holding, markup, styles } from "./bundles.js";
import { gatherGames } from "./games.js";
import { licences } from "./licences.js";

/** It names the site's other files, which are all that a later build replaces. */
const MANIFEST = "gambol-site.json";

const [bindings, folder, ...games] = process.argv.slice(2);

/** @param {string | Uint8Array} contents @param {"hex" | "base64"} encoding */
const hash = (contents, encoding = "hex") => createHash("sha256").update(contents).digest(encoding);

/** With gzip, the best that every browser has, it would be half as large again. @param {Uint8Array} wasm */
const compressed = (wasm) => execFileSync("xz", ["--threads=1", "--check=crc32", "--lzma2=preset=9e,dict=8MiB,lc=4,pb=0"], { input: wasm, maxBuffer: wasm.length });

/** @param {Uint8Array} wasm @param {Record<string, string>} written @returns {Promise<Ask>} */
async function runEngine(wasm, written) {
  const path = resolve(bindings, "engine.mjs");
  writeFileSync(path, (await bundle("engine.js", written, { format: "esm" }))[0].text);
  /** @type {typeof import("../../src/web/site/engine.js")} */
  const { inMemory, startEngine } = await import(pathToFileURL(path).href);
  const module = await WebAssembly.compile(/** @type {BufferSource} */ (wasm));
  return (files, route, request) => JSON.parse(startEngine(module, "/games/of/the/site", files instanceof Map ? inMemory(() => files, () => {}) : files).answer(route, JSON.stringify(request)));
}

/** The page that is downloaded. The site puts its title, its game and the engine in place of the three comments. @param {Record<string, string>} written @param {string} notices */
async function singlePage(written, notices) {
  // It has no workshop, and so needs no editor.
  const [script, style] = [(await bundle("single.js", { ...written, "editor.js": "export const Editor = null;" }))[0].text, styles()];
  const policy = `script-src 'sha256-${hash(script, "base64")}' 'wasm-unsafe-eval'; worker-src blob:; style-src 'sha256-${hash(style, "base64")}'; img-src data:`;
  const held = ["game", "engine"].map((name) => `<script id="held-${name}" type="text/plain"><!--${name}--></script>`);
  return markup(policy, `<style>${style}</style>`)
    .replace("<title>Gambol", "<title><!--title-->")
    .replaceAll('"icon.svg"', `"data:image/svg+xml;base64,${readFileSync(join(PAGE, "icon.svg"), "base64")}"`)
    .replace("</body>", () => `${held.join("\n")}\n<script>${script}</script>\n<!--\n${notices.replace(/-{2,}/g, "-")}-->\n</body>`);
}

/** @returns {Promise<Map<string, string | Uint8Array>>} */
async function site() {
  /** Those whose names change with them. @type {Map<string, string | Uint8Array>} */
  const fixed = new Map();
  /** @param {string} name @param {string | Uint8Array} contents */
  const add = (name, contents) => {
    const hashed = name.replace(".", `-${hash(contents).slice(0, 10)}.`);
    return fixed.set(hashed, contents) && hashed;
  };
  const [wasm, glue] = [readFileSync(join(bindings, "gambol_bg.wasm")), { "bindings.js": readFileSync(join(bindings, "gambol.js"), "utf8") }];
  const ask = await runEngine(wasm, glue);
  const given = Object.fromEntries([...gatherGames(ask, games)].map(([name, { bytes }]) => [name, bytes]));
  const [worker, notices] = [{ "worker-text.js": holding((await bundle("worker.js", glue))[0].text) }, licences()];
  // Some servers change a file that ends in `.html`, or refuse an ending that they do not know.
  const built = {
    engine: add("engine.bin", compressed(wasm)),
    gallery: add("gallery.json", JSON.stringify(ask(new Map(), "gallery", {}))),
    games: Object.keys(given).length > 0 ? add("games.zip", zipSync(given, { mtime: "2000-01-01T12:00" })) : null,
    page: add("page.txt", await singlePage(worker, notices)),
  };
  const scripts = await bundle("main.js", { ...worker, "built.js": holding(built) }, { format: "esm", splitting: true, entryNames: "[name]-[hash]", external: ["./codemirror.js"] });
  for (const { name, text } of scripts) fixed.set(name, text);
  const policy = "script-src 'self' 'wasm-unsafe-eval'; worker-src 'self' blob:; style-src 'self'; img-src 'self' data:; connect-src 'self' blob:";
  const head = `<link rel="stylesheet" href="${add("page.css", styles())}">\n    <script type="module" src="${scripts.find(({ name }) => name.startsWith("main-"))?.name}"></script>`;
  const changing = new Map([["index.html", markup(policy, head)], ["licences.txt", notices]]);
  for (const name of ["codemirror.js", "editor.css", "icon.svg"]) changing.set(name, readFileSync(join(PAGE, name), "utf8"));
  const listing = { version: hash(JSON.stringify([[...fixed.keys()], [...changing]])).slice(0, 10), fixed: [...fixed.keys()], changing: [...changing.keys()] };
  return new Map([...fixed, ...changing, ["offline.js", (await bundle("offline.js", { "listing.js": holding(listing) }))[0].text]]);
}

/** @param {Map<string, string | Uint8Array>} files */
function write(files) {
  const manifest = join(folder, MANIFEST);
  /** @type {string[]} */
  const earlier = existsSync(manifest) ? JSON.parse(readFileSync(manifest, "utf8")).filter((/** @type {string} */ name) => /^\w[\w.-]*$/.test(name)) : [];
  const foreign = [...files.keys()].find((name) => existsSync(join(folder, name)) && !earlier.includes(name));
  if (foreign) throw new Error(`${join(folder, foreign)} is there already, and has been left alone; name another folder`);
  mkdirSync(folder, { recursive: true });
  for (const name of earlier) rmSync(join(folder, name), { force: true });
  writeFileSync(manifest, `${JSON.stringify([...files.keys()])}\n`);
  for (const [name, contents] of files) writeFileSync(join(folder, name), contents);
}

try {
  write(await site());
  console.log(`Wrote ${folder}. Any file server can show it, such as: python3 -m http.server --directory ${folder}`);
} catch (error) {
  console.error(`scripts/site: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
