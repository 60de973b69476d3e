#!/usr/bin/env node
// The static site's size, its time to a first board, and its playouts as a ratio to the native build's.
//
//   cargo build --release && scripts/site target/site && npm --prefix tests/browser ci
//   benches/site.mjs [FILE...]
//
// With no rule files named, it plays every built-in game and each of benches/rules/rewrites.

import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { BINDINGS, ROOT, SITE, Site, TARGET } from "../tests/browser/hosts.js";
import config from "../tests/browser/playwright.config.js";

const playwright = createRequire(join(ROOT, "tests/browser/"))("@playwright/test");
const NATIVE = process.env.GAMBOL ?? join(TARGET, "release", "gambol");
const ROUNDS = 3;
const SECONDS = "0.15";

/** @param {string[]} words */
const native = (...words) => JSON.parse(execFileSync(NATIVE, [...words, "--json"], { encoding: "utf8" }));
/** @param {number[]} values */
const median = (values) => values.toSorted((one, other) => one - other)[values.length >> 1];

/** In milliseconds from the start of a first visit, with nothing cached. @param {any} browser @param {string} address @param {string} selector */
async function timeTo(browser, address, selector) {
  const times = [];
  for (let round = 0; round < 5; round++) {
    const context = await browser.newContext();
    const page = await context.newPage();
    await page.addInitScript((/** @type {string} */ selector) => {
      globalThis.shown = new Promise((resolve) => {
        const look = () => requestAnimationFrame(document.querySelector(selector)?.checkVisibility() ? () => resolve(performance.now()) : look);
        look();
      });
    }, selector);
    await page.goto(address);
    times.push(await page.evaluate(() => globalThis.shown));
    await context.close();
  }
  return Math.round(median(times));
}

/** Both play the same games, so their wins must agree. @param {any} page @param {string} game */
async function ratio(page, game) {
  const files = /[./]/.test(game) ? readdirSync(dirname(game)).filter((name) => /\.(game|zrf)$/i.test(name)).map((name) => [name, [...readFileSync(join(dirname(game), name))]]) : [];
  const count = Math.max(1, native("bench", game, "--seconds", SECONDS).playouts);
  await page.evaluate((/** @type {[string, number[]][]} */ files) => globalThis.start(new Map(files.map(([name, bytes]) => [name, { bytes: new Uint8Array(bytes), version: 0 }]))), files);
  const play = (/** @type {number} */ games) => page.evaluate((/** @type {[string, number]} */ [game, games]) => globalThis.play(game, games), [basename(game), games]);
  // A browser compiles well only what has run for a while.
  await play(count);
  const ratios = [];
  for (let round = 0; round < ROUNDS; round++) {
    const [theirs, loading, ours] = [native("bench", game, "--playouts", String(count)), await play(0), await play(count)];
    if (Object.values(theirs.wins).slice(0, ours.wins.length).join() !== ours.wins.join()) throw new Error(`${game}: the wins are ${ours.wins}, and natively ${JSON.stringify(theirs.wins)}`);
    ratios.push(theirs.seconds / (ours.seconds - loading.seconds));
  }
  return median(ratios);
}

const wasm = readFileSync(join(BINDINGS, "gambol_bg.wasm"));
const sent = readFileSync(join(SITE, readdirSync(SITE).find((name) => name.startsWith("engine-")) ?? ""));
const mebibytes = (/** @type {Uint8Array} */ bytes) => (bytes.length / 2 ** 20).toFixed(2);
console.log(`The engine is ${mebibytes(sent)} MiB as it is sent, ${mebibytes(gzipSync(wasm, { level: 9 }))} in gzip, and ${mebibytes(wasm)} unpacked.`);

const rewrites = join(ROOT, "benches/rules/rewrites");
const games = process.argv.length > 2 ? process.argv.slice(2) : [...native("list").map((/** @type {{name: string}} */ { name }) => name), ...readdirSync(rewrites).map((name) => join(rewrites, name))];
const [site, bindings] = [new Site("", false), new Site("", false)];
bindings.site = BINDINGS;
await Promise.all([site.start(), bindings.start()]);
for (const { name, use } of config.projects.filter(({ name }) => name.startsWith("site"))) {
  const browser = await playwright[use.browserName ?? "chromium"].launch({ channel: use.channel, ...use.launchOptions });
  console.log(`\n${name} ${browser.version()}\nThe gallery shows in ${await timeTo(browser, site.url, "#featured img")} ms.`);
  for (const game of ["elephant-hunt", "fox-and-hounds", "chess"]) console.log(`${game} shows in ${await timeTo(browser, `${site.url}#game=${game}`, "#pieces > *")} ms.`);
  const page = await browser.newPage();
  await page.goto(`${bindings.url}gambol.js`);
  await page.evaluate(async () => {
    const [{ inMemory, startEngine }, bytes] = [await import("./engine.mjs"), await (await fetch("gambol_bg.wasm")).arrayBuffer()];
    const module = await WebAssembly.compile(bytes);
    /** @type {import("../src/web/site/bindings.js").Engine} */
    let engine;
    globalThis.start = (/** @type {Map<string, object>} */ files) => void (engine = startEngine(module, "/some/games", inMemory(() => files, () => {})));
    globalThis.play = (/** @type {string} */ game, /** @type {number} */ games) => {
      const started = performance.now();
      return { wins: Array.from(engine.playouts(game, games, 1), Number), seconds: (performance.now() - started) / 1000 };
    };
  });
  const ratios = [];
  for (const game of games) ratios.push({ game: basename(game), ratio: await ratio(page, game) });
  console.log(ratios.toSorted((one, other) => one.ratio - other.ratio).map(({ game, ratio }) => `${ratio.toFixed(2)} ${game}`).join("\n"));
  console.log(`The geometric mean is ${Math.exp(ratios.reduce((sum, { ratio }) => sum + Math.log(ratio), 0) / ratios.length).toFixed(2)}.`);
  await browser.close();
}
await Promise.all([site.stop(), bindings.stop()]);
