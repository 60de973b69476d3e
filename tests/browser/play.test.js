import { expect, gambol, test } from "./support.js";

test("promotion is a choice", async ({ table }) => {
  await table.open("chess", { start: "7k/P7/8/8/8/8/7p/K7 w" });
  await table.drag("a7", "a8");
  await table.button("Knight").click();
  await expect(table.moves).toHaveText(["a7a8n"]);
});

test("a promotion may be declined, and a captured piece dropped", async ({ table, page }) => {
  await table.open("shogi", { moves: ["c3c4", "g7g6"] });
  await table.click("b2", "h8");
  await table.button("Stay Bishop").click();
  await table.settled();
  await table.click("g9", "h8");
  await page.getByTitle("Sente's Bishop").and(page.locator("button")).dragTo(table.square("e5"));
  await expect(table.moves).toHaveText(["c3c4", "g7g6", "b2h8", "g9h8", "B@e5"]);
});

test("a turn of several parts can be begun again, and outlasts a reload", async ({ table, page }) => {
  await table.open("amazons");
  await table.click("d1", "d3");
  await page.keyboard.press("Escape");
  await expect(table.piece("d1")).toBeVisible();
  await table.click("d1", "d7");
  await page.reload();
  await expect(table.status).toHaveText("White to place an Arrow");
  await table.click("g7");
  await expect(table.moves).toHaveText(["d1d7,X@g7"]);
});

test("two stones are placed against the computer, though whole turns are too many to list", async ({ table }) => {
  table.write("six.game", "board 19x19; players Black, White; piece Stone\nturn { place Stone; place Stone }\nlast player wins when line(own, 6)");
  await table.open("six.game", { computer: [1] });
  await table.click("j10");
  await expect(table.piece("j10")).toBeVisible();
  await table.click("a1");
  await expect(table.moves).toHaveText(["S@j10,S@a1", /^S@\w+,S@\w+$/]);
});

test("a turn of up to four steps shows what each has done, and can be ended", async ({ table }) => {
  table.write(
    "steps.game",
    `board 8x8; players Gold, Silver; piece Rabbit { moves mK }; counter steps
    setup Gold { Rabbit on rank 2 }; setup Silver mirrors Gold
    define step { move; remove own in c3; add 1 to steps }
    turn { step; repeat { require steps < 4; step }; set steps to 0 }
    each player wins when any own in far rank`,
  );
  await table.open("steps.game", { computer: [1] });
  await table.click("c2", "c3");
  await expect(table.piece("c2")).toHaveCount(0);
  await expect(table.piece("c3")).toHaveCount(0);
  await table.click("a2", "a3");
  await table.button("End turn").click();
  await expect(table.moves).toHaveText(["c2c3,a2a3", /^[a-h]7/]);
});

test("a shape is turned until it lies as wanted", async ({ table, page }) => {
  await table.open("l-game");
  await table.click("d2");
  const first = await page.locator("#ghost").innerHTML();
  await table.button("Turn").click();
  expect(await page.locator("#ghost").innerHTML()).not.toEqual(first);
  await table.button("Put it here").click();
  await table.button("End turn").click();
  await expect(table.moves).toHaveText([/^c2@.*d2/]);
});

test("passing and moves with names are buttons", async ({ table }) => {
  await table.open("fox-and-hounds-pass", { moves: ["F@e1"] });
  await table.button("pass").click();
  await expect(table.moves).toHaveText(["F@e1", "pass"]);
  await table.open("hex", { moves: ["S@b3"] });
  await table.button(/^swap/).click();
  await expect(table.piece("c2")).toBeVisible();
});

test("the computer answers, hints, and waits while moves are taken back", async ({ table, page }) => {
  await table.open("elephant-hunt", { computer: [1] });
  await page.getByLabel("Who plays Elephant").selectOption("Computer: easy");
  await table.settled();
  await table.click("a3", "b5");
  await expect(table.moves).toHaveCount(2);
  const played = await table.moves.allTextContents();
  await table.button("Hint").click();
  await expect(page.locator(".hinted")).toHaveCount(2);
  await table.button("Undo").click();
  await expect(table.moves).toHaveCount(0);
  await table.button("Redo").click();
  await expect(table.moves).toHaveText(played);
  await table.moves.first().click();
  await table.button("Play on from here").click();
  await expect(table.moves).toHaveCount(2);
});

