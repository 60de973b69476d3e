import { expect, expectAccessible, test } from "./support.js";

const ANNOTATED = `[Event "Club <b>night</b>"]
[Site "?"]
[Date "2004.05.06"]
[Round "?"]
[White "Ann"]
[Black "Bob"]
[Result "1-0"]

{ A short game. } 1. e4 e5 2. Nf3 $1 { <i>Usual</i>. [%clk 0:05:00] } 2... Nc6
( { Or: } 2... d6 3. d4 ( 3. Bc4 ) 3... exd4 ) 3. Bb5 1-0

`;
const MAIN_LINE = ["e2e4", "e7e5", "g1f3", "b8c6", "f1b5"];

async function load(table, text, game = "chess") {
  table.write("in.pgn", text);
  await table.open(game);
  await table.load("in.pgn");
}

test("a game opens with its players, comments and glyphs, and keeps them over a reload", async ({ table, page }) => {
  await load(table, ANNOTATED, "elephant-hunt");
  await expect(table.moves).toHaveText(MAIN_LINE);
  await table.resume("chess");
  await expect(page.locator("#heading")).toHaveText("Ann – Bob · 1-0 · Club <b>night</b> · 2004.05.06");
  await expect(page.locator("#moves .sign")).toHaveText(["!"]);
  await table.moves.nth(2).click();
  await expect(page.locator("#remarks p")).toHaveText(["<i>Usual</i>.", "clk 0:05:00"]);
  await page.keyboard.press("Home");
  await expect(page.locator("#remarks")).toHaveText("A short game.");
  await table.button("Start again").click();
  await expect(page.locator("#heading")).toBeHidden();
  await table.button("Take back").click();
  await expect(page.locator("#heading")).toContainText("Ann – Bob");
});

test("variations can be followed, and looking at one changes nothing in the file", async ({ table, page }) => {
  await load(table, ANNOTATED);
  await table.button("or d7d6 …").click();
  await expect(page.locator("#remarks")).toHaveText("Or:");
  await table.button("or f1c4").click();
  await expect(table.moves).toHaveText(["e2e4", "e7e5", "g1f3", "d7d6", "f1c4"]);
  await expect(table.button("or b8c6 …")).toBeVisible();
  expect(table.read(await table.download("Save PGN"))).toBe(ANNOTATED);
});

test("another move is saved as the main line, with the old one as a variation", async ({ table }) => {
  await load(table, ANNOTATED);
  await table.moves.nth(3).click();
  await table.settled();
  await table.click("d2", "d4");
  expect(table.read(await table.download("Save PGN"))).toMatch(/3\. d4 \( 3\. Bb5 \) \*/);
  await table.download("Save game");
  await expect(table.notice).toContainText("Save PGN keeps");
});

test("one of several games is found and chosen, or none", async ({ table, page }) => {
  await load(table, `${ANNOTATED}[White "Cy"]\n[Variant "Crazyhouse"]\n\n1. d4 d5 *\n`.replaceAll("\n", "\r\n"));
  const choices = page.locator("#game-list button");
  await expect(choices).toHaveCount(2);
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect(table.moves).toHaveCount(0);
  await table.load("in.pgn");
  await page.getByLabel("Search the file's games").fill("cy");
  await choices.click();
  await expect(table.moves).toHaveText(["d2d4", "d7d5"]);
  await expect(page.locator("#title")).toHaveText("Crazyhouse");
});

test("an illegal move is named at its line, and an unclaimed draw ends nothing", async ({ table }) => {
  await load(table, "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8\n5. e4\nQd5 *");
  await expect(table.notice).toContainText("in.pgn, line 3: Qd5 cannot be played");
  await expect(table.moves).toHaveCount(9);
  // The same moves, played on the page, end the game.
  await table.open("chess", { moves: "g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1 f6g8".split(" ") });
  await expect(table.status).toContainText(/draw/i);
});

test("an author's game is saved and loaded, and its rules stand in for an unknown variant's", async ({ table }) => {
  table.write("mine.game", 'extends "chess"; piece Knight { symbol N; moves NA }');
  await table.open("mine.game", { moves: ["b1d3"] });
  const save = await table.download("Save PGN");
  await table.open("chess");
  await table.load(save);
  await expect(table.moves).toHaveText(["b1d3"]);
  await load(table, '[Variant "Leapers"] 1. Ne3 *', "mine.game");
  await expect(table.moves).toHaveText(["g1e3"]);
  await expect(table.notice).toContainText("no rules here for `Leapers`; it is played as");
});

test("algebraic notation can be chosen for the list, and is remembered", async ({ table, page }) => {
  await load(table, ANNOTATED);
  await expect(table.moves).toHaveText(MAIN_LINE);
  await table.button("Algebraic").click();
  await expect(table.moves).toHaveText(["e4", "e5", "Nf3", "Nc6", "Bb5"]);
  await expect(table.button("or d6 …")).toBeVisible();
  await expectAccessible(page);
  await table.open("chess", { moves: ["e2e4", "d7d5", "e4d5"] });
  await expect(table.moves).toHaveText(["e4", "d5", "exd5"]);
  await expect(page.locator("#moves .sign")).toHaveCount(0);
  expect(table.read(await table.download("Save game"))).toContain('"e4d5"');
});
