import { pathToFileURL } from "node:url";
import { Server } from "./hosts.js";
import { expect, gambol, shipped, test } from "./support.js";

const HUNT = shipped("elephant-hunt");
const WIDER = HUNT.replace("board 10x10", "board 12x10");

async function openWorkshop(table, moves = []) {
  table.write("hunt.game", HUNT);
  await table.open("hunt.game", { moves });
  await table.tab("Workshop");
}

test("the board follows an edit, keeps its moves, and the file waits for Save", async ({ table, page }) => {
  await openWorkshop(table, ["a3b5"]);
  await table.edit(WIDER);
  await expect(table.square("l1")).toBeVisible();
  await expect(table.piece("b5")).toBeVisible();
  await page.reload();
  await table.ruleText.toBe(WIDER);
  expect(table.read("hunt.game")).toBe(HUNT);
  await table.button("Save").click();
  await expect(page.locator("#file-state")).toHaveText("hunt.game");
  expect(table.read("hunt.game")).toBe(WIDER);
});

test("a changed move can be played at once, and moves that no longer fit come back when they do", async ({ table }) => {
  await openWorkshop(table, ["a3b5"]);
  await table.edit(HUNT.replace("moves N", "moves W"));
  await expect(table.status).toContainText("Play stops at move 1");
  await table.edit(HUNT.replace("moves nD", "moves A"));
  await expect(table.status).toHaveText("Elephant to move");
  await table.click("j10");
  await expect(table.piece("i9")).toBeVisible();
});

test("an error shows at its line while the last good game stays playable", async ({ table, page }) => {
  await openWorkshop(table);
  await table.edit(HUNT.replace("Pygmy on a3", "Pigmy on a3"));
  await expect(page.locator(".cm-lintRange-error")).toHaveText("Pigmy");
  await expect(page.locator("#problems")).toContainText("did you mean `Pygmy`?");
  // The list of errors can be there before the editor is.
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route("**/codemirror.js", (request) => released.then(() => request.continue()));
  await page.reload({ waitUntil: "commit" });
  await page.locator("#problems .error button").first().click();
  release();
  await expect(page.locator(".cm-lintRange-error")).toHaveText("Pigmy");
  await table.click("a3", "b5");
  await expect(table.piece("b5")).toBeVisible();
});

test("the board follows another editor's changes to the file and to its base", async ({ table, page }) => {
  table.write("base.game", HUNT);
  table.write("variant.game", 'extends "base.game"');
  await table.open("variant.game");
  table.write("base.game", WIDER);
  await expect(table.square("l1")).toBeVisible();
  table.write("variant.game", 'extends "base.game"\nboard 13x10');
  await expect(table.square("m1")).toBeVisible();
  table.write("base.game", "bord");
  await expect(page.locator("#problems")).toContainText("base.game, line 1");
  await table.click("a3", "b5");
  await expect(table.moves).toHaveCount(1);
});

test("a newer file is never overwritten", async ({ table, page }) => {
  await openWorkshop(table);
  await table.edit(WIDER);
  table.write("hunt.game", `${HUNT}# theirs\n`);
  await expect(page.locator("#conflict")).toBeVisible();
  await table.editor.press("Control+s");
  await expect(page.locator("#notice")).toContainText("has changed since");
  await page.getByLabel("Name of a new file").fill("mine");
  await table.button("Save as a new file").click();
  await expect(page.locator("#file-state")).toHaveText("mine.game");
  expect([table.read("hunt.game"), table.read("mine.game")]).toEqual([`${HUNT}# theirs\n`, WIDER]);
});

test("typing just as another editor's change arrives is a conflict, which loses neither text", async ({ table, page }) => {
  await openWorkshop(table);
  const [mine, theirs] = [`${HUNT}#`, `${HUNT}# theirs\n`];
  const check = await table.delay("check");
  table.write("hunt.game", theirs);
  await check.asked;
  await table.editor.press("Control+End");
  await table.editor.press("#");
  check.release();
  await table.editor.press("Control+s");
  await expect(table.notice).toContainText("has changed since");
  expect(table.read("hunt.game")).toBe(theirs);
  await expect(page.locator("#disk-text")).toContainText("# theirs");
  await table.ruleText.toBe(mine);

  await table.button("Save mine over it").click();
  await expect(page.locator("#file-state")).toHaveText("hunt.game");
  expect(table.read("hunt.game")).toBe(mine);
  await (await table.earlier("texts")).getByText("# theirs").click();
  await table.ruleText.toBe(theirs);
});

