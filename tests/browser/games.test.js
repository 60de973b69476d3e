import { expect, gambol, test } from "./support.js";

const squaresOf = (text) => text.match(/[A-Z]?[a-z]\d+(?:[nesw](?!\d))?/g) ?? [];

for (const { name } of JSON.parse(gambol(["list", "--json"]))) {
  test(`${name} opens and takes a move`, { tag: "@chromium" }, async ({ table, page }, { outputDir }) => {
    await table.open(name);
    const throws = Number(await table.button("Throw").isVisible());
    if (throws) await table.button("Throw").click();
    await expect(table.moves).toHaveCount(throws);
    await table.settled();
    const position = await page.locator("#board").getAttribute("data-position");
    const { moves } = JSON.parse(gambol(["show", name, "--position", position, "--json"]));
    const move = moves[Math.floor(moves.length / 2)];
    for (const part of move.split(",")) {
      const [from, ...landing] = squaresOf(part);
      if (!from) {
        // A word is asked for only if there is another.
        await page.locator("#choices button").filter({ hasText: new RegExp(`^${part}|\\b${part}$`, "i") }).evaluateAll(([choice]) => choice?.click());
        await table.settled();
        continue;
      }
      await table.click(from);
      // A piece may land partly on its own squares, and is then sent there by one of the others.
      const held = await page.locator(".held").evaluateAll((marks) => marks.map((mark) => mark.dataset.square));
      if (landing.length > 0) await table.click(landing.findLast((square) => !held.includes(square)) ?? (await page.locator(".landing").first().getAttribute("data-square")));
      if (await table.button("Put it here").isVisible()) await table.button("Put it here").click();
      await table.settled();
    }
    if (await table.button("End turn").isVisible()) await table.button("End turn").click();
    expect(moves).toContain(await table.moves.nth(throws).textContent());
    // The next player's throw may follow by itself.
    if (!throws) await expect(table.moves).toHaveCount(1);
    await expect(page.locator("#board")).not.toHaveAttribute("data-position", position);
    await expect(page.locator("#board")).not.toHaveClass(/playing/);
    await page.screenshot({ path: `${outputDir}/../${name}.png`, caret: "initial" });
  });
}

test("the gallery has the built-in games and the folder's, broken ones too", async ({ table, page }) => {
  table.write("mine.game", 'game "My Hunt"\nextends "elephant-hunt"');
  table.write("broken.game", "board 8y8");
  await page.goto(table.url);
  await expect(page.locator("#built-in img")).toHaveCount(JSON.parse(gambol(["list", "--json"])).length);
  await expect(page.locator("#files b")).toHaveText(["broken.game", "My Hunt"]);
  expect(await page.locator("#files img").evaluate((image) => image.decode().then(() => image.naturalWidth))).toBeGreaterThan(100);
  await page.getByRole("link", { name: "My Hunt" }).click();
  await expect(table.piece("g7")).toBeVisible();
  await page.goBack();
  await page.getByText("Has errors").click();
  await expect(page.locator("#problems")).toContainText("Line 1");
});
