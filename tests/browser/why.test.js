// The value of a selected expression, the story of a click, and a game written in the workshop alone.

import { expect, expectAccessible, gambol, test } from "./support.js";

// The signs in the first line are counted differently by Rust and by the page.
const FORD = `# Furt für 象 🐘
board 5x5
players White, Black
zone ford = b3-d3
piece Courier { moves fmW fcF; capturable when no self in ford }
setup White { Courier on rank 2 }
setup Black mirrors White
turn {
  let before = count(own in ford)
  move
  require count(own in ford) <= 1 or before > 1 else "one at a time"
}
each player wins when any own in far rank
`;

async function openFord(table, options) {
  table.write("ford.game", FORD);
  await table.open("ford.game", options);
  await table.tab("Workshop");
}

/** Selects the last place where the text has these words, or just their start. */
const select = (table, words, length = words.length) =>
  table.editor.evaluate(async (content, [words, length]) => {
    const view = (await import("./codemirror.js")).EditorView.findFromDOM(content);
    const anchor = view.state.doc.toString().lastIndexOf(words);
    view.dispatch({ selection: { anchor, head: anchor + length } });
  }, [words, length]);

test("a selected expression lights its squares, and follows the play", async ({ table, page }) => {
  await openFord(table);
  const value = page.locator("#value");
  // To a stock Firefox, Playwright sends two single clicks.
  await (table.isFirefox ? select(table, "ford") : table.editor.locator(".as-zone").first().dblclick());
  await table.marked(".lit").toEqual(["b3", "c3", "d3"]);
  await expect(value).toHaveText("ford = b3 c3 d3");
  await expectAccessible(page, "a value");
  await table.tab("Play");
  await table.marked(".lit").toEqual([]);

  await table.tab("Workshop");
  await select(table, "far rank");
  await table.marked(".lit").toEqual(["a5", "b5", "c5", "d5", "e5"]);
  await table.click("c2", "c3");
  await table.marked(".lit").toEqual(["a1", "b1", "c1", "d1", "e1"]);
  await select(table, "before > 1");
  await expect(value).toHaveText("before > 1 is false (as the last move saw it)");
  await select(table, "no self in ford");
  await expect(value).toContainText("has no value here");
  await table.click("c3");
  await expect(value).toHaveText("no self in ford is false");
  await select(table, "5x5\nplayers");
  await expect(value).toBeEmpty();
  await table.marked(".lit").toEqual([]);
});

test("a selection is worked out for its rule's player, and as a refused click saw it", async ({ table, page }) => {
  table.write("ford.game", `${FORD}Black wins when any own in rank 1\n`.replace("  require", "  let after = count(own in ford)\n  require after > 0 or before = 0\n  require"));
  await table.open("ford.game", { moves: ["c2c3", "a4a3"] });
  await table.tab("Workshop");
  const value = page.locator("#value");
  await select(table, "own");
  await expect(value).toHaveText("own = a3 b4 c4 d4 e4 (for Black)");
  await select(table, "after");
  await expect(value).toHaveText("after = 0 (as the last move saw it)");
  await table.click("d2", "d3");
  await expect(value).toHaveText("after = 2 (as the last click saw it)");
  await select(table, "after = ", "after".length);
  await expect(value).toHaveText("after = 2 (as the last click saw it)");
});

