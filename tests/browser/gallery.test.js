import { byEachHand } from "./hands.js";
import { expect, test } from "./support.js";

test("the gallery is grouped by family, and can be searched", async ({ table, page }) => {
  table.write("mine.game", 'game "Tigers at Large"\nextends "elephant-hunt"');
  await page.goto(table.url);
  const [headings, titles] = ["h3", "b"].map((tag) => page.locator(`#gallery ${tag}:visible`));
  await expect(headings.first()).toHaveText("Hunt games");
  const [all, search] = [await titles.count(), page.getByRole("searchbox")];
  await search.fill("hunt TIGERS");
  await expect(titles).toHaveText(["Tigers at Large", "Bagh-Chal"]);
  await expect(headings).toHaveText(["Hunt games"]);
  await search.fill("zzz");
  await expect(page.getByText("No game matches.")).toBeVisible();
  await search.fill("");
  await expect(titles).toHaveCount(all);
});

byEachHand("the hunts come first, and New game begins a file from a starter or from any game", async ({ table, page, hand }) => {
  await page.goto(table.url);
  await expect(page.locator("#gallery .cards b").first()).toHaveText("Fox and Hounds");
  await expect(page.locator("#featured b")).toHaveText(["Fox and Hounds", "Elephant Hunt"]);
  for (const [name, base, title, text, piece] of [["river-race", "", "River Race", "piece Runner", "b1"], ["big hunt", "elephant-hunt", "Big Hunt", 'extends "elephant-hunt"', "g7"]]) {
    await page.goto("about:blank");
    await page.goto(table.url);
    await hand.press("New game");
    await page.getByLabel("Name", { exact: true }).fill(name);
    await page.getByLabel("Start from").selectOption(base);
    await hand.press("Create");
    await expect(page.locator("#title")).toHaveText(title);
    await table.ruleText.toBe(table.read(`${name}.game`));
    expect(table.read(`${name}.game`)).toContain(text);
    await expect(table.piece(piece)).toBeVisible();
  }
});

test("New game never writes over a file", async ({ table, page }) => {
  table.write("mine.game", "my work");
  await page.goto(table.url);
  await table.button("New game").click();
  await page.getByLabel("Name", { exact: true }).fill("mine");
  await table.button("Create").click();
  await expect(page.locator("#new-fault")).toContainText("mine.game");
  expect(table.read("mine.game")).toBe("my work");
});