test("typing and saving again while a save is on its way is no conflict", async ({ table, page }) => {
  await openWorkshop(table);
  const save = await table.delay("save");
  for (const text of [WIDER, `${WIDER}# more`]) {
    await table.edit(text);
    await table.editor.press("Control+s");
  }
  save.release();
  await expect(page.locator("#file-state")).toHaveText("hunt.game");
  expect(table.read("hunt.game")).toBe(`${WIDER}# more`);
  await expect(table.notice).toBeEmpty();
  await expect(await table.earlier("texts")).toHaveText(["board 10x10"]);
});

test("a position is set up by hand, and its scenario passes", async ({ table, page }) => {
  await openWorkshop(table);
  const reaches = (position) => expect(page.getByLabel("Position as text")).toHaveValue(position);
  await table.tab("Position");
  await table.button("Set up a position").click();
  await page.locator("#palette").getByTitle("The Pygmies' Shaman").click();
  await table.click("e5");
  await reaches("10/10/P5ee2/P5ee2/10/P3S5/10/P9/10/S1P1P1PP2 w");
  await table.drag("h8", "j10");
  await reaches("8ee/8ee/P9/P9/10/P3S5/10/P9/10/S1P1P1PP2 w");
  await table.button("Remove").click();
  await table.click("a1");
  await page.getByLabel("To move").selectOption("Elephant");
  await reaches("8ee/8ee/P9/P9/10/P3S5/10/P9/10/2P1P1PP2 b");
  await table.button("Play from here").click();
  await table.button("Copy as a scenario").click();
  await expect(page.locator("#copied")).toContainText('only = "i9g9 i9i7"');
  table.write("hunt.test.toml", await page.locator("#copied").textContent());
  expect(JSON.parse(gambol(["test", "hunt.game", "--accept", "--json"], table.folder))).toMatchObject([{ ok: true, scenarios: 1 }]);
});

test("solving and analysing give their results", async ({ table, page }) => {
  await table.open("hare-and-hounds");
  await table.tab("Study");
  await table.button("Solve").click();
  await expect(page.locator("#findings h2")).toHaveText("A win for Hounds in 23 turns.");
  await table.button("Put the line in the move list").click();
  await expect(page.locator("#moves li")).toHaveCount(23);
  await page.getByLabel("at strengths").fill("0, 50");
  await table.button("Analyze").click();
  await expect(page.locator("#findings h2")).toHaveText("100 games.");
  await expect(page.locator("#findings table").first()).toContainText("Won by Hare");
});

test("a study is marked once the rules, an option or the position is not the one studied", async ({ table, page }) => {
  const [rules, outdated] = ['extends "tic-tac-toe"\noption spare = 1\n', page.locator("#outdated")];
  const isMarked = async (words) => {
    await table.tab("Study");
    await (words ? expect(outdated).toContainText(words) : expect(outdated).toBeHidden());
    await expect(table.button("Put the line in the move list")).toHaveCount(words ? 0 : 1);
  };
  table.write("mine.game", rules);
  await table.open("mine.game");
  await table.tab("Study");
  await table.button("Solve").click();
  await isMarked(null);
  await table.click("b2");
  await isMarked("another position");
  await table.tab("Play");
  await table.button("Undo").click();
  await isMarked(null);
  table.write("mine.game", `${rules}board 4x3`);
  await isMarked("the rules or their options have changed");
  await page.reload();
  await isMarked("the rules or their options have changed");
  table.write("mine.game", rules);
  await isMarked(null);
  await table.tab("Play");
  await table.setOption("spare", "2");
  await isMarked("the rules or their options have changed");
});

test("a study that ends after the rules have changed is marked, and the computer's last verdict goes", { tag: "@server" }, async ({ table, page }) => {
  table.write("mine.game", 'extends "tic-tac-toe"');
  await table.open("mine.game", { computer: [0] });
  await expect(page.locator("#advice")).toContainText("The computer thinks");
  const poll = await table.delay("poll-job");
  await table.tab("Study");
  await table.button("Solve").click();
  await poll.asked;
  table.write("mine.game", 'extends "tic-tac-toe"\nboard 4x3');
  await expect(table.square("d1")).toBeVisible();
  poll.release();
  await expect(page.locator("#findings h2")).toBeVisible();
  await expect(page.locator("#outdated")).toContainText("This study is old");
  await expect(page.locator("#advice")).toBeEmpty();
});

