// A slip of the hand plays no move.

import { expect, middleOf, test } from "./support.js";

/** A double click, slow enough for the page to change between its clicks. */
async function clickTwice(table, place, between = () => table.settled()) {
  await table.page.mouse.move(...place);
  for (const clickCount of [1, 2]) {
    await table.page.mouse.down({ clickCount });
    await table.page.mouse.up({ clickCount });
    await (clickCount === 1 ? between() : table.settled());
  }
}

async function offerAnL(table) {
  await table.open("l-game");
  await table.click("d2");
}

for (const [screen, viewport] of Object.entries({ desktop: { width: 1280, height: 800 }, phone: { width: 360, height: 700 } })) {
  for (const slip of [6, 12]) {
    test(`a slip of ${slip} pixels off the Elephant's edge settles back, on a ${screen}`, async ({ table, page }) => {
      await page.setViewportSize(viewport);
      await table.open("elephant-hunt", { moves: ["a3b5"] });
      const [home, { x, y, height }] = [await table.piece("g7").boundingBox(), await table.square("g7").boundingBox()];
      await page.mouse.move(x + 2, y + height / 2);
      await page.mouse.down();
      await page.mouse.move(x + 2 - slip, y + height / 2, { steps: 3 });
      await page.mouse.up();
      await table.settled();
      await expect(table.moves).toHaveText(["a3b5"]);
      await expect.poll(() => table.piece("g7").boundingBox()).toEqual(home);
    });
  }
}

test("Escape ends a drag, in play and in setting up", async ({ table, page }) => {
  await table.open("elephant-hunt", { moves: ["a3b5"] });
  const home = await table.piece("g7").boundingBox();
  const escapes = async () => {
    await table.drag("g7", "e7", () => page.keyboard.press("Escape"));
    await expect.poll(() => table.piece("g7").boundingBox({ timeout: 1000 })).toEqual(home);
    await expect(table.moves).toHaveText(["a3b5"]);
  };
  await escapes();
  await table.tab("Position");
  await table.button("Set up a position").click();
  await table.settled();
  await escapes();
});

test("a double click on Put it here does not end the turn", { tag: "@chromium" }, async ({ table }) => {
  await offerAnL(table);
  // On some screens the one button takes the other's place.
  const toEndTurn = async () => table.page.mouse.move(...(await middleOf(table.button("End turn"))));
  await clickTwice(table, await middleOf(table.button("Put it here")), toEndTurn);
  await expect(table.button("End turn")).toBeVisible();
  await expect(table.moves).toHaveCount(0);
});

test("a double click or a held key passes once", { tag: "@chromium" }, async ({ table, page }) => {
  table.write("wait.game", "board 3x3; players A, B; piece Stone; turn { either { place Stone } or { pass } }");
  await table.open("wait.game");
  await clickTwice(table, await middleOf(table.button("pass")));
  await expect(table.moves).toHaveText(["pass"]);
  await table.button("pass").focus();
  for (let count = 0; count < 3; count++) {
    await page.keyboard.down("Enter");
    await table.settled();
  }
  await expect(table.moves).toHaveText(["pass", "pass"]);
});

test("a double click on a notice does not reach the board beneath it", async ({ table, page }) => {
  await table.open("tic-tac-toe", { moves: ["X@b2"] });
  await table.button("Start again").click();
  await table.settled();
  const [[x, y], [closeX, closeY]] = [await table.centre("b2"), await middleOf(table.button("Close"))];
  // A long notice reaches over the board.
  await table.notice.evaluate((notice, shift) => (notice.style.translate = shift), `${x - closeX}px ${y - closeY}px`);
  await page.mouse.dblclick(x, y);
  await table.settled();
  await expect(table.notice).toBeEmpty();
  await expect(table.moves).toHaveCount(0);
});

test("a double click starts one study", async ({ table, page }) => {
  await table.open("tic-tac-toe");
  await table.tab("Study");
  const start = await table.delay("start-job");
  await table.button("Solve").dblclick();
  start.release();
  await expect(page.locator("#findings h2")).toBeVisible();
  expect(await table.asked("start-job")).toBe(1);
});

test("Undo and Turn count every click", async ({ table, page }) => {
  await table.open("chess", { moves: ["e2e4", "e7e5"] });
  await clickTwice(table, await middleOf(table.button("Undo")));
  await expect(table.moves).toHaveCount(0);
  await offerAnL(table);
  let afterOne;
  await clickTwice(table, await middleOf(table.button("Turn")), async () => (afterOne = await page.locator("#ghost").innerHTML()));
  expect(await page.locator("#ghost").innerHTML()).not.toEqual(afterOne);
});
