import { byEachHand } from "./hands.js";
import { expect, test } from "./support.js";

const GAMES = [
  { game: "chess", moves: ["e2e4", "e7e5", "g1f3"], squares: ["c7", "c5"], other: "c7c5" },
  { game: "hex", moves: ["S@b3", "S@c4", "S@d5"], squares: ["f6"], other: "S@f6" },
];

test("the arrow keys step through a game, and the move list is one stop", async ({ table, page }) => {
  for (const { game, moves, squares } of GAMES) {
    await table.open(game, { moves });
    await table.click(squares[0]);
    const played = await table.moves.allTextContents();
    for (const [key, count] of [["ArrowLeft", 1], ["ArrowLeft", 2], ["ArrowRight", 1]]) {
      await page.keyboard.press(key);
      await expect(table.moves).toHaveText(played.slice(0, -count));
    }
    await page.locator("#card").focus();
    await page.keyboard.press("Tab");
    await expect(page.locator('#moves [aria-current="true"]')).toBeFocused();
    await page.keyboard.press("Home");
    await expect(table.moves).toHaveCount(0);
    await page.keyboard.press("End");
    await expect(table.moves).toHaveText(played);
    await page.keyboard.press("Tab");
    await expect(table.button("One move back")).toBeFocused();
  }
});

byEachHand("another line is tried without losing the first", async ({ table, page, hand }) => {
  for (const { game, moves, squares, other } of GAMES) {
    await table.open(game, { moves });
    for (const count of [2, 1]) {
      await hand.press("One move back");
      await expect(table.moves).toHaveCount(count);
    }
    await hand.choose(...squares);
    await expect(table.moves).toHaveText([moves[0], other]);
    await hand.press(`or ${moves[1]} …`);
    await expect(page.locator("#moves .move")).toHaveText(moves);
    await table.resume(game);
    await page.locator('#moves [aria-current="true"]').press("ArrowDown");
    await expect(table.moves).toHaveText([moves[0], other]);
  }
});

byEachHand("a review draws each side's chances, and finds where they swung", async ({ table, page, hand }) => {
  table.write("nim.game", "board 4x1; players Odd, Even; piece Stone\nturn { place Stone; optionally place Stone }");
  const games = [
    ["chess", ["f2f3", "e7e5", "g2g4", "d8h4"], /^3\. White played g2g4: from \d+% to 0%\. Better was/, 2],
    ["nim.game", ["S@a1,S@b1", "S@c1,S@d1"], /^1\. Odd played S@a1,S@b1: from 100% to 0%\. Better was S@[a-d]1\./, 0],
  ];
  for (const [game, moves, slip, place] of games) {
    await table.open(game, { moves });
    await hand.press("Review the game");
    await expect(page.locator("#review-state")).toContainText("Where the chances swung");
    const lines = await page.locator("#graph [data-player]").evaluateAll((all) => all.map((line) => [...line.points].map(({ y }) => y)));
    expect(lines.map((heights) => [heights.length, heights.at(-1)])).toEqual([[moves.length + 1, 100], [moves.length + 1, 0]]);
    await hand.press(slip);
    await expect(table.moves).toHaveCount(place);
    await expect(page.locator("#moves li").nth(place).getByLabel("a mistake")).toBeVisible();
  }
});
