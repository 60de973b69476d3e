// What only the static site has. No folder stands behind these: files come and go as a user's would.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { writeGiant } from "./bitmaps.js";
import { ROOT, SITE, Site } from "./hosts.js";
import { follow, linkText } from "./links.js";
import { Table, clickToTheEnd, expect, expectAccessible, test } from "./support.js";

const { unzipSync, zipSync } = createRequire(join(ROOT, "scripts/site-tools/"))("fflate");
const FROGS = 'game "Frogs"\nboard 4x4; players A, B; piece Frog { moves WD }; setup each { Frog on own a1 }\n';

test.use({ isMirrored: false });

async function openFiles(table, ...names) {
  await table.page.goto("about:blank");
  await table.page.goto(table.url);
  await expect(table.button("Open files")).toBeVisible();
  await table.page.locator("#chosen-files").setInputFiles(names.map((name) => join(table.folder, name)));
}

const drop = (page, files) =>
  page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(Object.assign(new Event("drop", { bubbles: true, cancelable: true }), { dataTransfer }));
  }, files);

const unzipped = (table, name) => Object.fromEntries(Object.entries(unzipSync(readFileSync(join(table.folder, name)))).map(([name, bytes]) => [name, Buffer.from(bytes)]));

/** Playwright is not told of a stock Firefox's downloads, so the file is taken from its link. Returns its address. */
async function downloadPage(table) {
  await expect(table.button("Share")).toBeVisible();
  await table.page.evaluate(() => {
    window.downloaded = new Promise((resolve) => {
      HTMLAnchorElement.prototype.click = async function () {
        resolve([this.download, await (await fetch(this.href)).text()]);
      };
    });
  });
  await table.button("Share").click();
  // The link's arrival moves the button.
  await table.page.locator("#link-state:not(:empty), #share-fault:not(:empty)").waitFor();
  await table.button("Download as a page").click();
  const [name, text] = await table.page.evaluate(() => window.downloaded);
  table.write(name, text);
  return pathToFileURL(join(table.folder, name)).href;
}

