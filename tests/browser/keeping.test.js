// No action in the page destroys text or moves that cannot be had back.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, shipped, test } from "./support.js";

const HUNT = shipped("elephant-hunt");
const PLAYED = ["a3b5", "g7g9", "b5c7"];
const SET_UP = "8ee/8ee/P9/P9/10/P3S5/10/P9/10/2P1P1PP2 w";
const noted = (note) => `${HUNT}# ${note}\n`;

async function openHunt(table, play = {}) {
  table.write("hunt.game", HUNT);
  await table.open("hunt.game", play);
}

async function type(table, text) {
  await table.tab("Workshop");
  await table.edit(text);
}

async function press(table, tab, ...buttons) {
  await table.tab(tab);
  for (const name of buttons) {
    await table.button(name).click();
    await table.settled();
  }
}

const REPLACEMENTS = {
  "Start again, twice": (table) => press(table, "Play", "Start again", "Start again"),
  "another move from an earlier position": async (table) => {
    await table.moves.first().click();
    await table.settled();
    await table.click("g7", "e7");
  },
  "a position given as text": async (table) => {
    await table.tab("Position");
    await table.page.getByLabel("Position as text").fill(SET_UP);
    await table.button("Set").click();
  },
  "a position set up by hand": async (table) => {
    await press(table, "Position", "Set up a position");
    await table.click("a1");
    await expect(table.piece("a1")).toHaveCount(0);
    await table.button("Play from here").click();
  },
  "an option": (table) => table.setOption("survivors", "6"),
  "a loaded save": async (table) => {
    table.write("other.toml", table.read(await table.download("Save game")).replace(/moves = [^\]]*/, 'moves = ["a3c4"'));
    await table.load("other.toml");
  },
  "an address": (table) => table.open("hunt.game", { moves: ["a3c4"] }),
};

for (const [name, replace] of Object.entries(REPLACEMENTS)) {
  test(`a game can be had back after ${name}, at once or after a reload`, async ({ table, page }) => {
    const isBack = async () => {
      await table.tab("Play");
      await expect(page.locator("#moves .move")).toHaveText(PLAYED);
      await expect(page.getByLabel("survivors")).toHaveValue("4");
    };
    await openHunt(table, { moves: PLAYED });
    await replace(table);
    await table.button("Take back").click();
    await isBack();
    // Taking back may leave the same notice as the one that is waited for next.
    await table.notice.evaluate((notices) => notices.replaceChildren());
    await replace(table);
    await expect(table.notice).toContainText("Earlier games");
    await page.reload();
    await (await table.earlier("games")).getByText("3 moves: a3b5 g7g9 b5c7", { exact: true }).click();
    await isBack();
  });
}

test("Start again twice loses nothing though the computer has moved in between", async ({ table }) => {
  await openHunt(table, { moves: ["a3b5", "g7g9"], computer: [0] });
  await expect(table.moves).toHaveCount(3);
  const played = await table.moves.allTextContents();
  for (let count = 0; count < 2; count++) {
    await table.button("Start again").click();
    await expect(table.moves).toHaveCount(1);
  }
  await (await table.earlier("games")).getByText("3 moves").click();
  await expect(table.moves).toHaveText(played);
});

test("playing on, taking moves back and typing fill no list", async ({ table, page }) => {
  await openHunt(table);
  await table.click("a3", "b5", "g7", "g9");
  await press(table, "Play", "Undo");
  await table.click("g7", "g9");
  for (const note of ["one", "two"]) await type(table, noted(note));
  await expect(page.locator("#file-state")).toContainText("not saved");
  await expect(page.locator(".earlier li")).toHaveCount(0);
});

test("a position that was being set up can be had back, as it last stood", async ({ table }) => {
  await openHunt(table);
  await press(table, "Position", "Set up a position");
  await table.click("a1", "c1");
  await expect(table.piece("c1")).toHaveCount(0);
  await press(table, "Position", "Cancel");
  const games = await table.earlier("games");
  await expect(games).toHaveText([/^from .*\/4P1PP2 w$/]);
  await games.click();
  await expect(table.piece("c1")).toHaveCount(0);
});

