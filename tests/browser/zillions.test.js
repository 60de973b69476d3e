import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { GIANT, writeGiant } from "./bitmaps.js";
import { expect, test } from "./support.js";

const example = (name) => readFileSync(new URL(`../../examples/zillions/${name}.zrf`, import.meta.url), "utf8");

/** The colour on the screen at a point. */
async function colourAt(page, [x, y]) {
  const shot = await page.screenshot({ clip: { x, y, width: 1, height: 1 } });
  return page.evaluate(async (bytes) => {
    const context = new OffscreenCanvas(1, 1).getContext("2d");
    context.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), 0, 0);
    return [...context.getImageData(0, 0, 1, 1).data.slice(0, 3)];
  }, [...shot]);
}

test("a picture that overlaps other positions is drawn whole, and its green is clear", async ({ table, page }) => {
  writeGiant(table.folder);
  await table.open("giant.zrf");
  const [[x, y], { width }] = [await table.centre("ef"), await table.square("a1").boundingBox()];
  await page.screenshot({ path: "test-results/zillions-overlap.png" });
  for (const [across, down] of [[0, 0], [-1.3, 0], [1.3, 0], [0, -1.3], [0, 1.3]]) expect(await colourAt(page, [x + across * width, y + down * width])).toEqual([200, 0, 0]);
  expect(await colourAt(page, [x - 1.4 * width, y - 0.9 * width])).toEqual([240, 220, 180]);
});

test("a click on overlapping positions means the one that can be played, and a hidden piece is played by its landing", async ({ table }) => {
  writeGiant(table.folder);
  await table.open("giant.zrf");
  await expect(table.piece("well")).toHaveCount(0);
  await table.click("a1", "b1", "c2");
  await table.click("a2");
  await expect(table.moves).toHaveText(["a1-b1", "ef-cd", "well-a2"]);
});

test("missing bitmaps give way to a board of ours, and the workshop says why", { tag: "@server" }, async ({ table, page }) => {
  table.write("giant.zrf", GIANT.replace("Images", "..\\Images"));
  await table.open("giant.zrf");
  await expect(page.locator("#scenery text", { hasText: "f2" })).toBeVisible();
  await expect(table.status).toContainText("The author's art is not shown: `gambol serve --folder ..` would reach it.");
  await table.tab("Workshop");
  await expect(page.locator("#problems")).toContainText("`gambol serve --folder ..` would reach it");
});

test("the gallery finds a file in its own folder, and the page offers its variants", async ({ table, page }) => {
  mkdirSync(join(table.folder, "Rules"));
  table.write("Rules/drops.zrf", example("drops"));
  await page.goto(table.url);
  await page.getByRole("link", { name: "Rules/drops.zrf · 2 variants" }).click();
  await expect(page.locator(".square")).toHaveCount(9);
  await page.getByLabel("Variant").selectOption("Reversi");
  await expect(page.locator(".square")).toHaveCount(64);
  await page.reload();
  await expect(page.locator("#title")).toHaveText("Reversi");
});

test("a turn of partial moves is played, saved for Zillions, and loaded from another game", async ({ table }) => {
  mkdirSync(join(table.folder, "Rules"));
  table.write("Rules/draughts.zrf", example("draughts"));
  await table.open("Rules/draughts.zrf", { start: "8/8/8/2m1m3/8/2m5/1M6/8 w" });
  await table.click("d4", "f6");
  await expect(table.moves).toHaveText(["b2d4,d4f6"]);
  const save = await table.download("Save for Zillions");
  expect(table.read(save)).toContain("1. partial 2 Man b2 - d4 x c3\r\n1. partial 2 Man d4 - f6 x e5\r\n");
  table.write(save, table.read(save).replace("Rules\\", "C:\\Games\\"));
  await table.open("chess");
  await table.load(save);
  await expect(table.moves).toHaveText(["b2d4,d4f6"]);
});