test.describe("the static site", { tag: "@site" }, () => {
  test("its engine is under 2 MiB as it is sent", () => {
    const sizes = readdirSync(SITE).filter((name) => name.startsWith("engine-")).map((name) => statSync(join(SITE, name)).size);
    expect(sizes).toHaveLength(1);
    expect(sizes[0]).toBeLessThan(2 << 20);
  });

  test("it works with no server, once it has been opened", async ({ table, page }) => {
    await page.goto(table.url);
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
    expect(table.host.requests.filter((path) => !table.url.endsWith(path.replace(/[^/]*$/, "")))).toEqual([]);
    await table.host.stop();
    await table.open("hex", { computer: [1] });
    await table.click("c3");
    await expect(table.moves).toHaveCount(2);
    await table.tab("Workshop");
    await expect(table.editor).toContainText("board");
    await page.locator(".home").click();
    await expect(page.locator("#featured img")).toHaveCount(2);
  });

  test("dropped files are kept, and replace others only when that is confirmed", async ({ table, page }) => {
    await page.goto(table.url);
    await expect(table.button("Open files")).toBeVisible();
    await drop(page, { "frogs.game": FROGS, "notes.pdf": "" });
    await expect(page.locator("#title")).toHaveText("Frogs");
    await expect(table.notice).toContainText("no use for notes.pdf");
    await table.click("a1", "a3");
    for (const [answer, title] of [["dismiss", "Frogs"], ["accept", "Toads"]]) {
      await Promise.all([page.waitForEvent("dialog").then((dialog) => dialog[answer]()), drop(page, { "frogs.game": FROGS.replace("Frogs", "Toads") })]);
      await expect(page.locator("#title")).toHaveText(title);
    }
    await expect(table.moves.first()).toHaveText("a1a3");

    await page.locator(".home").click();
    await expect(page.locator("#files b")).toHaveText(["Toads"]);
    await page.locator("#file-count").click();
    await expectAccessible(page, "the gallery");
    await Promise.all([page.waitForEvent("dialog").then((dialog) => dialog.accept()), table.button("Delete frogs.game").click()]);
    await expect(page.getByRole("heading", { level: 2 })).toHaveText(["Play a game, or invent one", "Built in"]);
  });

  test("a Zillions game comes in a zip file or a folder, and leaves with its art", async ({ table, page }) => {
    mkdirSync(join(table.folder, "big"));
    const files = writeGiant(join(table.folder, "big"));
    table.write("pack.zip", zipSync({ ...files, "../outside.game": Buffer.from(FROGS) }));
    await openFiles(table, "pack.zip");
    await expect(page.locator("#scenery image")).toHaveCount(3);
    await expect(page.locator("#file-state")).toHaveText("pack/giant.zrf");
    await table.tab("Workshop");
    const inPack = Object.fromEntries(Object.entries(files).map(([name, bytes]) => [`pack/${name}`, bytes]));
    expect(unzipped(table, await table.download("Download"))).toEqual(inPack);

    await page.locator(".home").click();
    await expect(page.locator("#files b")).toHaveCount(1);
    await page.locator("#file-count").click();
    for (const folder of ["pack/ (4 files)", "images/ (3 files)"]) await page.getByText(folder).click();
    await Promise.all([page.waitForEvent("dialog").then((dialog) => dialog.accept()), table.button("Delete pack/images/imp.bmp").click()]);
    await expect(page.getByText("images/ (2 files)")).toBeVisible();
    await page.screenshot({ path: "test-results/site-files.png" });
    await page.locator("#chosen-folder").setInputFiles(join(table.folder, "big"));
    await expect(page.locator("#file-state")).toHaveText("big/giant.zrf");
    await expect(page.locator("#scenery image")).toHaveCount(3);
    await page.goto(await downloadPage(table));
    await expect(page.locator("#scenery image")).toHaveCount(3);
  });

  test("a zip file that is damaged or too large opens nothing", async ({ table }) => {
    const zip = zipSync({ "frogs.game": Buffer.from(FROGS), "huge.txt": Buffer.alloc(65 << 20) });
    for (const [bytes, cause] of [[zip.slice(0, 99), "a.zip is damaged"], [zip, "over 5000 files or 64 MiB"]]) {
      table.write("a.zip", bytes);
      await openFiles(table, "a.zip");
      await expect(table.notice).toContainText(cause);
      await expect(table.page.locator("#file-list")).toBeHidden();
    }
  });

  test("with storage full, Save says so, and the text can still be downloaded", { tag: "@chromium" }, async ({ table, page, context }) => {
    table.write("frogs.game", FROGS);
    await openFiles(table, "frogs.game");
    await table.tab("Workshop");
    await page.evaluate(() => {
      IDBObjectStore.prototype.put = function () {
        this.transaction.abort();
      };
    });
    await table.edit(`${FROGS}# mine\n`);
    await table.button("Save").click();
    await expect(table.notice).toContainText("storage is full or turned off, so nothing was saved");
    await expect(page.locator("#file-state")).toHaveText("frogs.game · not saved");
    expect(table.read(await table.download("Download"))).toBe(`${FROGS}# mine\n`);
    const other = new Table(await context.newPage(), table.host, table.faults);
    await other.resume("frogs.game");
    await expect(other.page.locator("#title")).toHaveText("Frogs (edited)");
  });

  test("with storage turned off, that is told, and games still play", async ({ table, page }) => {
    await page.addInitScript(() => {
      const get = () => {
        throw new DOMException("Access is denied", "SecurityError");
      };
      for (const name of ["indexedDB", "localStorage", "sessionStorage"]) Object.defineProperty(window, name, { get });
    });
    await page.goto(table.url);
    await expect(page.locator("#no-files")).toBeVisible();
    await drop(page, { "frogs.game": FROGS });
    await expect(table.notice).toContainText("nothing was saved");
    await follow(table, linkText("a.game", { "a.game": FROGS }));
    await expect(table.piece("a1")).toBeVisible();
    await page.reload();
    await expect(table.piece("a1")).toBeVisible();
  });

  test("another tab has a file as soon as it is saved", { tag: "@chromium" }, async ({ table, page }) => {
    table.write("frogs.game", FROGS);
    await openFiles(table, "frogs.game");
    await expect(table.piece("a1")).toBeVisible();
    const other = await table.secondTab("frogs.game");
    await other.tab("Workshop");
    await other.edit(FROGS.replace("4x4", "6x4"));
    await other.button("Save").click();
    await expect(page.locator(".square")).toHaveCount(24);
  });

  test("a save does not replace one that another tab has made meanwhile", { tag: "@chromium" }, async ({ table, page }) => {
    table.write("frogs.game", FROGS);
    await openFiles(table, "frogs.game");
    await table.tab("Workshop");
    await table.edit(`${FROGS}# first\n`);
    await page.evaluate(() => {
      const { postMessage } = Worker.prototype;
      Worker.prototype.postMessage = function (message) {
        if (message.route === "save") window.release = () => postMessage.call(this, message);
        else postMessage.call(this, message);
      };
    });
    await table.button("Save").click();
    const other = await table.secondTab("frogs.game");
    await other.edit(`${FROGS}# second\n`);
    await other.button("Save").click();
    await expect(other.page.locator("#file-state")).toHaveText("frogs.game");
    await page.evaluate(() => window.release());
    await expect(page.locator("#disk-text")).toContainText("# second");
    await expect(table.notice).toContainText("has just been changed in another tab");
  });

  test("the board plays on during a study, which gives what it has when it is stopped", async ({ table, page }) => {
    await table.open("breakthrough");
    await table.tab("Study");
    await table.typeNumber(page.locator("#games"), "10000");
    await page.locator("#strengths").fill("200");
    await table.button("Analyze").click();
    await expect(page.locator("#stage")).toHaveText(/Playing: [1-9]/);
    await table.click("a2", "a3");
    await expect(table.piece("a3")).toBeVisible();
    await table.button("Stop").click();
    await expect(page.locator("#findings h2")).toHaveText(/Stopped early, after [1-9]/);
    await table.button("Solve").click();
    await expect(page.locator("#running")).toBeVisible();
    await page.reload();
    await expect(table.notice).toContainText("The study ended when its page was closed.");
  });

  test("dice fall differently on each visit", async ({ table }) => {
    const throws = new Set();
    for (let visit = 0; visit < 3; visit++) {
      await follow(table, linkText("a.game", { "a.game": "board 3x1; players A; piece Stone\ndie pips = 1 to 999\nturn { roll pips; place Stone }" }, { levels: [null] }));
      await table.button("Throw").click();
      throws.add(await table.moves.first().textContent());
    }
    expect(throws.size).toBeGreaterThan(1);
  });

  test("rules that keep the engine busy leave the page alive, and are stopped", { tag: "@chromium" }, async ({ table, page }) => {
    await page.clock.install();
    // The worker is made to spin, as it would in rules that outlast every limit of the engine's own.
    await page.addInitScript(() => {
      const spinning = URL.createObjectURL(new Blob(["onmessage = () => { for (;;); }"]));
      window.Worker = class extends Worker {
        constructor(script) {
          super(window.isSpinning === undefined ? ((window.isSpinning = true), spinning) : script);
        }
      };
    });
    await follow(table, linkText("chess"));
    await page.waitForFunction(() => window.isSpinning);
    await table.button("Dark").click();
    await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
    await page.clock.fastForward(30_000);
    await expect(table.notice).toContainText("busy for 30 seconds, so it was stopped");
    await expect(page.locator("#featured a")).toHaveCount(2);
  });

  test("a downloaded Elephant Hunt is played to its end from a file", async ({ table, page }) => {
    await table.open("elephant-hunt");
    const address = await downloadPage(table);
    await table.host.stop();
    await page.goto(address);
    await expect(page.getByRole("tab")).toHaveText(["Play", "Rules"]);
    await table.tab("Rules");
    await expect(page.locator("#sheet")).toContainText("Elephant");
    await table.tab("Play");
    await clickToTheEnd(table, "elephant-hunt", "Pygmies");
    await expect(table.status).toContainText("The Pygmies win: the Elephant has been captured");
    await page.reload();
    await expect(table.status).toContainText("The Pygmies win");
    await table.button("Start again").click();
    await page.getByLabel("Who plays Elephant").selectOption("Computer: medium");
    await table.settled();
    await table.click("a3", "b5");
    await expect(table.moves).toHaveCount(2);
    await expectAccessible(page, "the downloaded page");
  });

  test("a downloaded page plays in another site's iframe, even in a sandbox", { tag: "@chromium" }, async ({ table, page }) => {
    const title = "</title><!--game--> $& <script>alert(1)</script>";
    table.write("frogs.game", FROGS.replace("Frogs", () => title));
    await openFiles(table, "frogs.game");
    await downloadPage(table);
    table.write("index.html", '<iframe src="frogs.html" width="1100" height="700"></iframe><iframe src="frogs.html" width="1100" height="700" sandbox="allow-scripts"></iframe>');
    await table.host.stop();
    table.host = new Site(table.folder, false, table.folder);
    await table.host.start();
    await page.goto(table.url);
    for (const frame of [0, 1].map((place) => page.locator("iframe").nth(place).contentFrame())) {
      await expect(frame.locator("#title")).toHaveText(title);
      await frame.getByLabel("Who plays A").selectOption("Computer: easy");
      await frame.getByRole("button", { name: "Let the computer move" }).click();
      await expect(frame.locator("#moves .move").first()).toBeVisible();
    }
    expect(table.host.requests.filter((path) => !/(\/|frogs.html|favicon.ico)$/.test(path))).toEqual([]);
  });

  test("scripts/site takes the games that are named, with their bases and art, and nothing else", { tag: "@chromium" }, async ({ table, page }) => {
    test.setTimeout(900_000);
    for (const folder of ["work/variants", "work/zillions", "taken"]) mkdirSync(join(table.folder, folder), { recursive: true });
    writeGiant(join(table.folder, "work/zillions"));
    const files = { "work/base.game": FROGS, "work/private.game": FROGS, "work/variants/wide.game": 'game "Wide Frogs"\nextends "../base.game"\nboard 6x4', "bad.game": "board 8y8", "taken/index.html": "mine" };
    for (const [name, text] of Object.entries(files)) writeFileSync(join(table.folder, name), text);
    const site = (...words) => execFileSync(join(ROOT, "scripts/site"), words, { cwd: table.folder, stdio: "pipe" });
    expect(() => site("out", "bad.game")).toThrow(/bad.game, line 1/);
    expect(() => site("taken")).toThrow(/index.html is there already/);
    site("out", "work/private.game");
    site("out", "work/variants/wide.game", "work/zillions/giant.zrf", "chess");
    const zips = readdirSync(join(table.folder, "out")).filter((name) => name.endsWith(".zip"));
    expect(zips.flatMap((zip) => Object.keys(unzipped(table, `out/${zip}`))).sort()).toEqual(["base.game", "giant.zrf", "images/board.bmp", "images/giant.bmp", "images/imp.bmp", "variants/wide.game"]);
    table.host.site = join(table.folder, "out");
    await page.goto(table.url);
    await page.getByRole("link", { name: "Wide Frogs" }).click();
    await expect(page.locator(".square")).toHaveCount(24);
    await table.resume("giant.zrf");
    await expect(page.locator("#scenery image")).toHaveCount(3);
    await Promise.all([page.waitForEvent("dialog").then((dialog) => dialog.accept()), drop(page, { "base.game": `${FROGS}# mine` })]);
    await expect(page.locator("#file-state")).toHaveText("base.game");
    await page.locator(".home").click();
    await expect(page.locator("#hiding")).toContainText("your own base.game");
  });
});
