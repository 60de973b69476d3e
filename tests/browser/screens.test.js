// The page fits small screens, and passes axe-core's checks.

import { expect, expectAccessible, test } from "./support.js";

const PROMOTIONS = [
  ["capablanca", "9k/P9/10/10/10/10/9p/K9 w", ["a7", "a8"]],
  ["shogi", "8k/9/9/P8/9/9/9/9/8K[RBGSNLPrbgsnlp] w", ["a6", "a7"]],
];

for (const [way, viewport] of Object.entries({ upright: { width: 360, height: 740 }, "on its side": { width: 740, height: 360 } })) {
  test(`on a phone ${way}, the board, the levels and a promotion's buttons fit`, async ({ table, page }) => {
    await page.setViewportSize(viewport);
    for (const [game, start, squares] of PROMOTIONS) {
      await table.open(game, { start, computer: [1] });
      await table.click(...squares);
      await expect(page.locator("#choices .figure").first()).toBeVisible();
      for (const part of await page.locator("#board, #status, #choices button").all()) await expect(part).toBeInViewport({ ratio: 0.99 });
      const spare = await page.locator("#far-seats select").evaluate((menu) => {
        const pen = Object.assign(document.createElement("canvas").getContext("2d"), { font: getComputedStyle(menu).font });
        return menu.clientWidth - pen.measureText(menu.selectedOptions[0].text).width;
      });
      expect(spare).toBeGreaterThan(12);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(viewport.width);
    }
  });
}

for (const [game, moves, square, theme] of [["elephant-hunt", ["g1f3", "g7g5"], "g5", "light"], ["shogi", ["c3c4", "g7g6", "b2h8+"], "h8", "dark"]]) {
  test(`axe-core passes each tab of ${game}, in the ${theme} theme`, async ({ table, page }) => {
    await table.open(game, { moves });
    if (theme === "dark") await table.button("Dark").click();
    await table.button("Review").click();
    await expect(page.locator("#review-state")).toContainText("estimate");
    await table.click(square);
    await expect(page.locator("#card figure").first()).toBeVisible();
    await page.locator("#option-list").evaluate((list) => (list.open = true));
    const uses = {
      Workshop: () => table.edit("bord 8x8").then(() => expect(page.locator("#problems li").first()).toBeVisible()),
      Study: async () => {
        await table.typeNumber(page.locator("#games"), "2");
        await page.locator("#strengths").fill("0");
        await table.button("Analyze").click();
        await expect(page.locator("#findings table").first()).toBeVisible();
      },
      Position: () => table.button("Set up a position").click().then(() => table.settled()),
    };
    for (const tab of ["Play", "Rules", "Study", "Position", "Workshop"]) {
      await table.tab(tab);
      await uses[tab]?.();
      await expectAccessible(page, tab);
    }
  });
}

test("axe-core passes the start page and New game", async ({ table, page }) => {
  table.write("broken.game", "bord");
  await page.goto(table.url);
  await expect(table.button("New game")).toBeVisible();
  await expectAccessible(page, "the start page");
  await table.button("New game").click();
  await expectAccessible(page, "New game");
});
