// Links, which the server's page and the static site both make and open.

import { randomBytes } from "node:crypto";
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { follow, linkText, share } from "./links.js";
import { expect, expectAccessible, test } from "./support.js";

const BASE = "board 5x5; players Red, Blue\noption goal = 5\npiece Toad { moves WD }\nsetup each { Toad on own b1 d1 }\nRed wins when any own in rank goal\n";
const TOADS = 'game "Toads"\nextends "parts/base.game"\nart Toad "parts/toad.svg"\n';
const svg = (inside) => `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">${inside}</svg>`;

function writeToads(table, art = svg('<circle cx="4" cy="4" r="4" fill="green"/>')) {
  mkdirSync(join(table.folder, "parts"));
  Object.entries({ "toads.game": TOADS, "parts/base.game": BASE, "parts/toad.svg": art, "private.game": "# not for others" }).forEach((file) => table.write(...file));
}

const empty = (table) => readdirSync(table.folder).forEach((name) => rmSync(join(table.folder, name), { recursive: true }));

test("two people play an unknown game by sending links", { tag: "@folder" }, async ({ table, page }) => {
  writeToads(table);
  await table.open("toads.game");
  await table.setOption("goal", "4");
  await table.click("b1", "b3");
  const first = (await share(table)).link;
  empty(table);

  await follow(table, first);
  await expect(table.moves).toHaveText(["b1b3"]);
  await expect(page.locator("#title")).toHaveText("Toads");
  await expect(page.locator("#scenery image")).toHaveCount(1);
  await expect(page.locator("#near-seats b")).toHaveText("Blue");
  await expect(page.locator("#by-link")).toBeVisible();
  await expect(table.notice).toBeEmpty();
  await table.click("d5", "d3");
  await page.reload();
  await expect(table.moves).toHaveText(["b1b3", "d5d3"]);

  await follow(table, (await share(table)).link);
  await expect(page.locator("#near-seats b")).toHaveText("Red");
  await table.click("b3", "b4");
  await expect(table.status).toContainText("Red wins");
  await expect(page.locator("#by-link")).toBeHidden();

  await follow(table, first);
  await expect(table.moves).toHaveText(["b1b3"]);
  await expect(await table.earlier("games")).toHaveText([/^3 moves/]);
  expect(readdirSync(table.folder)).toEqual([]);
});

test("the start page leads back to a link's game, and a reply with other rules says so", async ({ table, page }) => {
  const link = (rules) => linkText("a.game", { "a.game": `game "Toads"\n${rules}` }, { moves: ["b1b2"] });
  await follow(table, link(BASE));
  await expect(table.moves).toHaveCount(1);
  await table.click("b5", "b4");
  await page.locator(".home").click();
  await table.button("Toads").click();
  await expect(table.moves).toHaveText(["b1b2", "b5b4"]);
  await expect(table.notice).toBeEmpty();
  await follow(table, link(BASE.replace("WD", "K")));
  await expect(table.notice).toContainText("not those of the last link");
  await page.locator(".home").click();
  await table.button("Forget Toads").first().click();
  await expect(table.button("Toads")).toHaveCount(1);
});

const NOISE = `# ${randomBytes(30_000).toString("base64")}`;
const REPLIES = {
  "edits a built-in game": [linkText("tic-tac-toe"), linkText("tic-tac-toe.game", { "tic-tac-toe.game": BASE })],
  "sets an option": [linkText("elephant-hunt"), linkText("elephant-hunt", {}, { options: { survivors: "6" } })],
  "is too long to list": [BASE, BASE.replace("WD", "K")].map((rules) => linkText("a.game", { "a.game": rules + NOISE })),
};

for (const [name, [first, reply]] of Object.entries(REPLIES)) {
  test(`other rules are told of in a reply that ${name}`, { tag: "@chromium" }, async ({ table, page }) => {
    await follow(table, first);
    await expect(page.locator("#by-link")).toBeVisible();
    await follow(table, reply);
    await expect(table.notice).toContainText("not those of the last link");
    await follow(table, reply);
    await expect(page.locator("#by-link")).toBeVisible();
    await expect(table.notice).toBeEmpty();
  });
}

test("a reply is compared with the link that was sent", { tag: "@chromium" }, async ({ table, page }) => {
  await table.open("tic-tac-toe");
  await share(table);
  await follow(table, linkText("tic-tac-toe.game", { "tic-tac-toe.game": BASE }));
  await expect(table.notice).toContainText("not those of the last link");
  await table.tab("Workshop");
  await table.edit(BASE.replace("WD", "K"));
  await follow(table, (await share(table)).link);
  await expect(page.locator("#by-link")).toBeVisible();
  await expect(table.notice).toBeEmpty();
});