test("Why follows each click, and its lines lead to the text and the board", async ({ table, page }) => {
  await openFord(table, { moves: ["c2c3", "a4a3"] });
  const [verdict, story] = [page.locator("#verdict"), page.locator("#story")];
  await table.button("Why").click();
  await expect(verdict).toContainText("a4a3 is legal");
  await expect(story).toContainText("a3: empty → Courier of Black");

  await table.click("d2", "d3");
  await expect(verdict).toContainText("cannot be played: one at a time");
  await expect(story.locator(".fault")).toHaveText("one at a time");
  await table.marked(".lit").toEqual(["c3", "d3"]);
  await expectAccessible(page, "a refusal");
  await story.getByRole("button", { name: "Line 11" }).click();
  expect((await table.editorState()).line).toBe(11);
  await story.getByRole("button", { name: "ford = b3 c3 d3" }).click();
  await table.marked(".lit").toEqual(["b3", "c3", "d3"]);

  await table.button("End rules").click();
  await expect(verdict).toHaveText("The game goes on, with White to move.");
  await expect(story).toContainText("for Black, any own in far rank is false");
  await table.button("Why").click();
  await table.marked(".lit").toEqual([]);
});

test("the last click is told, and not the computer's reply to it", async ({ table, page }) => {
  await openFord(table, { computer: [1] });
  await table.button("Why").click();
  await expect(page.locator("#verdict")).toContainText("Make a move");
  await table.click("a2", "a3");
  await expect(table.moves).toHaveCount(2);
  await table.settled();
  await expect(page.locator("#verdict")).toContainText("a2a3 is legal");
  await table.button("Last move").click();
  await expect(page.locator("#verdict")).toContainText(`${await table.moves.last().textContent()} is legal`);
});

test("a step in a base names that file", async ({ table, page }) => {
  table.write("mine.game", 'extends "chess"\n');
  await table.open("mine.game");
  await table.tab("Workshop");
  await table.button("Why").click();
  await table.click("g1", "g3");
  await expect(page.locator("#story")).toContainText(/chess\.game:\d+: moves N/);
  await table.marked(".lit").toEqual(["f3", "h3"]);
});

// Robert Kraus's Neutron, less its rule for the first turn.
test("a new game is written, mended with Why, and tested, in the workshop alone", async ({ table, page }) => {
  await page.goto(table.url);
  await table.button("New game").click();
  await page.getByLabel("Name", { exact: true }).fill("neutron");
  await table.button("Create").click();
  await table.editor.press("ControlOrMeta+a");
  await page.keyboard.type(`game "Neutron"
board 5x5
players White,Black
piece Soldier
piece Neutron
setup White {Soldier on rank 1}
setup Black mirrors White
setup neutral {Neutron on c3}
define slide(men) {
choose way in directions Q
move men along way
require any beside(self, along way) in empty else "a piece slides as far as it can"`);
  await page.keyboard.press("Control+End");
  await page.keyboard.type("\nturn {slide(neutral Neutron); slide(own Soldier)}\neach player wins when any Neutron in near rank\n");
  await table.button("Format").click();
  await table.ruleText.toContain("setup neutral { Neutron on c3 }");
  // There is a value only once the board has been drawn for this very text.
  await select(table, "near rank");
  await table.marked(".lit").toEqual(["a1", "b1", "c1", "d1", "e1"]);
  await expect(page.locator("#problems .error")).toHaveCount(0);

  await table.button("Why").click();
  await table.click("c3", "a3");
  await expect(page.locator("#story")).toContainText("any beside(self, along way) in empty is false");
  await page.screenshot({ path: test.info().outputPath("why.png") });
  await table.editor.focus();
  await select(table, "any beside");
  await page.keyboard.type("no beside");
  await expect(page.locator("#verdict")).toContainText("is only the start of a move");
  await table.click("c3", "a3", "b1", "b4");
  await expect(table.moves).toHaveText(["c3a3,b1b4"]);

  await table.button("Add as scenario").click();
  await page.getByLabel("What it shows").fill("both pieces slide to the end");
  await page.keyboard.press("Enter");
  await expect(table.notice).toContainText("neutron.test.toml");
  await table.button("Test").click();
  await table.button("Accept").click();
  await expect(page.locator("#test-state")).toHaveText("passed (snapshot unchanged, 1 scenario)");
  expect(JSON.parse(gambol(["test", "--json"], table.folder))).toMatchObject([{ ok: true, scenarios: 1 }]);
});
