import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, expectAccessible, gambol, test } from "./support.js";

const RACE = `option goal = 4
board 3x4
players White, Black
piece Pawn { moves fmW fcF }
setup White { Pawn on rank 1 }
setup Black mirrors White
home: each player wins when any own in own rank goal
`;
const SIDEWAYS = RACE.replace("fmW fcF", "fF");

async function openRace(table, { moves = [], scenarios = null, rules = RACE } = {}) {
  table.write("race.game", rules);
  gambol(["test", "--accept"], table.folder);
  if (scenarios) table.write("race.test.toml", scenarios);
  await table.open("race.game", { moves });
  await table.tab("Workshop");
}

const state = (table) => expect(table.page.locator("#test-state"));
const drawn = (table, kind) => expect.poll(() => table.page.locator(`#exhibit g.${kind}`).evaluateAll((marks) => marks.map((mark) => mark.dataset.move)));
const byCommand = (table) => JSON.parse(gambol(["test", "--json"], table.folder));

test("Test draws the moves that an edit gains and loses, leaves the game alone, and accepts", async ({ table, page }) => {
  await openRace(table, { moves: ["b1b2"] });
  const snapshot = table.read("race.snap");
  await table.button("Test").click();
  await state(table).toHaveText("passed (snapshot unchanged, 0 scenarios)");
  await table.edit(SIDEWAYS);
  await state(table).toHaveText("the rules have changed since");
  await table.button("Test").click();
  await state(table).toHaveText("failed (snapshot changed, 0 scenarios)");
  await drawn(table, "gained").toEqual(["a1b2", "b1a2", "b1c2", "c1b2"]);
  await drawn(table, "lost").toEqual(["a1a2", "b1b2", "c1c2"]);
  await expect(page.locator("#board")).toBeHidden();
  await page.getByText("The change as text").click();
  await expect(page.locator("#test-report span.gained").first()).toContainText("moves fF");
  await expectAccessible(page, "a changed snapshot");
  expect([table.read("race.game"), table.read("race.snap")]).toEqual([RACE, snapshot]);

  await table.button("Save and accept").click();
  await state(table).toHaveText("passed (snapshot unchanged, 0 scenarios)");
  expect(table.read("race.game")).toBe(SIDEWAYS);
  expect(byCommand(table)).toMatchObject([{ ok: true }]);
  await table.edit(RACE);
  await expect(table.piece("b2")).toBeVisible();
});

test("play goes on from a position that a test has found, and the game before it is kept", async ({ table }) => {
  await openRace(table, { moves: ["c1c2"] });
  await table.edit(RACE.replace("fmW fcF", "fW"));
  await table.button("Test").click();
  await drawn(table, "gained").toEqual(["a2a3"]);
  await table.button("Play from this position").click();
  await expect(table.moves).toHaveText(["a1a2", "a4a3"]);
  await expect(await table.earlier("games")).toContainText(["c1c2"]);
});

test("a scenario is added below the author's own, fails on the board, and is made to expect the change", async ({ table, page }) => {
  const mine = "# Mine\n[[scenario]]\nto_move   = 'White'   # always\n";
  await openRace(table, { moves: ["a1a2", "b4b3"], scenarios: mine });
  await table.button("Add as scenario").click();
  await expect(page.locator("#scenario-text")).toContainText('only = "a2a3 a2b3 b1b2 c1c2"');
  await expectAccessible(page, "adding a scenario");
  await page.getByLabel("What it shows").fill("a pawn can capture");
  await page.keyboard.press("Enter");
  await expect(table.notice).toContainText("race.test.toml");
  expect(table.read("race.test.toml")).toContain(`${mine}\n[[scenario]]\nname = "a pawn can capture"\n`);
  expect(byCommand(table)).toMatchObject([{ ok: true, scenarios: 2 }]);

  await table.edit(RACE.replace(" fcF", ""));
  await table.button("Test").click();
  await page.getByRole("button", { name: "a pawn can capture" }).click();
  await expect(page.locator("#exhibit")).toContainText("After a1a2 b4b3");
  await drawn(table, "lost").toEqual(["a2b3"]);
  await table.button("Save and expect this instead").click();
  await state(table).toHaveText("failed (snapshot changed, 2 scenarios)");
  await table.button("Accept").click();
  await state(table).toHaveText("passed (snapshot unchanged, 2 scenarios)");
  expect(table.read("race.test.toml")).toContain(mine);
  expect(table.read("race.test.toml")).toContain('only = "a2a3 b1b2 c1c2"');
});

