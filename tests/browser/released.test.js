// What each release's page stored opens in this one. Each file in `released` has a release's
// localStorage, with FOLDER for the served folder, and what its page then showed.

import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { expect, test } from "./support.js";

const RELEASED = new URL("released/", import.meta.url);
const NAMES = readdirSync(RELEASED);

async function restore(table, name) {
  const kept = JSON.parse(readFileSync(new URL(name, RELEASED), "utf8"));
  for (const file of Object.entries(kept.files)) table.write(...file);
  await table.page.goto(table.url);
  const entries = Object.entries(kept.storage).map(([key, value]) => [key.replace("FOLDER", () => table.host.served), value]);
  await table.page.evaluate((entries) => entries.forEach((entry) => localStorage.setItem(...entry)), entries);
  expect(Object.keys(kept.shown).length).toBeGreaterThan(0);
  for (const [game, expected] of Object.entries(kept.shown)) {
    await table.resume(game);
    await expect.poll(() => table.shown(), game).toEqual(expected);
  }
  return kept;
}

for (const name of NAMES) {
  test(`what the release in ${name} stored opens whole`, { tag: "@server" }, ({ table }) => restore(table, name));
}

// scripts/keep-release sets this to the commit.
if (process.env.KEEP_RELEASE) {
  test("record what this release stores", async ({ table, page }) => {
    const { files, shown } = await restore(table, "566dedb.json");
    await table.resume("breakthrough");
    for (const game of [["a2", "a3"], ["b2", "b3"]]) {
      await table.button("Start again").click();
      for (const square of game) await table.click(square);
      await expect.poll(async () => (await table.shown()).moves.length).toBe(2);
    }
    shown.breakthrough = await table.shown();
    const entries = await page.evaluate(() => Object.entries(localStorage));
    const storage = Object.fromEntries(entries.map(([key, value]) => [key.replace(table.host.served, "FOLDER"), value]).sort());
    writeFileSync(new URL(`${process.env.KEEP_RELEASE}.json`, RELEASED), `${JSON.stringify({ files, storage, shown }, null, 1)}\n`);
  });
}