test("a reload loses nothing", async ({ table, page }) => {
  await table.open("chess");
  await table.click("e2", "e4", "e7", "e5");
  await table.button("Undo").click();
  await table.button("Flip").click();
  await table.settled();
  await page.reload();
  await expect(table.moves).toHaveText(["e2e4"]);
  expect((await table.centre("a1"))[1]).toBeLessThan((await table.centre("a8"))[1]);
  await table.button("Redo").click();
  await expect(table.moves).toHaveText(["e2e4", "e7e5"]);
});

test("play goes on when the server is started again", { tag: "@server" }, async ({ table }) => {
  await table.open("chess", { moves: ["e2e4", "e7e5"] });
  await table.button("Undo").click();
  await table.settled();
  await table.host.stop();
  await expect(table.notice).toContainText("not answering");
  await table.host.start((await table.notice.textContent()).match(/gambol serve --port (\d+)/)[1]);
  await expect(table.notice).toBeEmpty();
  await table.button("Redo").click();
  await expect(table.moves).toHaveText(["e2e4", "e7e5"]);
});

test("saves pass between the page and the terminal", async ({ table, page }) => {
  await table.open("elephant-hunt");
  await table.setOption("survivors", "6");
  await table.tab("Rules");
  await expect(page.locator("#sheet")).toContainText("option survivors = 6");
  await table.tab("Play");
  await table.click("a3", "b5", "g7", "g9");
  const name = await table.download("Save game");
  expect(table.read(name)).toContain("survivors = 6");
  const resumed = JSON.parse(gambol(["play", "--resume", name, "--json"], table.folder));
  await expect(page.locator("#board")).toHaveAttribute("data-position", resumed.position);

  await table.open("chess");
  await page.locator("#saved-game").setInputFiles(`${table.folder}/${name}`);
  await expect(table.moves).toHaveText(["a3b5", "g7g9"]);
  await expect(page.getByLabel("survivors")).toHaveValue("6");
  table.write("cut.toml", table.read(name).slice(0, 40));
  await page.locator("#saved-game").setInputFiles(`${table.folder}/cut.toml`);
  await expect(page.locator("#notice")).toContainText("cut.toml, line 3");
  await expect(table.moves).toHaveCount(2);
});

test("the keyboard alone can play", async ({ table, page }) => {
  await table.open("chess");
  await page.locator("#board").focus();
  for (const key of ["ArrowUp", "Enter", "ArrowUp", "ArrowUp"]) await page.keyboard.press(key);
  await expect(page.locator("#spoken")).toHaveText("b4, playable");
  await page.keyboard.press("Space");
  await expect(table.moves).toHaveText(["b2b4"]);
});

test("the theme follows the system until one is chosen", { tag: "@chromium" }, async ({ table, page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await table.open("chess");
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(27, 25, 23)");
  await table.button("Light").click();
  await page.reload();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(245, 239, 228)");
});

test.describe("on a phone", { tag: "@chromium" }, () => {
  test.use({ viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true });

  test("every tab fits, and a finger taps and drags", async ({ table, page }) => {
    await table.open("elephant-hunt");
    for (const square of ["a3", "b5"]) await table.square(square).tap();
    await expect(table.moves).toHaveCount(1);
    const fingers = await page.context().newCDPSession(page);
    for (const [type, square] of [["touchStart", "h8"], ["touchMove", "h7"], ["touchMove", "h6"], ["touchEnd"]]) {
      const touchPoints = square ? [await table.centre(square)].map(([x, y]) => ({ x, y })) : [];
      await fingers.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    await expect(table.moves).toHaveText(["a3b5", "g7g5"]);
    for (const tab of ["Play", "Rules", "Workshop", "Position", "Study"]) {
      await table.tab(tab);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), tab).toBe(360);
    }
  });
});

test("a big piece is dragged over an edge that wraps by the square that stays", async ({ table }) => {
  table.write("ring.game", "board 6x6 wraps; players A; piece Raft { size 2x2; moves W }; setup A { Raft on a2-b3 }");
  await table.open("ring.game");
  await table.drag("b3", "a3");
  await expect(table.moves).toHaveText(["a2f2"]);
});

test("a square that several kinds could be dropped on asks which", async ({ table }) => {
  table.write("camp.game", "board 5x5; players A; piece Spy; piece Wall { size 2x1 }; setup A { 1 Spy in hand; 1 Wall in hand }");
  await table.open("camp.game");
  await table.click("c3");
  await table.button("Wall").click();
  await table.button("Put it here").click();
  await expect(table.moves).toHaveText([/^W@[bc]3$/]);
});