test("the start page keeps only the last 30 links", { tag: "@chromium" }, async ({ table, page }) => {
  await page.goto(table.url);
  await page.evaluate(() => {
    for (let time = 1; time <= 30; time++) localStorage.setItem(`gambol/1/links/${time}`, JSON.stringify({ title: `Old ${time}`, link: "1", time }));
  });
  await follow(table, linkText("chess"));
  await expect(page.locator("#by-link")).toBeVisible();
  await page.locator(".home").click();
  await expect(page.locator("#recent-links li")).toHaveCount(30);
  await expect(page.locator("#recent-links li").last()).toContainText("Old 2");
});

test("a reload while a link is opening does not lose its move", { tag: "@chromium" }, async ({ table, page }) => {
  await follow(table, linkText("chess", {}, { moves: ["e2e4"] }));
  await expect(table.moves).toHaveCount(1);
  const opening = await table.delay("open-link");
  await follow(table, linkText("chess", {}, { moves: ["e2e4", "e7e5"] }));
  await opening.asked;
  await page.reload();
  opening.release();
  await expect(table.moves).toHaveCount(2);
});

test("Share copies the link, in a dialog that all can use", { tag: "@chromium" }, async ({ table, page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await table.open("chess", { moves: ["e2e4"] });
  await table.button("Share").click();
  await expect(page.locator("#link-state")).toHaveText("The link is copied.");
  const link = await page.evaluate(() => navigator.clipboard.readText());
  expect(link).toBe(await page.locator("#link").inputValue());
  expect(link.length).toBeLessThan(250);
  await expectAccessible(page, "the dialog");
});

test("a page on this machine makes links to a site, and remembers which", async ({ table, page }) => {
  await table.open("chess");
  await table.button("Share").click();
  // The link's arrival can take the focus.
  await expect(page.locator("#link-state")).toContainText("link");
  await page.getByLabel("The Gambol site").fill("example.org/games/#game=go");
  await page.reload();
  expect((await share(table)).link).toMatch(/^https:\/\/example.org\/games\/#link=1\.[\w-]+\.[\w-]+$/);
});

test("an address that is typed while the link is made keeps the focus", { tag: "@chromium" }, async ({ table, page }) => {
  await table.open("chess");
  const making = await table.delay("share");
  await table.button("Share").click();
  await making.asked;
  await page.getByLabel("The Gambol site").fill("example.org/games/#game=go");
  making.release();
  await expect(page.locator("#link")).toHaveValue(/^https:\/\/example.org/);
  await expect(page.getByLabel("The Gambol site")).toBeFocused();
});

test("unsaved edits to a built-in game go with its link, and so does the computer's seat", async ({ table, page }) => {
  await table.open("tic-tac-toe", { computer: [1] });
  await table.tab("Workshop");
  await table.edit('game "Wide"\nextends "tic-tac-toe"\nboard 5x3');
  await follow(table, (await share(table)).link);
  await expect(page.locator("#title")).toHaveText("Wide");
  await table.click("e1");
  await expect(table.moves).toHaveCount(2);
});

test("a link leaves the reader's files, play and text alone, and cannot read them", { tag: "@folder" }, async ({ table, page }) => {
  writeToads(table);
  await table.open("toads.game", { moves: ["d1d2"] });
  await table.tab("Workshop");
  await table.edit(`${TOADS}# mine`);
  await expect(page.locator("#file-state")).toContainText("not saved");
  const before = await table.shown();
  await table.open("chess", { moves: ["e2e4"] });

  await follow(table, linkText("toads.game", { "toads.game": BASE }, { moves: ["b1b2"] }));
  await expect(table.moves).toHaveText(["b1b2"]);
  await follow(table, linkText("chess", {}, { moves: ["d2d4"] }));
  await expect(table.moves).toHaveText(["d2d4"]);
  for (const base of ["parts/base.game", `../..${table.host.served}/parts/base.game`, `${table.host.served}/parts/base.game`]) {
    await follow(table, linkText("a.game", { "a.game": `extends "${base}"` }));
    await expect(page.locator("#problems")).toContainText("cannot extend");
  }
  await page.getByLabel("Name of a new file").fill("copy");
  await table.button("Save as a new file").click();
  await expect(table.notice).toContainText("cannot extend");

  await table.resume("chess");
  await expect(table.moves).toHaveText(["e2e4"]);
  await table.resume("toads.game");
  await expect.poll(() => table.shown()).toEqual(before);
  expect(table.read("toads.game")).toBe(TOADS);
});

test("a link's game is copied under a new name, with all that it needs", { tag: "@folder" }, async ({ table, page }) => {
  writeToads(table);
  await table.open("toads.game", { moves: ["b1b2"] });
  await follow(table, (await share(table)).link);
  await table.tab("Workshop");
  await expect(page.locator("#file-state")).toHaveText("toads.game · from a link");
  await table.edit(`${TOADS}# changed\n`);
  const saveAs = async (name) => (await page.getByLabel("Name of a new file").fill(name), table.button("Save as a new file").click());
  await saveAs("parts");
  await expect(table.notice).toContainText("parts is there already");
  await saveAs("theirs");
  await expect(page.locator("#file-state")).toHaveText("theirs/toads.game");
  await expect(table.piece("b2")).toBeVisible();
  expect(readdirSync(join(table.folder, "theirs"), { recursive: true }).sort()).toEqual(["parts", "parts/base.game", "parts/toad.svg", "toads.game"]);
  expect([table.read("theirs/toads.game"), table.read("toads.game")]).toEqual([`${TOADS}# changed\n`, TOADS]);
});

test("a link that is damaged, too large or from a later version says so", async ({ table, page }) => {
  const good = linkText("a.game", { "a.game": BASE }, { moves: ["b1b2"] });
  const cases = [
    ["", "damaged"],
    [good.slice(0, -9), "cut short"],
    [good.replace(/\.[^.]*$/, ""), "cut short"],
    [`${good.slice(0, -30)}AAAA${good.slice(-26)}`, "damaged"],
    [linkText("../a.game", { "../a.game": BASE }), "damaged"],
    [`2${good.slice(1)}`, "is in format 2"],
    [linkText("a.game", { "a.game": BASE, "b.txt": randomBytes(200_000) }), "too large"],
    [linkText("a.game", { "a.game": BASE, "b.txt": Buffer.alloc(9 << 20) }), "too large"],
    [linkText("chess", {}, { moves: Array(10_001).fill("e2e4") }), "too large"],
  ];
  for (const [text, cause] of cases) {
    await follow(table, text);
    await expect(table.notice, text.slice(0, 200)).toContainText(cause);
    await expect(page.locator("#featured a")).toHaveCount(2);
  }
  await follow(table, `${good.slice(0, 70)}%0D%0A${good.slice(70)}).?from=mail`);
  await expect(table.moves).toHaveText(["b1b2"]);
});

test("art that is too slow to draw or too large is left out, and the sender is told", { tag: "@folder" }, async ({ table, page }) => {
  writeToads(table, svg('<filter id="f"><feTurbulence numOctaves="999"/></filter><rect width="9" height="9" filter="url(#f)"/>'));
  await table.open("toads.game");
  expect((await share(table)).notes).toContain("parts/toad.svg (it has `filter`)");
  await follow(table, linkText("toads.game", Object.fromEntries(["toads.game", "parts/base.game", "parts/toad.svg"].map((name) => [name, table.read(name)]))));
  await expect(table.notice).toContainText("parts/toad.svg (it has `filter`)");
  await expect(table.piece("b1")).toBeVisible();
  await expect(page.locator("image")).toHaveCount(0);

  table.write("toads.game", TOADS.replace("toad.svg", "toad.png"));
  table.write("parts/toad.png", Buffer.concat([Buffer.from("\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\0\x09\0\0\0\x09IDAT", "latin1"), randomBytes(300_000), Buffer.from("IEND")]));
  await table.open("toads.game");
  const { link, notes } = await share(table);
  expect([notes, link.length < 1000]).toEqual(["There is no room for parts/toad.png.", true]);
  await follow(table, link);
  await expect(table.notice).toContainText("art did not come with it");
});

test("a stranger's text and art run no script and fetch nothing", async ({ table, page }) => {
  const markup = `</title></text><img src=${table.url}spy onerror=alert(1)><script>alert(1)</script>`;
  const rules = `game "${markup}"\nabout "${markup}"\nrule "${markup}"\n${BASE}art Toad "a.svg"\nturn { ask "${markup}"; move }`;
  const spied = [];
  page.on("dialog", (dialog) => (spied.push(dialog.message()), dialog.dismiss()));
  page.on("request", (request) => request.url().endsWith("/spy") && spied.push(request.url()));
  for (const art of [svg('<circle r="9" onload="alert(1)"/>'), svg(`<script>alert(1)</script><image href="${table.url}spy"/>`)]) {
    await follow(table, linkText("a.game", { "a.game": rules, "a.svg": art }, { moves: [markup], start: markup }));
    await expect(page.locator("#title")).toHaveText(markup);
    await table.tab("Rules");
    await expect(page.locator("#sheet")).toContainText(markup);
    await expect(page.locator("[onerror], [onload], body script")).toHaveCount(0);
  }
  expect(spied).toEqual([]);
});
