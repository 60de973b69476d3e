// The controls round the board do what they say, and nothing by accident.

import { byEachHand } from "./hands.js";
import { expect, test } from "./support.js";

const seats = (page) => expect.poll(() => page.locator(".seat select").evaluateAll((menus) => menus.map((menu) => `${menu.ariaLabel.slice(10)}: ${menu.selectedOptions[0].text}`).sort()));

byEachHand("a newcomer meets the medium level, and one control swaps sides", async ({ table, page, hand }) => {
  for (const [game, first, second] of [["elephant-hunt", "Pygmies", "Elephant"], ["connect-four", "Red", "Yellow"]]) {
    await table.resume(game);
    await seats(page).toEqual([`${first}: Person`, `${second}: Computer: medium`].sort());
    await hand.press("Swap sides");
    await seats(page).toEqual([`${first}: Computer: medium`, `${second}: Person`].sort());
    await expect(table.moves).toHaveCount(1);
    await expect(table.status).toContainText(`${second} to`);
    await hand.press("Swap sides");
    await expect(table.button("Let the computer move")).toBeVisible();
    await expect(table.moves).toHaveCount(1);
  }
});

test("going through a seat's menu plays nothing", async ({ table, page }) => {
  for (const [game, side] of [["chess", "White"], ["kalah", "South"]]) {
    await table.open(game);
    for (const key of ["ArrowDown", "ArrowDown"]) await page.getByLabel(`Who plays ${side}`).press(key);
    await expect(table.button("Let the computer move")).toBeVisible();
    expect(await table.asked("think")).toBe(0);
    await table.button("Let the computer move").click();
    await expect(table.moves.first()).toBeVisible();
  }
});

byEachHand("options are explained, checked, and applied only on request", async ({ table, page, hand }) => {
  const games = [
    ["elephant-hunt", "a3b5", "survivors", /hunters|pieces/, "many", "6", "Apply to this game", 1],
    ["connect-four", "D@a1", "files", /7/, "99", "8", "Start a game with these", 0],
  ];
  for (const [game, move, option, explanation, bad, good, action, kept] of games) {
    await table.open(game, { moves: [move] });
    const summary = page.locator("#option-summary");
    await hand.press(summary);
    const before = await summary.textContent();
    await expect(page.locator("#option-fields p").first()).toContainText(explanation);
    await page.getByLabel(option).fill(bad);
    await expect(page.locator("#options-fault")).not.toBeEmpty();
    await expect(table.button(action)).toBeDisabled();
    await page.getByLabel(option).fill(good);
    await expect(table.button(action)).toBeEnabled();
    await expect(summary).toHaveText(before);
    await hand.press(action);
    await expect(summary).toContainText(`${option} ${good}`);
    await expect(table.moves).toHaveCount(kept);
  }
});

test("characters can be switched to letters or pictures", async ({ table, page }) => {
  table.write("runes.game", 'extends "breakthrough"\nart Pawn disc\nglyph Pawn "兵"');
  for (const [game, square] of [["shogi", "b2"], ["xiangqi", "a1"], ["runes.game", "a1"]]) {
    await table.open(game);
    const looks = new Set();
    for (const choice of ["characters", "pictures", "letters"]) {
      await page.getByLabel("Pieces show").selectOption(choice);
      looks.add((await table.square(square).screenshot()).toString("base64"));
    }
    expect(looks.size, game).toBe(3);
  }
  await table.open("shogi");
  await expect(page.getByLabel("Pieces show")).toHaveValue("letters");
  await table.open("chess");
  await expect(page.getByLabel("Pieces show")).toBeHidden();
});

test("pictures stand in for characters that no font has, and a promoted piece stands out", async ({ table, page }) => {
  table.write("lost.game", 'extends "shogi"\nglyph Pawn "\u{3134A}"');
  await table.open("lost.game", { moves: ["c3c4", "g7g6", "b2h8+"] });
  await expect(page.getByLabel("Pieces show")).toHaveValue("pictures");
  for (const [square, count] of [["h8", 1], ["h2", 0]]) {
    const drawing = (await table.piece(square).getAttribute("href")).replace("board-", "board-whole-");
    await expect(page.locator(`${drawing} .promoted`)).toHaveCount(count);
  }
});

