// The editor's colours, completion, help, marks and layout.

import { readFileSync } from "node:fs";
import { expect, expectAccessible, gambol, middleOf, test } from "./support.js";

// The signs in the first line are counted differently by Rust and by the page.
const RELAY = `# Staffel für 象 🐘
board 5x5
players White, Black
zone ford = b3-d3
piece Courier { moves fmW fcF }
piece Scout { moves N }
setup White { Courier on rank 2; Scout on c1 }
setup Black mirrors White
each player wins when count(own in ford) >= 2
`;

async function openRelay(table, rules = RELAY) {
  table.write("relay.game", rules);
  await table.open("relay.game");
  await table.tab("Workshop");
  await expect(table.page.locator(".as-keyword").first()).toBeVisible();
}

const word = (table, text) => table.editor.getByText(text, { exact: true });

test("the editor is loaded only for the workshop", async ({ table, page }) => {
  const loaded = [];
  page.on("request", (request) => request.url().endsWith("codemirror.js") && loaded.push(request));
  table.write("relay.game", RELAY);
  await table.open("relay.game");
  await table.click("c2", "c3");
  expect(loaded).toHaveLength(0);
  await table.tab("Workshop");
  await table.ruleText.toBe(RELAY);
  expect(loaded).toHaveLength(1);
});

test("an editor that cannot be loaded says so, and the edits are there after a reload", async ({ table, page }) => {
  await openRelay(table);
  await table.edit(`${RELAY}# mine`);
  await page.route("**/codemirror.js", (request) => request.abort());
  await page.reload();
  await expect(page.locator("#no-editor")).toBeVisible();
  await page.unroute("**/codemirror.js");
  await page.reload();
  await table.ruleText.toBe(`${RELAY}# mine`);
});

test("words are coloured by what they mean, in each theme, and while a line is half typed", async ({ table, page }) => {
  await openRelay(table);
  await expect(page.locator(".as-betza")).toHaveText(["fmW fcF", "N"]);
  await expect(page.locator(".as-zone")).toHaveText(["ford", "ford"]);
  const colour = () => word(table, "Scout").first().evaluate((name) => getComputedStyle(name).color);
  const light = await colour();
  expect(light).not.toBe(await table.editor.evaluate((text) => getComputedStyle(text).color));
  await expectAccessible(page, "the light theme");
  await table.button("Dark").click();
  expect(await colour()).not.toBe(light);
  await expectAccessible(page, "the dark theme");
  await table.editor.press("Control+End");
  await page.keyboard.type("draw when no Scout and");
  await expect(page.locator(".as-piece")).toHaveText(["Courier", "Scout", "Courier", "Scout", "Scout"]);
});

test("a name is completed by Tab or by a click, and Enter alone starts a new line", async ({ table, page }) => {
  await openRelay(table);
  const options = page.locator(".cm-tooltip-autocomplete").getByRole("option");
  await table.editor.press("Control+End");
  await page.keyboard.type("draw when no Cou");
  await expect(options.first()).toHaveText("Courier");
  await expectAccessible(page, "completion");
  await page.keyboard.press("Tab");
  await page.keyboard.type(" in fo");
  await options.filter({ hasText: /^ford$/ }).click();
  await page.keyboard.type(" and no Scout");
  await expect(options.first()).toHaveText("Scout");
  await page.keyboard.press("Enter");
  await table.ruleText.toBe(`${RELAY}draw when no Courier in ford and no Scout\n`);
});

test("the pointer or the keyboard shows a word's meaning, a move's diagram and a zone's squares", async ({ table, page }) => {
  await openRelay(table);
  const help = page.locator(".cm-tooltip-hover .help");
  await word(table, "mirrors").hover();
  await expect(help).toContainText("flipped top to bottom");
  await word(table, "N").hover();
  await expect(help.locator(".picture")).toContainText(/(\*[^*]*){8}/);
  await expectAccessible(page, "help");
  await page.keyboard.press("Escape");
  await page.mouse.move(0, 0);
  await word(table, "ford").last().click();
  await page.mouse.move(0, 0);
  await expect(help).toBeHidden();
  await page.keyboard.press("F1");
  await expect(help).toContainText("b3");
  await page.keyboard.press("Escape");
  await expect(help).toBeHidden();
});

