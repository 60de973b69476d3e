// The WebAssembly by itself, in Node, on the files that the native tests use.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "@playwright/test";
import { BINDINGS, ROOT } from "./hosts.js";

const FOLDERS = ["games", "examples/zillions", ...readdirSync(join(ROOT, "tests/released"), { withFileTypes: true }).filter((entry) => entry.isDirectory() && entry.name !== "next").map(({ name }) => `tests/released/${name}/rules`)];

for (const folder of FOLDERS) {
  test(`every game in ${folder} gives its native snapshot, and passes its scenarios`, { tag: ["@site", "@chromium"] }, async () => {
    const { inMemory, startEngine } = await import(pathToFileURL(join(BINDINGS, "engine.mjs")));
    const entries = readdirSync(join(ROOT, folder), { withFileTypes: true }).filter((entry) => entry.isFile());
    const files = new Map(entries.map(({ name }) => [name, { bytes: readFileSync(join(ROOT, folder, name)), version: 0 }]));
    const engine = startEngine(await WebAssembly.compile(readFileSync(join(BINDINGS, "gambol_bg.wasm"))), "/some/games", inMemory(() => files, () => {}));
    const games = JSON.parse(engine.answer("files", "{}")).games.filter(({ game }) => files.has(`${game.replace(/\.game$/, "")}.snap`));
    expect(games).toHaveLength([...files.keys()].filter((name) => /^[^.]+(\.zrf)?\.snap$/.test(name)).length);
    for (const { game } of games) {
      const { snapshot, scenarios } = JSON.parse(engine.answer("test", JSON.stringify({ source: { game } })));
      expect.soft([snapshot.state, snapshot.text, scenarios?.problems ?? [], scenarios?.failures ?? []], game).toEqual(["same", "", [], []]);
    }
  });
}
