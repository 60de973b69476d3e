import { expect, gambol, test } from "./support.js";

const squaresOf = (text) => text.match(/[a-z]\d+/g) ?? [];

for (const { name } of JSON.parse(gambol(["list", "--json"]))) {
  test(`${name} opens and takes a move`, async ({ table, page }, { outputDir }) => {
    const { moves, position } = JSON.parse(gambol(["show", name, "--json"]));
    const move = moves[Math.floor(moves.length / 2)];
    await table.open(name);
    for (const part of move.split(",")) {
      const [from, ...landing] = squaresOf(part);
      await table.click(from);
      // A piece may land partly on its own squares, and is then sent there by one of the others.
      const held = await page.locator(".held").evaluateAll((marks) => marks.map((mark) => mark.dataset.square));
      if (landing.length > 0) await table.click(landing.findLast((square) => !held.includes(square)) ?? (await page.locator(".landing").first().getAttribute("data-square")));
      if (await table.button("Put it here").isVisible()) await table.button("Put it here").click();
      await table.settled();
    }
    if (await table.button("End turn").isVisible()) await table.button("End turn").click();
    await expect(table.moves).toHaveCount(1);
    expect(moves).toContain(await table.moves.textContent());
    await expect(page.locator("#board")).not.toHaveAttribute("data-position", position);
    await page.screenshot({ path: `${outputDir}/../${name}.png`, animations: "disabled" });
  });
}

test("the gallery has the built-in games and the folder's, broken ones too", async ({ table, page }) => {
  table.write("mine.game", 'game "My Hunt"\nextends "elephant-hunt"');
  table.write("broken.game", "board 8y8");
  await page.goto(table.url);
  await expect(page.locator("#built-in img")).toHaveCount(JSON.parse(gambol(["list", "--json"])).length);
  await expect(page.locator("#files b")).toHaveText(["broken.game", "My Hunt"]);
  expect(await page.locator("#files img").evaluate((image) => image.decode().then(() => image.naturalWidth))).toBeGreaterThan(100);
  await page.getByText("My Hunt").click();
  await expect(table.piece("g7")).toBeVisible();
  await page.goBack();
  await page.getByText("Has errors").click();
  await expect(page.locator("#problems")).toContainText("Line 1");
});