test("an error is marked in place, is mended by its fix, and that can be undone", async ({ table, page }) => {
  await openRelay(table);
  const slip = RELAY.replace("Scout on", "Scuot on");
  await table.edit(slip);
  await expect(page.locator(".cm-lintRange-error")).toHaveText("Scuot");
  await page.locator(".cm-lintRange-error").hover();
  await page.locator(".cm-diagnosticAction").click();
  await table.ruleText.toBe(RELAY);
  await expect(page.locator(".cm-lintRange")).toHaveCount(0);

  await page.keyboard.press("Control+z");
  await page.locator("#problems").getByRole("button", { name: "Line 7" }).click();
  expect(await table.editorState()).toMatchObject({ text: slip, selected: "Scuot" });
  await table.button("Write Scout").press("Enter");
  await table.ruleText.toBe(RELAY);
});

test("the line that is being typed stays in sight when an error takes room from the editor", async ({ table, page }) => {
  await openRelay(table, RELAY + "\n".repeat(40));
  await table.editor.press("Control+End");
  await page.keyboard.type("draw when no Cuorier");
  await expect(page.locator(".cm-lintRange-error")).toBeInViewport({ ratio: 0.9 });
  await expect(page.locator("#problems .error")).toBeVisible();
});

test("an error in a base is marked where the base is named", async ({ table, page }) => {
  table.write("base.game", RELAY);
  await openRelay(table, '# A variant\nextends "base.game"\n');
  table.write("base.game", RELAY.replace("Scout on", "Scuot on"));
  await expect(page.locator(".cm-lintRange-error").first()).toContainText(/extends|base/);
  await expect(page.locator("#problems")).toContainText("base.game, line 7");
});

test("Format does what the command does, keeps the cursor's place, and leaves a text with errors alone", async ({ table, page }) => {
  const messy = RELAY.replace("players White, Black", "players   White ,Black").replace("{ moves N }", "{moves N\n}");
  await openRelay(table, messy);
  await word(table, "mirrors").click();
  await table.button("Format").click();
  gambol(["fmt", "relay.game"], table.folder);
  const laidOut = table.read("relay.game");
  expect(laidOut).not.toBe(messy);
  await table.ruleText.toBe(laidOut);
  expect(laidOut.split("\n")[(await table.editorState()).line - 1]).toContain("mirrors");

  await table.edit(`${messy}bord`);
  await page.keyboard.press("Shift+Alt+F");
  await expect(table.notice).toContainText("line 11");
  await table.ruleText.toBe(`${messy}bord`);
});

test("Tab leaves the editor, and the board's keys do nothing in it", async ({ table, page }) => {
  await openRelay(table);
  await table.click("c2");
  await table.editor.press("Control+End");
  await page.keyboard.press("Escape");
  await expect(page.locator("#board .held")).toHaveCount(1);
  await page.keyboard.type("piece Wall {\nnever capturable");
  await page.keyboard.press("Control+End");
  await table.ruleText.toBe(`${RELAY}piece Wall {\n  never capturable\n}`);
  await page.keyboard.press("Tab");
  await expect(table.editor).not.toBeFocused();
  await page.keyboard.press("Shift+Tab");
  await expect(table.editor).toBeFocused();
});

test("a Zillions file has colours, and its errors in place", async ({ table, page }) => {
  const rules = `; Für 🐘\n${readFileSync(new URL("../../examples/zillions/draughts.zrf", import.meta.url), "utf8")}`;
  table.write("mine.zrf", rules);
  await table.open("mine.zrf");
  await table.tab("Workshop");
  await expect(page.locator(".as-comment").first()).toHaveText("; Für 🐘");
  await expect(table.button("Format")).toBeHidden();
  await table.edit(rules.replace("(step nw)", "(stepp nw)"));
  await page.locator("#problems .error button").first().click();
  await expect(page.locator(".cm-lintRange-error")).toHaveText("stepp");
});

test.describe(() => {
  test.use({ hasTouch: true, viewport: { width: 360, height: 740 } });

  test("on a phone, a word is explained and completed by touch, within the screen", { tag: "@chromium" }, async ({ table, page }) => {
    await openRelay(table);
    await word(table, "N").scrollIntoViewIfNeeded();
    await page.touchscreen.tap(...(await middleOf(word(table, "N"))));
    await table.button("Explain word").tap();
    await expect(page.locator(".help .picture")).toBeInViewport({ ratio: 0.99 });
    await table.editor.press("Control+End");
    await page.keyboard.type("draw when no Sc");
    await page.getByRole("option", { name: "Scout" }).tap();
    await table.ruleText.toBe(`${RELAY}draw when no Scout`);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
  });
});
