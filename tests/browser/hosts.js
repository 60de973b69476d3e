// The two places where the page runs, as the tests see them: each serves a folder of rule files.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, extname, join, relative } from "node:path";
import { buffer } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const TARGET = process.env.CARGO_TARGET_DIR ?? join(ROOT, "target");
export const PROGRAM = process.env.GAMBOL ?? join(TARGET, "debug", "gambol");
/** What `scripts/site` has written, with no games named. */
export const SITE = process.env.GAMBOL_SITE ?? join(TARGET, "site");

/** What it leaves of the engine. */
export const BINDINGS = join(TARGET, "bindings");

/** `gambol serve`. */
export class Server {
  #asked = [];

  constructor(folder) {
    this.folder = folder;
  }

  async start(port = 0) {
    this.process = spawn(PROGRAM, ["serve", "--port", String(port), "--json"], { cwd: this.folder, stdio: ["ignore", "pipe", "ignore"] });
    ({ url: this.url, folder: this.served } = JSON.parse((await once(this.process.stdout, "data"))[0]));
  }

  async stop() {
    this.process.kill();
    await once(this.process, "exit");
  }

  async attach(page) {
    page.on("request", (request) => this.#asked.push(request.url().split("/api/")[1]));
    page.on("domcontentloaded", () => (this.#asked = []));
  }

  async asked(_page, route) {
    return this.#asked.filter((asked) => asked === route).length;
  }

  async delay(page, route) {
    let arrive, release;
    const [asked, released] = [new Promise((resolve) => (arrive = resolve)), new Promise((resolve) => (release = resolve))];
    await page.route(`**/api/${route}`, async (request) => {
      arrive();
      await released;
      await request.continue().catch(() => {});
    });
    return { asked, release };
  }
}

const PATH = "/some/where/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** The static site under a path of a plain file server. If `isMirrored`, the browser's files follow the folder's, and the folder's the browser's. */
export class Site {
  served = `/site${PATH.slice(0, -1)}`;
  /** The path of each request that it has had. */
  requests = [];
  #held = new Map();

  constructor(folder, isMirrored, site = SITE) {
    if (!existsSync(join(site, "index.html"))) throw new Error(`There is no site to test: run scripts/site ${site}`);
    Object.assign(this, { folder, isMirrored, site });
  }

  async start(port = 0) {
    this.server = createServer(async (request, response) => {
      this.requests.push(request.url);
      const name = decodeURIComponent(request.url.startsWith(PATH) ? request.url.slice(PATH.length) || "index.html" : "missing");
      const body = await this.#answer(name, request);
      response.writeHead(body === undefined ? 404 : 200, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" }).end(body);
    });
    await once(this.server.listen(port, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.server.address().port}${PATH}`;
  }

  async #answer(name, request) {
    const [, verb, rest] = name.match(/^test\/(\w+)\/?(.*)/s) ?? [];
    if (verb === "folder") {
      const paths = readdirSync(this.folder, { recursive: true }).map((path) => join(this.folder, path)).filter((path) => statSync(path).isFile());
      return JSON.stringify(paths.map((path) => [relative(this.folder, path), readFileSync(path, "base64")]));
    } else if (verb === "put") {
      mkdirSync(dirname(join(this.folder, rest)), { recursive: true });
      writeFileSync(join(this.folder, rest), await buffer(request));
    } else if (verb === "delete") {
      rmSync(join(this.folder, rest));
    } else if (verb === "held") {
      return JSON.stringify([...this.#held.keys()]);
    } else if (verb === "hold") {
      await this.#held.get(rest)?.();
    } else if (existsSync(join(this.site, name)) && !(this.isMirrored && name === "offline.js")) {
      // A service worker would hide requests from the tests that hold them back.
      return readFileSync(join(this.site, name));
    }
    return verb && "";
  }

  async stop() {
    this.server.closeAllConnections();
    await new Promise((resolve) => this.server.close(resolve));
  }

  async attach(page) {
    if (this.isMirrored) await page.addInitScript(mirror, { path: PATH, database: `gambol/1${this.served}` });
  }

  asked(page, route) {
    return page.evaluate((route) => window.asked.filter((asked) => asked === route).length, route);
  }

  async delay(_page, route) {
    let arrive, letGo;
    const [asked, released] = [new Promise((resolve) => (arrive = resolve)), new Promise((resolve) => (letGo = resolve))];
    this.#held.set(route, () => (arrive(), released));
    return { asked, release: () => (this.#held.delete(route), letGo()) };
  }
}

/** Runs in the page, and acts there as another tab would. Its requests are synchronous, so that nothing comes between a read and a write. */
function mirror({ path, database }) {
  if (location.pathname !== path) return;
  function call(name, body) {
    const request = new XMLHttpRequest();
    request.open("POST", `test/${encodeURIComponent(name)}`, false);
    try {
      request.send(body);
    } catch {
      // The page is being left.
      return "null";
    }
    return request.responseText;
  }
  const { put, delete: remove } = IDBObjectStore.prototype;
  Object.assign(IDBObjectStore.prototype, {
    put(file, name) {
      return (call(`put/${name}`, file.bytes), put.call(this, file, name));
    },
    delete(name) {
      return (call(`delete/${name}`), remove.call(this, name));
    },
  });
  const channel = new BroadcastChannel(database);
  const copyFolder = () =>
    new Promise((resolve) => {
      const opening = indexedDB.open(database);
      opening.onupgradeneeded = () => opening.result.createObjectStore("files");
      opening.onsuccess = () => {
        const store = opening.result.transaction("files", "readwrite").objectStore("files");
        const [names, files] = [store.getAllKeys(), store.getAll()];
        let isChanged = false;
        files.onsuccess = () => {
          const kept = new Map(names.result.map((name, place) => [name, files.result[place]]));
          const folder = JSON.parse(call("folder"));
          if (!folder) return;
          for (const [name, base64] of folder) {
            const [bytes, old] = [Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)), kept.get(name)];
            if (old?.bytes.join() !== bytes.join()) isChanged = put.call(store, { bytes, version: (old?.version ?? 0) + 1 }, name);
            kept.delete(name);
          }
          for (const name of kept.keys()) isChanged = remove.call(store, name);
        };
        store.transaction.oncomplete = () => (isChanged && channel.postMessage(null), opening.result.close(), resolve());
      };
    });
  const follow = () => copyFolder().then(() => setTimeout(follow, 200));
  void follow();

  window.asked = [];
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (message) {
    window.asked.push(message.route);
    if (JSON.parse(call("held"))?.includes(message.route)) void fetch(`test/hold/${message.route}`).then(() => postMessage.call(this, message));
    else postMessage.call(this, message);
  };
}
