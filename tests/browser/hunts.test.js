import { clickToTheEnd, expect, test } from "./support.js";

const CORNERED = "6ee2/6ee2/4P3P1/4PP2P1/10/10/10/10/10/S9 w";

test("Fox and Hounds is played to its end by clicking", async ({ table }) => {
  await table.open("fox-and-hounds");
  await clickToTheEnd(table, "fox-and-hounds", "Fox");
  await expect(table.status).toContainText("The Fox wins: it has reached rank 8");
});

test("Elephant Hunt is played to its end by clicking", async ({ table }) => {
  await table.open("elephant-hunt");
  await clickToTheEnd(table, "elephant-hunt", "Pygmies");
  await expect(table.status).toContainText("The Pygmies win: the Elephant has been captured");
  await expect(table.page.locator('#pieces [href="#board-2-1-0"]')).toHaveCount(0);
});

for (const [grip, drop] of [["g7", "e7"], ["h7", "f7"], ["g8", "e8"], ["h8", "f8"]]) {
  test(`the Elephant is dragged by ${grip}`, async ({ table, page }) => {
    await table.open("elephant-hunt", { moves: ["a3b5"] });
    const before = await table.piece("g7").boundingBox();
    const { width } = await table.square("g7").boundingBox();
    expect(before.width).toBeGreaterThan(1.7 * width);
    await table.drag(grip, drop, async () => {
      await expect(page.locator("#ghost .phantom")).toHaveAttribute("data-to", "e7");
      expect((await table.piece("g7").boundingBox()).x).toBeCloseTo(before.x - 2 * width, -1);
    });
    await expect(table.moves).toHaveText(["a3b5", "g7e7"]);
    await expect(page.locator("#pieces > *")).toHaveCount(10);
  });
}

test("the Elephant shows each whole landing, and goes to any square of one", async ({ table, page }) => {
  await table.open("elephant-hunt", { moves: ["a3b5"] });
  await expect(page.locator(".landing")).toHaveCount(16);
  await table.drag("h8", "c3");
  await expect(table.moves).toHaveCount(1);
  await table.click("h8", "j8");
  await expect(table.moves).toHaveText(["a3b5", "g7i7"]);
});

test("attacked squares are marked, and the Elephant falls only when all four are", async ({ table, page }) => {
  const attacked = () => page.locator("#over .attacked").evaluateAll((marks) => marks.map((mark) => mark.dataset.square).sort());
  await table.open("elephant-hunt", { start: CORNERED });
  expect(await attacked()).toEqual(["g9", "h10", "h9"]);
  await table.click("e8", "g9");
  await expect(table.moves).toHaveCount(0);

  await table.open("elephant-hunt", { start: CORNERED.replace("4P3P1", "4PP2P1") });
  expect(await attacked()).toEqual(["g10", "g9", "h10", "h9"]);
  await table.click("e8", "g9");
  await expect(table.status).toContainText("The Pygmies win: the Elephant has been captured");
  await expect(page.locator("#pieces > *")).toHaveCount(7);
});
