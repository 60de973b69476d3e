// The three ways to work the page, behind one pair of verbs: `choose` squares and `press` a control.

import { expect, middleOf, test } from "./support.js";

/** Playwright cannot touch Debian's Firefox, so there the page is sent the events of a touch. */
function feignTouch(page, [clientX, clientY]) {
  return page.evaluate((place) => {
    const target = document.elementFromPoint(place.clientX, place.clientY);
    for (const type of ["pointerdown", "pointerup", "click"]) target.dispatchEvent(new PointerEvent(type, { ...place, bubbles: true, cancelable: true, isPrimary: true, pointerType: "touch" }));
  }, { clientX, clientY });
}

/** Takes the board's cursor to a square by the arrow keys, never pressing the same one twice on a square. */
async function steer(table, goal) {
  const { page } = table;
  await page.locator("#board").focus();
  if ((await page.locator("#board.keyed").count()) === 0) await page.keyboard.press("ArrowUp");
  const [tried, [goalX, goalY]] = [new Set(), await table.centre(goal)];
  for (let at; (at = await page.locator(".square.cursor").getAttribute("data-square")) !== goal; ) {
    const [x, y] = await table.centre(at);
    const gains = Object.entries({ ArrowLeft: x - goalX, ArrowRight: goalX - x, ArrowUp: y - goalY, ArrowDown: goalY - y });
    const [key] = gains.sort((one, other) => other[1] - one[1]).find(([arrow]) => !tried.has(at + arrow)) ?? [];
    expect(key, `a way from ${at} to ${goal}`).toBeDefined();
    tried.add(at + key);
    await page.keyboard.press(key);
  }
}

const HANDS = {
  mouse: (table) => ({ square: (name) => table.click(name), control: (control) => control.click() }),
  touch: (table, browserName) => {
    const touch = async (control) => {
      await control.scrollIntoViewIfNeeded();
      const place = await middleOf(control);
      await (browserName === "firefox" ? feignTouch(table.page, place) : table.page.touchscreen.tap(...place));
    };
    return { square: (name) => touch(table.square(name)), control: touch };
  },
  keyboard: (table) => ({ square: (name) => steer(table, name).then(() => table.page.keyboard.press("Enter")), control: (control) => control.press("Enter") }),
};

/** Makes a test for each hand. A `hand` that `hovers` has seen a move's preview before it chooses it. */
export function byEachHand(title, body, details = {}) {
  for (const [name, make] of Object.entries(HANDS)) {
    test.describe(() => {
      if (name === "touch") test.use({ hasTouch: async ({ browserName }, use) => use(browserName !== "firefox") });
      test(`${title}, by ${name}`, details, async ({ table, page, browserName }) => {
        const { square, control } = make(table, browserName);
        const hand = {
          hovers: name === "mouse",
          async choose(...squares) {
            for (const one of squares) await square(one).then(() => table.settled());
          },
          async press(what) {
            await control(typeof what === "string" || what instanceof RegExp ? table.button(what) : what);
            // Sooner than this, another press in the same place would be half of a double click.
            if (name === "touch") await page.waitForTimeout(350);
          },
        };
        await body({ table, page, hand });
      });
    });
  }
}
