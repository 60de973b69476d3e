// A move can be made in each way that a player might try.

import { byEachHand } from "./hands.js";
import { expect, test } from "./support.js";

/** Whoever has not seen a route's preview confirms it. */
const ending = (hand, square) => (hand.hovers ? [square] : [square, square]);

const LEAPER = `board 5x5; players Frog, Fly; piece Frog { chains cafmW }; piece Fly { symbol Y; moves mW }
setup Frog { Frog on a1 }; setup Fly { Fly on b1 c2 a2 b3 e5 }`;

byEachHand("a chain is made hop by hop, or by its end", async ({ table, page, hand }) => {
  const start = "7m/8/8/8/3m4/8/1m6/M7 w";
  await table.open("english-draughts", { start });
  await hand.choose("c3");
  await expect(table.piece("b2")).toHaveCount(0);
  await expect(table.status).toHaveText("Black to go on with the Man");
  await hand.choose("e5");
  await expect(table.moves).toHaveText(["a1c3e5"]);
  await table.open("english-draughts", { start });
  await hand.choose(...ending(hand, "e5"));
  await expect(table.moves).toHaveText(["a1c3e5"]);

  table.write("halma.game", "board 7x2; players A, B; piece Man { may chain pafmW }; piece Post; setup A { Man on a1 }; setup B { Post on b1 d1 f1 }");
  await table.open("halma.game");
  await hand.choose("c1", "e1");
  await expect(table.status).toHaveText("A to go on with the Man or stop there");
  await hand.press("Stop here");
  await expect(table.moves).toHaveText(["a1c1e1"]);
  await table.open("halma.game");
  await hand.choose(...ending(hand, "g1"));
  await expect(page.locator("#routes .trodden")).toHaveAttribute("data-route", "a1 c1 e1 g1");
});

byEachHand("a route is chosen on the board, and so is a ring", async ({ table, page, hand }) => {
  await table.open("english-draughts", { start: "8/8/8/8/3m1m2/8/3m1m2/4M3 w" });
  await hand.choose("e5");
  await expect(page.locator("#reason")).toContainText("2 routes lead there");
  await expect(page.locator("#targets .route")).toHaveCount(2);
  await hand.choose("g3");
  await expect(table.moves).toHaveText(["e1g3e5"]);

  table.write("leaper.game", LEAPER);
  await table.open("leaper.game");
  await table.marked("#targets .ring").toContain("a1");
  await hand.choose("a3", "c3", "c1", "a1");
  await table.marked("#trail .fallen").toEqual(["a2", "b1", "b3", "c2"]);
  await expect(table.moves).toHaveCount(1);

  await table.open("international-draughts", { start: "9m/10/10/10/3m1m4/10/3m1m4/4M5/10/10 w" });
  await hand.choose("e3");
  await hand.press("Take this route");
  await table.marked("#trail .fallen").toEqual(["d4", "d6", "f4", "f6"]);
});

byEachHand("a piece falls down the column that is chosen", async ({ table, hand }) => {
  await table.open("connect-four", { moves: ["D@c1"] });
  await hand.choose("c6");
  await expect(table.moves).toHaveText(["D@c1", "D@c2"]);

  table.write("balloons.game", "board 3x5; players A, B; piece Balloon\nturn { place Balloon on rank 5 + below(pieces) }");
  await table.open("balloons.game", { moves: ["B@b5"] });
  await hand.choose("b1");
  await expect(table.moves).toHaveText(["B@b5", "B@b4"]);
});

byEachHand("a king castles onto its rook", async ({ table, hand }) => {
  await table.open("chess", { start: "4k3/8/8/8/8/8/8/R3K2R w KQ - 0 1" });
  await hand.choose("e1", "a1");
  await expect(table.moves).toHaveText(["e1c1"]);
  await table.open("capablanca", { start: "r4k3r/10/10/10/10/10/10/5K4 b kq - 0 1" });
  await hand.choose("f8", "j8");
  await expect(table.moves).toHaveText(["f8i8"]);
  await table.open("chess960", { start: "4k3/8/8/8/8/8/8/6KR w K - 0 1" });
  await hand.choose("g1", "h1");
  await expect(table.moves).toHaveText(["g1h1"]);
});

byEachHand("a piece that may move again is sent several steps at once", async ({ table, hand }) => {
  await table.open("klotski");
  await hand.choose("a1", ...ending(hand, "c1"));
  await expect(table.moves).toHaveText(["a1b1", "b1c1"]);

  table.write("strides.game", "board 5x2; players A, B; piece Man { moves mW }; setup A { Man on a1 }; setup B { Man on e2 }\nturn { repeat 3 times { move } }");
  await table.open("strides.game");
  await hand.choose(...ending(hand, "d1"));
  await expect(table.moves).toHaveText(["a1b1,b1c1,c1d1"]);
});

test("a drag goes two squares in Klotski, and onto the rook in chess", async ({ table }) => {
  await table.open("klotski");
  await table.drag("a1", "c1");
  await expect(table.moves).toHaveText(["a1b1", "b1c1"]);
  await table.open("chess", { start: "4k3/8/8/8/8/8/8/R3K2R w KQ - 0 1" });
  await table.drag("e1", "h1");
  await expect(table.moves).toHaveText(["e1g1"]);
});

byEachHand("a piece that can move or be chosen is picked up first", async ({ table, hand }) => {
  table.write("bomb.game", `board 5x5; players A, B; piece Man { moves mW }; piece Bomb { moves mK }; setup each { Man on own a1; Bomb on own c2 }
    turn { either move or { choose it in own Bomb; remove it } }`);
  await table.open("bomb.game");
  await hand.choose("c2", "c3", "c4");
  await hand.press("Choose c4");
  await expect(table.moves).toHaveText(["c2c3", "c4"]);
});

byEachHand("where a piece may move or be placed, a free square offers a new one", async ({ table, hand }) => {
  await table.open("shogi", { start: "4k4/9/9/9/9/9/9/9/4K4[G] w" });
  await hand.choose("a5");
  await hand.press("Put it here");
  await expect(table.moves).toHaveText(["G@a5"]);

  table.write("blobs.game", "board 4x4; players A, B; piece Blob { moves mD }; setup each { Blob on own a1 }\nturn { either move or place Blob on beside(own, along K) }");
  await table.open("blobs.game");
  await hand.choose("b2");
  await hand.press("Put it here");
  await expect(table.moves).toHaveText(["B@b2"]);
});
