// The board shows what has just happened.

import { byEachHand } from "./hands.js";
import { expect, test } from "./support.js";

const BRIDGE = `board 4x4 hex; players Red, Blue; piece Stone
turn { place Stone }
last player wins when connects(own, rank 1, rank 4)`;
const LEAPFROG = `board 7x3; players Frog, Fly; piece Frog { chains cafmW }; piece Fly { symbol Y; moves mW }
setup Frog { Frog on a1 }; setup Fly { Fly on b1 c2 d3 g1 }`;

/** Records the pieces on the board each time that they change, and what is marked as counted. */
const record = (page) =>
  page.evaluate(() => {
    const all = (selector, key) => [...document.querySelectorAll(selector)].map((element) => element.dataset[key]).sort().join(" ");
    const seen = (window.seen = { boards: [all("#pieces [data-at]", "at")], flashes: [] });
    new MutationObserver(() => {
      const [board, flash] = [all("#pieces [data-at]", "at"), all(".flash", "square")];
      if (board !== seen.boards.at(-1)) seen.boards.push(board);
      if (flash && flash !== seen.flashes.at(-1)) seen.flashes.push(flash);
    }).observe(document.getElementById("board"), { subtree: true, childList: true, attributes: true });
  });
const recorded = (page, what) => expect.poll(() => page.evaluate((key) => window.seen[key], what));

byEachHand("the row or chain that won is marked", async ({ table, hand }) => {
  await table.open("connect-four", { moves: ["D@a1", "D@a2", "D@b1", "D@b2", "D@g1", "D@g2", "D@d1", "D@d2"] });
  await hand.choose("c1");
  await table.marked(".decisive").toEqual(["a1", "b1", "c1", "d1"]);

  table.write("bridge.game", BRIDGE);
  await table.open("bridge.game", { moves: ["S@b1", "S@a1", "S@b2", "S@a2", "S@d2", "S@a3", "S@b4", "S@d4"] });
  await hand.choose("b3");
  await table.marked(".decisive").toEqual(["b1", "b2", "b3", "b4"]);
});

byEachHand("a chain leaves its route and its victims marked, and is previewed first", async ({ table, page, hand }) => {
  table.write("leapfrog.game", LEAPFROG);
  const chains = [
    ["english-draughts", "7m/8/5m2/8/3m4/8/1m6/M7 w", "a1 c3 e5 g7", ["b2", "d4", "f6"], "captured three Men"],
    ["leapfrog.game", null, "a1 c1 c3 e3", ["b1", "c2", "d3"], "captured three Flies"],
  ];
  for (const [game, start, route, victims, words] of chains) {
    await table.open(game, { start });
    const end = route.slice(-2);
    await (hand.hovers ? page.mouse.move(...(await table.centre(end))) : hand.choose(end));
    await table.marked("#ghost .victim").toEqual(victims);
    await expect(page.locator("#ghost .route")).toHaveAttribute("data-route", route);
    await expect(table.moves).toHaveCount(0);
    await hand.choose(end);
    await expect(page.locator("#routes .trodden")).toBeVisible();
    await expect(page.locator("#routes .trodden")).toHaveAttribute("data-route", route);
    await table.marked("#trail .fallen").toEqual(victims);
    await expect(page.locator("#happened")).toContainText(words);
  }
});

byEachHand("each part of a turn shows its effects before the next is chosen", async ({ table, page, hand }) => {
  await table.open("fanorona", { moves: ["f2e3,approach", "f3f2,approach", "e3d4,withdraw"] });
  await hand.choose("e4", "e3");
  await table.marked("#trail .fallen").toEqual(["e1", "e2"]);
  await expect(table.piece("e2")).toHaveCount(0);
  await expect(table.status).toHaveText("Black to move again with the Stone or end the turn");

  table.write("twice.game", "board 5x1; players A, B; piece Disc; setup A { Disc on c1 }; setup B { Disc on b1 d1 }\nturn { repeat 2 times { place Disc; flip flanked(enemy, self, own) } }");
  await table.open("twice.game");
  await hand.choose("a1");
  await expect(page.locator("#happened")).toHaveText("A placed a Disc on a1 and turned over the Disc on b1.");
  await expect(table.piece("b1")).toHaveAttribute("href", await table.piece("a1").getAttribute("href"));
  await expect(table.status).toHaveText("A to place another Disc");
});