test("a position that is being typed outlasts the computer's move", async ({ table, page }) => {
  const think = await table.delay("think");
  await openHunt(table, { computer: [0] });
  await table.tab("Position");
  await page.getByLabel("Position as text").fill("8ee/8");
  think.release();
  await expect(table.moves).toHaveCount(1);
  await expect(page.getByLabel("Position as text")).toHaveValue("8ee/8");
});

test("text typed between a discard and its taking back can be had back", async ({ table, page }) => {
  await openHunt(table);
  await type(table, noted("first"));
  await table.button("Discard edits").click();
  await table.ruleText.toBe(HUNT);
  await table.edit(noted("second"));
  await table.button("Take back").click();
  await table.ruleText.toBe(noted("first"));
  await page.reload();
  await (await table.earlier("texts")).getByText("# second").click();
  await table.ruleText.toBe(noted("second"));
  await expect(await table.earlier("texts")).toHaveText(["# first"]);
});

test("saving under the name of a deleted file keeps what the browser had of that", async ({ table, page }) => {
  await openHunt(table, { moves: PLAYED });
  await type(table, noted("old"));
  await page.goto("about:blank");
  rmSync(join(table.folder, "hunt.game"));
  await table.open("chess", { moves: ["e2e4"] });
  await table.tab("Workshop");
  await page.getByLabel("Name of a new file").fill("hunt");
  await table.button("Save as a new file").click();
  await expect(page.locator("#file-state")).toHaveText("hunt.game");
  await expect(table.piece("e4")).toBeVisible();
  await expect(await table.earlier("texts")).toHaveCount(1);
  await expect(await table.earlier("games")).toHaveText([/^3 moves/]);
});

test("a list is deleted only when that is confirmed", async ({ table, page }) => {
  await openHunt(table, { moves: PLAYED });
  await press(table, "Play", "Start again");
  const games = await table.earlier("games");
  page.once("dialog", (dialog) => dialog.dismiss());
  await table.button("Delete these").click();
  await expect(games).toHaveCount(1);
  page.once("dialog", (dialog) => dialog.accept());
  await table.button("Delete these").click();
  await table.resume("hunt.game");
  await expect(games).toHaveCount(0);
});