test("an analysis names the options and the position that it was made with", async ({ table, page }) => {
  await table.open("elephant-hunt", { moves: ["a3b5"] });
  await table.setOption("survivors", "6");
  await table.tab("Study");
  await table.typeNumber(page.locator("#games"), "2");
  await page.getByLabel("at strengths").fill("0");
  await table.button("Analyze").click();
  const named = `Elephant Hunt survivors=6 was played from the position ${await page.locator("#board").getAttribute("data-position")}`;
  await expect(page.locator("#findings")).toContainText(named);
  expect(table.read(await table.download("Download the report, with heat maps"))).toContain(named);
});

test("text that could not be opened again is not saved", async ({ table }) => {
  await openWorkshop(table);
  await table.edit(`{\\rtf1 ${HUNT}}`);
  await table.editor.press("Control+s");
  await expect(table.notice).toContainText("not saved, as it would not open");
  expect(table.read("hunt.game")).toBe(HUNT);
});

test("a long study shows progress, blocks no play, and stops; on a server it outlasts a reload", async ({ table, page }) => {
  await table.open("chess");
  await table.tab("Study");
  await table.button("Solve").click();
  await expect(page.locator("#stage")).toContainText(/: [1-9]/);
  await table.click("e2", "e4");
  if (table.host instanceof Server) await page.reload();
  await expect(table.piece("e4")).toBeVisible();
  await table.button("Stop").click();
  await expect(page.locator("#findings h2")).toHaveText("Stopped before the result was known.");
  await page.getByLabel("at strengths").fill("1000000");
  await table.button("Analyze").click();
  await table.button("Stop").click();
  await expect(page.locator("#findings h2")).toHaveText("Stopped early, after 0 games.");
});

test("text and art from a rule file stay inert, in the page and in its exports", async ({ table, page }) => {
  const markup = "</title></text><img src=x onerror=alert(1)><script>alert(1)</script>";
  table.write("art.svg", '<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)" viewBox="0 0 9 9"><script>alert(1)</script><circle r="9"/></svg>');
  table.write("odd.game", `game "${markup}"\nabout "${markup}"\nrule "${markup}"\nextends "fox-and-hounds"\nart Fox "art.svg"\nglyph Hound "<b>"\nturn of Fox { require yes else "${markup}"; move }`);
  const dialogs = [];
  page.on("dialog", (dialog) => (dialogs.push(dialog.message()), dialog.dismiss()));
  const strangers = () => page.locator('img[src="x"], script:not([src^="main"]), svg b').count();

  await page.goto(table.url);
  await expect(page.locator("#files b")).toHaveText(markup);
  await table.open("odd.game", { moves: ["F@e1"] });
  await expect(page.locator("#title")).toHaveText(markup);
  await expect(page.locator("#scenery image")).toHaveCount(1);
  expect(await strangers()).toBe(0);
  gambol(["show", "odd.game", "--svg", "odd.svg"], table.folder);
  gambol(["rules", "odd.game", "--html", "odd.html"], table.folder);
  for (const name of ["odd.svg", "odd.html"]) {
    await page.goto(pathToFileURL(`${table.folder}/${name}`).href);
    expect(await page.title()).toContain(markup);
    expect([await strangers(), await page.locator("parsererror").count()]).toEqual([0, 0]);
  }
  expect(dialogs).toEqual([]);
});

test("the page exports what the command line does", async ({ table }) => {
  await table.open("elephant-hunt", { moves: ["a3b5"] });
  await table.tab("Position");
  expect(table.read(await table.download("Download as SVG"))).toBe(gambol(["show", "elephant-hunt", "--moves", "a3b5", "--svg", "-"]));
  await table.tab("Rules");
  expect(table.read(await table.download("Download as HTML"))).toBe(gambol(["rules", "elephant-hunt", "--html", "-"]));
});

test("the rules are not blamed while the first board is on its way", { tag: "@chromium" }, async ({ table, page }) => {
  const view = await table.delay("view");
  await page.goto(`${table.url}#game=chess`);
  await view.asked;
  await expect(page.locator("#title")).toHaveText("Chess");
  await expect(table.status).toBeEmpty();
  view.release();
  await expect(table.status).toHaveText("White to move");
});
