import { expect, test } from "./support.js";

const STEPS = `
board 9x2
players Red, Blue
piece Man { moves W }
setup Red { Man on a1 }
setup Blue { Man on i2 }
dice d = 1 to 6
turn { roll d; move }
`;

test("throws are made for both sides, listed, and kept over a reload", async ({ table, page }) => {
  table.write("steps.game", STEPS);
  await table.open("steps.game", { computer: [1] });
  await expect(table.status).toHaveText("Red to throw");
  await expect(page.locator("#choices button")).toHaveText(["Throw"]);
  await expect(table.button("Hint")).toBeDisabled();
  await table.button("Throw").click();
  await expect(table.status).toHaveText(/Red threw [1-6], and is to move/);
  await table.click("b1");
  await expect(table.moves).toHaveText([/^[1-6]$/, "a1b1", /^[1-6]$/, /^i2/, /^[1-6]$/]);
  await expect(page.locator("#moves .number")).toHaveText(["", "1", "", "2", ""]);
  await table.settled();
  const before = await table.shown();
  await table.resume("steps.game");
  expect(await table.shown()).toEqual(before);

  await table.button("Undo").click();
  await expect(table.moves).toHaveText(before.moves.slice(0, 1));
  await table.button("Redo").click();
  await expect(table.moves).toHaveText(before.moves);
});

test("Study gives the probability of a win after each throw", async ({ table, page }) => {
  table.write("one.game", 'extends "royal-game-of-ur"\noption men = 1');
  await table.open("one.game");
  await table.tab("Study");
  await table.button("Solve").click();
  await expect(page.locator("#findings h2")).toContainText(/0\.530049[78]/);
  await expect(page.locator("#findings tr")).toHaveCount(6);
});

test("the rules' question is shown while its choice is open", async ({ table }) => {
  table.write("asking.game", 'board 3x1; players A, B; piece Stone; counter bid\nturn { ask "Where to?"; place Stone; ask "How much?"; choose n in 1 to 2; set bid to n }');
  await table.open("asking.game");
  await expect(table.status).toContainText("Where to?");
  await table.click("a1");
  await expect(table.status).toContainText("How much?");
  await expect(table.status).not.toContainText("Where to?");
});