test.describe("in two tabs", { tag: "@chromium" }, () => {
  test("text stays in one though it is discarded in the other", async ({ table, page }) => {
    await openHunt(table);
    await type(table, noted("mine"));
    const second = await table.secondTab("hunt.game");
    await second.ruleText.toBe(noted("mine"));
    await second.button("Discard edits").click();
    await second.ruleText.toBe(HUNT);
    await table.takeFocusFrom(second);
    await table.click("a3", "b5");
    await table.ruleText.toBe(noted("mine"));
    await second.takeFocusFrom(table);
    await second.click("a3", "c4");
    await table.takeFocusFrom(second);
    await page.reload();
    await table.ruleText.toBe(noted("mine"));
  });

  test("each has its own text and moves, and is offered the other's", async ({ table }) => {
    await openHunt(table, { moves: ["a3b5"] });
    const second = await table.secondTab("hunt.game");
    await second.click("g7", "e7");
    await table.takeFocusFrom(second);
    await expect(table.notice).toContainText("Another tab has played this game differently");
    await expect(table.moves).toHaveText(["a3b5"]);
    await table.button("Open that here").click();
    await expect(table.moves).toHaveText(["a3b5", "g7e7"]);
    await type(table, noted("first"));
    await second.takeFocusFrom(table);
    await expect(second.notice).toContainText("Another tab has other edits");
    await second.tab("Workshop");
    await second.ruleText.toBe(HUNT);
    await second.button("Open that here").click();
    await second.ruleText.toBe(noted("first"));
  });

  test("work that reaches a tab after the focus has is offered too, once, and as it last stood", async ({ table }) => {
    await openHunt(table, { moves: ["a3b5"] });
    const second = await table.secondTab("hunt.game");
    await table.click("g7", "g9");
    await expect(second.notice).toContainText("Another tab has played this game differently");
    await table.click("b5", "c7");
    await expect(second.page.locator("#earlier-games .gist")).toHaveText([/^3 moves/]);
    await table.takeFocusFrom(second);
    await second.takeFocusFrom(table);
    await second.button("Open that here").click();
    await expect(second.moves).toHaveText(PLAYED);
    await table.click("g9", "e9");
    await expect(second.page.locator("#earlier-games .gist")).toHaveText([/^4 moves/]);
    await expect(second.notice).not.toContainText("Another tab");
  });

  test("the work of both outlasts them", async ({ table, page }) => {
    await openHunt(table, { moves: ["a3b5"] });
    const second = await table.secondTab("hunt.game");
    await second.click("g7", "e7");
    await type(second, noted("second"));
    await table.takeFocusFrom(second);
    await table.click("g7", "g9");
    await type(table, noted("first"));
    const third = await table.secondTab("hunt.game");
    await Promise.all([page.close(), second.page.close()]);
    await third.ruleText.toBe(noted("first"));
    await expect(await third.earlier("texts")).toHaveText(["# second"]);
    await expect(await third.earlier("games")).toHaveText(["2 moves: a3b5 g7e7"]);
  });

  test("text that the other types over is kept", async ({ table, page }) => {
    await openHunt(table);
    await type(table, noted("first"));
    const second = await table.secondTab("hunt.game");
    await second.edit(noted("second"));
    await expect(await second.earlier("texts")).toHaveText(["# first"]);
    await page.close();
    await second.page.reload();
    await expect(await second.earlier("texts")).toHaveText(["# first"]);
  });

  test("one that only looks on stores nothing over the other", async ({ table, page }) => {
    await openHunt(table);
    await type(table, noted("mine"));
    const second = await table.secondTab("hunt.game");
    await second.click("a3", "b5");
    await second.button("Save").click();
    await expect(page.locator("#file-state")).toHaveText("hunt.game");
    await second.page.close();
    await expect((await table.secondTab("hunt.game")).moves).toHaveText(["a3b5"]);
  });
});

const STORAGE_FAULTS = {
  full: () => {
    for (let size = 1 << 22, count = 0; size > 0; count++) {
      try {
        localStorage.setItem(`filler ${count}`, "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  },
  "turned off": () => {
    const get = () => {
      throw new DOMException("Access is denied", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(window, name, { get });
  },
};

for (const [name, spoil] of Object.entries(STORAGE_FAULTS)) {
  test(`with storage ${name}, work can be had back, and leaving asks first`, async ({ table, page }) => {
    table.write("hunt.game", HUNT);
    await page.goto(table.url);
    await page.evaluate(spoil);
    if (name === "turned off") await page.addInitScript(spoil);
    await table.open("hunt.game");
    await expect(page.locator("#unstored")).toBeHidden();
    await table.click("a3", "b5");
    await expect(page.locator("#unstored")).toBeVisible();
    const save = await table.download("Save game");
    // The new rules redraw the board, which would swallow a click.
    const views = await table.asked("view");
    await type(table, noted("mine"));
    await expect.poll(() => table.asked("view")).toBeGreaterThan(views);
    await table.settled();
    await press(table, "Play", "Start again");
    await table.click("a3", "c4");
    await table.load(save);
    await expect(table.moves).toHaveText(["a3b5"]);
    await expect(await table.earlier("games")).toHaveText(["1 move: a3c4"]);

    for (const leave of [() => page.locator(".home").click(), () => page.evaluate(() => setTimeout(() => location.reload()))]) {
      await Promise.all([page.waitForEvent("dialog").then((dialog) => dialog.dismiss()), leave()]);
      await expect(page).toHaveURL(/#game=hunt.game$/);
    }
    await table.tab("Workshop");
    await table.ruleText.toBe(noted("mine"));
    await page.getByLabel("Name of a new file").fill("mine");
    page.once("dialog", (dialog) => dialog.accept());
    await table.button("Save as a new file").click();
    await expect(page.locator("#file-state")).toHaveText("mine.game");
    await expect(table.piece("b5")).toBeVisible();
  });
}