test("the keyboard keeps its place, hears what it picks up, and saves from anywhere", async ({ table, page }) => {
  const games = [["chess", "e2e4"], ["fox-and-geese", "c3c4"]];
  for (const [game, move] of games) {
    await table.open(game, { moves: [move] });
    await table.button("Hint").press("Enter");
    await expect(page.locator("#advice")).toContainText("Hint:");
    await expect(table.button("Hint")).toBeFocused();
    await table.button("Undo").press("Enter");
    await expect(table.button("Undo")).toBeDisabled();
    await expect(table.button("Undo")).toBeFocused();
    await page.locator("#board").focus();
    await page.keyboard.press("Enter");
    await expect(page.locator("#spoken")).toHaveText(/^Picked up .+ on [a-h]\d\. It can go to [a-h]\d/);

    table.write(`my-${game}.game`, `extends "${game}"`);
    await table.open(`my-${game}.game`);
    await table.tab("Workshop");
    await table.edit(`game "Mine"\nextends "${game}"`);
    await table.tab("Play");
    await page.keyboard.press("Control+s");
    await expect.poll(() => table.read(`my-${game}.game`)).toContain('game "Mine"');
  }
});

test("with no edits to save, Ctrl-S saves the game", { tag: "@chromium" }, async ({ table, page }) => {
  await table.open("chess", { moves: ["e2e4"] });
  const [save] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("Control+s")]);
  expect(save.suggestedFilename()).toBe("chess.toml");
});

byEachHand("a dropped request is tried again, and the notice lasts as long as its cause", async ({ table, page, hand }) => {
  for (const [game, squares, move] of [["chess", ["e2", "e4"], "e2e4"], ["go", ["c3"], "S@c3"]]) {
    await table.open(game);
    await page.evaluate(() => {
      const { fetch, setTimeout } = window;
      // Any notice that only waits for a timer is gone at once.
      window.setTimeout = (act, delay) => setTimeout(act, delay > 5000 ? 0 : delay);
      window.isCut = true;
      window.fetch = (...request) => (window.isCut ? Promise.reject(new TypeError("dropped")) : fetch(...request));
    });
    const chosen = hand.choose(...squares);
    await expect(table.notice.locator(".lasting")).toContainText("keeps trying");
    await page.waitForTimeout(300);
    await expect(table.notice).toContainText("keeps trying");
    await page.evaluate(() => (window.isCut = false));
    await chosen;
    await expect(table.moves).toHaveText([move]);
    await expect(table.notice).toBeEmpty();
  }
}, { tag: "@server" });

byEachHand("rights to castle and counters are set by hand", async ({ table, page, hand }) => {
  const position = () => expect(page.locator("#board"));
  const arrange = async (game) => {
    await table.open(game);
    await hand.press(page.getByRole("tab", { name: "Position" }));
    await hand.press("Set up a position");
  };
  await arrange("chess");
  await page.getByLabel("Rook on h1").press("Space");
  await position().toHaveAttribute("data-position", / w Qkq /);
  await page.getByLabel("Rook on h1").click();
  await position().toHaveAttribute("data-position", / w KQkq /);

  await arrange("oware");
  for (const count of [1, 2]) {
    await page.getByLabel("harvest of North").press("ArrowUp");
    await expect(page.locator("#far-seats")).toContainText(`harvest ${count}`);
  }
  await table.typeNumber(page.getByLabel("How many seeds"), "9");
  await hand.choose("b1");
  await position().toHaveAttribute("data-position", /b1:9/);
});

test("Study reads 2,000 as one strength, starts one job, and fits its table", async ({ table, page }) => {
  for (const game of ["tic-tac-toe", "fox-and-hounds"]) {
    await table.open(game);
    await table.tab("Study");
    await table.typeNumber(page.locator("#games"), "4");
    await page.locator("#strengths").fill("0, 20 2,000");
    await expect(page.locator("#strengths-read")).toContainText("none (random play); 20; 2,000.");
    await table.button("Analyze").evaluate((button) => (button.click(), button.click()));
    await expect(page.locator("#findings table").first()).toContainText(/2,?000/);
    expect(await table.asked("start-job")).toBe(1);
    expect(await page.locator("#study-tab").evaluate((panel) => panel.scrollWidth - panel.clientWidth)).toBe(0);
  }
});