test("a scenario holds the dice as they fell, and the options that are set", async ({ table, page }) => {
  const rules = RACE.replace("piece Pawn", "die pips = 1, 2\nturn { roll pips; repeat pips times { move } }\npiece Pawn");
  await openRace(table, { rules, moves: ["2"] });
  await table.tab("Play");
  await table.setOption("goal", "3");
  await table.tab("Workshop");
  await table.button("Add as scenario").click();
  await page.getByLabel("What it shows").fill("two steps");
  await table.button("Add").click();
  await expect(table.notice).toContainText("race.test.toml");
  expect(table.read("race.test.toml")).toMatch(/options = { goal = 3 }\nmoves = "2"\n[^]*a1a2,a2a3/);
  await table.button("Test").click();
  await state(table).toHaveText("passed (snapshot unchanged, 1 scenario)");
  await expect(page.locator("#test-report")).toContainText("the file's own options");
});

test("a broken scenario file is named at its line, and is left alone", async ({ table, page }) => {
  const broken = '# Mine\n[[scenario]]\nlegal = "a1a2';
  await openRace(table, { scenarios: broken });
  await table.button("Test").click();
  await state(table).toHaveText("failed (snapshot unchanged, scenarios not run)");
  await expect(page.locator("#test-report")).toContainText("race.test.toml, line 3");
  await table.button("Add as scenario").click();
  await page.getByLabel("What it shows").fill("the start");
  await table.button("Add").click();
  await expect(page.locator("#scenario-fault")).toContainText("is left alone");
  expect(table.read("race.test.toml")).toBe(broken);
});

test("nothing is accepted over a snapshot or rules that have changed on disk, or for rules with an error", async ({ table, page }) => {
  await openRace(table);
  await table.edit(RACE.replace("board", "bord"));
  await table.button("Test").click();
  await state(table).toHaveText("not run");
  await expect(page.locator("#test-report")).toContainText("line 2");
  await table.button("Add as scenario").click();
  await expect(table.notice).toContainText("The rules have an error");

  await table.edit(SIDEWAYS);
  await table.button("Test").click();
  await state(table).toContainText("snapshot changed");
  table.write("race.snap", "theirs");
  table.write("race.game", `${RACE}# theirs`);
  await expect(page.locator("#conflict")).toBeVisible();
  await table.button("Save and accept").click();
  await expect(table.notice).toContainText("race.game has changed since");
  await table.button("Save mine over it").click();
  await table.button("Accept").click();
  await expect(table.notice).toContainText("race.snap has changed since");
  expect(table.read("race.snap")).toBe("theirs");
});

test("edits to a built-in game are tested against it, and write nothing", async ({ table, page }) => {
  await table.open("tic-tac-toe");
  await table.tab("Workshop");
  await table.edit('extends "tic-tac-toe"\nboard 4x3');
  await table.button("Test").click();
  await expect(page.locator("#test-report")).toContainText("It differs from the unedited game.");
  await expect(page.locator("#exhibit")).toContainText("At the start");
  await expect(page.getByRole("button", { name: /accept/i })).toHaveCount(0);
  await table.button("Add as scenario").click();
  await expect(page.getByLabel("Name of a new file")).toBeFocused();
  expect(existsSync(join(table.folder, "tic-tac-toe.test.toml"))).toBe(false);
});

test("a Zillions file is tested too, even once the rules of its snapshot are gone", async ({ table, page }) => {
  const rules = readFileSync(new URL("../../examples/zillions/draughts.zrf", import.meta.url), "utf8");
  table.write("mine.zrf", rules);
  await table.open("mine.zrf");
  await table.tab("Workshop");
  await table.button("Test").click();
  await table.button("Accept").click();
  await state(table).toContainText("passed");
  await table.edit(rules.replace("(step nw)", ""));
  await table.button("Test").click();
  await drawn(table, "lost").toHaveLength(3);
  await table.button("Save").click();
  await expect(page.locator("#file-state")).toHaveText("mine.zrf");
  await table.button("Test").click();
  await expect(page.locator("#exhibit-facts")).toContainText("cannot be played");
});

test("Test and Add as scenario wait for a text that has only just been typed", async ({ table, page }) => {
  await openRace(table);
  for (const [label, rules] of [["Test", SIDEWAYS], ["Add as scenario", `${SIDEWAYS}# More.\n`]]) {
    const [check, before] = [await table.delay("check"), await table.asked("check")];
    await table.edit(rules);
    await table.button(label).click();
    // The pause in typing, or the watcher, asks again and overtakes the button's own check.
    await expect.poll(() => table.asked("check")).toBeGreaterThan(before + 1);
    check.release();
    if (label === "Test") await state(table).toHaveText("failed (snapshot changed, 0 scenarios)");
    else await expect(page.getByLabel("What it shows")).toBeVisible();
  }
});
