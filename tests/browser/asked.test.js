// The board says what is asked, what can be done, and why something is refused.

import { byEachHand } from "./hands.js";
import { expect, gambol } from "./support.js";

const WHALE = `board 6x6; players Boats, Whale
piece Boat { moves R }; piece Whale { size 3x1; moves mW; capturable when all self in attacked by enemy }
setup Boats { Boat on b1 c2 f1 }; setup Whale { Whale on b5-d5 }`;

byEachHand("a mill, a coin, a forced pass and a swap say what is asked", async ({ table, page, hand }) => {
  await table.open("nine-mens-morris", { moves: ["M@a1", "M@b2", "M@d1", "M@d2"] });
  await hand.choose("g1");
  await expect(table.status).toHaveText("White to capture an enemy piece");
  await expect(page.locator("#reason")).toContainText("in a row of three");

  await table.open("l-game");
  await hand.choose("d2");
  await hand.press("Put it here");
  await expect(table.status).toHaveText("Red to move a Coin or end the turn");

  await table.open("reversi", { start: "8/8/8/8/8/8/8/dD6 w" });
  await expect(table.status).toHaveText("Black to pass");
  await expect(page.locator("#reason")).toContainText("There is no other move");

  await table.open("hex");
  await hand.choose("b3");
  await expect(table.status).toHaveText("White to place a Stone or choose “swap”");
  await expect(page.locator("#choices button")).toContainText("Remove the Stone on b3 and add the Stone on c2");
});

byEachHand("the pieces that can move are marked, and a refusal has the terminal's reason", async ({ table, page, hand }) => {
  const attempts = [
    ["english-draughts", "7m/8/8/8/3m4/2M1M3/8/M7 w", ["a1"], "a1", "you must capture when you can", ["c3", "e3"]],
    ["elephant-hunt", "10/10/6ee2/4P1ee2/10/5PP3/10/10/10/S1P7 w", ["f5", "g7"], "f5g7", "attacked", ["a1", "c1", "e7", "f5", "g5"]],
    ["chess", "4r2k/8/8/8/8/8/P3N3/4K3 w - - 0 1", ["e2"], "e2", "King", ["a2", "e1"]],
  ];
  for (const [game, start, squares, move, words, movable] of attempts) {
    await table.open(game, { start });
    await table.marked(".movable").toEqual(movable);
    await hand.choose(...squares);
    await expect(page.locator("#refusal")).toContainText(words, { ignoreCase: true });
    const reason = (await page.locator("#refusal").textContent()).slice(1, -1);
    expect(() => gambol(["show", game, "--position", start, "--moves", move])).toThrow(reason);
    await expect(table.moves).toHaveCount(0);
  }

  await table.open("shogi", { start: "4k4/9/9/9/9/9/4P4/9/4K4[P] w" });
  await hand.press(page.locator(".seat .figure"));
  await hand.choose("e5");
  await expect(page.locator("#refusal")).toContainText(/^The Pawn can go only on .*file/);
  const reason = (await page.locator("#refusal").textContent()).slice(1, -1);
  expect(() => gambol(["show", "shogi", "--position", "4k4/9/9/9/9/9/4P4/9/4K4[P] w", "--moves", "P@e5"])).toThrow(reason);
});

byEachHand("the crosses on a big piece are explained", async ({ table, page, hand }) => {
  await table.open("elephant-hunt", { moves: ["g1f3"] });
  await hand.choose("g5");
  await table.marked("#over .attacked").toEqual(["g5"]);
  await expect(page.locator("#perils")).toHaveText("One of the four squares of the Elephant is attacked (⊗): a capture needs three more.");

  table.write("whale.game", WHALE);
  await table.open("whale.game");
  await expect(page.locator("#perils")).toHaveText("Two of the three squares of the Whale are attacked (⊗): a capture needs one more.");
  await hand.choose("f1", "d1");
  await expect(page.locator("#perils")).toContainText("which is enough to capture it");
});

byEachHand("a hint in a half-made turn is the next decision", async ({ table, page, hand }) => {
  await table.open("amazons");
  await hand.choose("d1", "d7");
  await hand.press("Hint");
  await expect(page.locator("#advice")).toContainText(/^Hint: place an Arrow on [a-j]\d+\./);
  await expect(table.square(await page.locator(".hinted").getAttribute("data-square"))).toHaveClass(/open/);

  await table.open("pentago");
  await hand.choose("a1", "a1");
  await hand.press("Hint");
  await expect(page.locator("#advice")).toContainText(/^Hint: choose “(anti)?clockwise”/);
  await expect(page.locator("#choices .advised")).toHaveCount(1);
});

byEachHand("chances are given in words", async ({ table, page, hand }) => {
  await table.open("elephant-hunt", { moves: ["a5c4"] });
  await hand.press("Hint");
  await expect(page.locator("#advice")).toContainText(/The Elephant's chances of winning look [a-z ]+, at [2-7]\d%/);

  await table.open("tic-tac-toe", { moves: ["X@a1", "O@a2", "X@b2", "O@a3"] });
  await hand.press("Hint");
  await expect(page.locator("#advice")).toContainText("Hint: place a Cross on c3. The Crosses win within 1 turn");
});

byEachHand("any piece is named and shows its moves, an opponent's too", async ({ table, page, hand }) => {
  await table.open("chess");
  await hand.choose("g8");
  await expect(page.locator("#card h2")).toHaveText("Black's Knight on g8");
  await expect(page.locator("#card")).toContainText("It leaps 2 squares one way and 1 across");
  await expect(page.locator("#card figure svg").first()).toBeVisible();
  await table.marked(".reach").toEqual(["f6", "h6"]);
  await expect(page.locator("#refusal")).toBeEmpty();

  await table.open("elephant-hunt");
  await hand.choose("g7");
  const [diagram, elephant] = ["#card figure > svg", "#card figure > svg use"].map((selector) => page.locator(selector).last());
  await expect(elephant).toBeVisible();
  const middles = await Promise.all([diagram, elephant].map((it) => it.boundingBox().then(({ x, width }) => x + width / 2)));
  expect(Math.abs(middles[0] - middles[1])).toBeLessThan(3);

  // Only the turn says how these pieces move.
  table.write("bare.game", "board 4x4; players A, B; piece Cart; setup A { Cart on a1 d1 }; setup B { Cart on a4 }\nturn { move own by mF }");
  await table.open("bare.game");
  await hand.choose("a4");
  await expect(page.locator("#card")).toContainText(/On your turn, .*diagonal/);
  await table.marked(".reach").toEqual(["b3"]);
});

byEachHand("what is under attack is shown on request", async ({ table, page, hand }) => {
  await table.open("chess", { moves: ["e2e4", "e7e5", "g1f3"] });
  await hand.press("Attacks");
  await table.marked(".threatened").toEqual(["e5"]);
  await expect(page.locator(".threat")).toHaveAttribute("data-route", "f3 e5");
  await hand.choose("g8", "f6");
  await expect(page.locator("#perils")).toHaveText("Under attack: the Pawn on e4 and the Pawn on e5.");
  await hand.press("Attacks");
  await table.marked(".threatened").toEqual([]);

  await table.open("reversi", { start: "8/8/8/8/8/8/8/Dd1Ddd1D w" });
  await hand.press("Attacks");
  await table.marked(".threatened").toEqual(["b1", "d1", "e1", "f1"]);
});