byEachHand("victims fall and seeds are sown in order", async ({ table, page, hand }) => {
  table.write("leapfrog.game", LEAPFROG);
  await table.open("leapfrog.game");
  await record(page);
  await hand.choose(...(hand.hovers ? ["e3"] : ["e3", "e3"]));
  await recorded(page, "boards").toEqual(["a1 b1 c2 d3 g1", "c1 c2 d3 g1", "c3 d3 g1", "e3 g1"]);

  await table.open("kalah");
  await record(page);
  await hand.choose("f1");
  await recorded(page, "flashes").toEqual(["f1", "g1", "h2", "g3", "f3"]);
  await expect(page.locator("#happened")).toHaveText("South took 4 seeds from f1 and added 4 seeds to f3, g1, g3 and h2.");
});

byEachHand("flips spread from the new piece, a pushed row slides, and dice tumble", async ({ table, page, hand }) => {
  /** Returns what `act` sets going: each animation's piece or class, and its delay. */
  const animated = async (act) => {
    await page.evaluate(() => {
      const { animate } = Element.prototype;
      window.started = [];
      Element.prototype.animate = function (frames, timing) {
        if (timing.duration > 0) window.started.push([this.dataset.at ?? this.getAttribute("class"), timing.delay ?? 0]);
        return animate.call(this, frames, timing);
      };
    });
    await act();
    await expect.poll(() => page.evaluate(() => window.started.length > 0 && document.getAnimations().length === 0 && !document.querySelector(".playing"))).toBe(true);
    return (await page.evaluate(() => window.started)).filter(([what]) => what);
  };
  await table.open("reversi", { start: "8/8/8/8/8/8/Dd6/Dddd4 w" });
  const flips = (await animated(() => hand.choose("e1"))).filter(([at]) => at !== "e1");
  expect(flips.sort((one, other) => one[1] - other[1]).map(([at]) => at)).toEqual(["d1", "c1", "b1"]);

  await table.open("abalone");
  await hand.choose("e1", "e3");
  expect((await animated(() => hand.choose("e2"))).map(([at]) => at).sort()).toEqual(["e2", "e3", "e4"]);

  await table.open("royal-game-of-ur");
  expect((await animated(() => hand.press("Throw"))).slice(0, 4).map(([what]) => what)).toEqual(["die", "die", "die", "die"]);
});

test("with reduced motion the board goes straight to the end, and keeps its marks", { tag: "@chromium" }, async ({ table, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  table.write("leapfrog.game", LEAPFROG);
  await table.open("leapfrog.game");
  await record(page);
  await table.click("e3");
  await recorded(page, "boards").toEqual(["a1 b1 c2 d3 g1", "e3 g1"]);
  await table.marked("#trail .fallen").toEqual(["b1", "c2", "d3"]);

  await table.open("kalah");
  await record(page);
  await table.click("f1");
  await table.marked(".changed").toEqual(["f1", "f3", "g1", "g3", "h2"]);
  await recorded(page, "flashes").toEqual([]);
});

byEachHand("the move list has signs", async ({ table, page, hand }) => {
  await table.open("chess", { start: "r3k3/8/8/8/8/8/8/R3K2R w KQq - 0 1" });
  await hand.choose("e1", "g1", "a8", "a1", "f1", "e1");
  await expect(page.locator("#moves .sign")).toHaveText(["0-0", "×", "+"]);

  await table.open("lasca", { moves: ["e3d4"] });
  await hand.choose("e3");
  await expect(page.locator("#moves li").last().getByRole("img")).toHaveAccessibleName("captures one");
  await expect(page.locator("#happened")).toHaveText("Black moved the Soldier from c5 to e3 and captured the Soldier on d4.");
});
