import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { PROGRAM, ROOT, Server, Site } from "./hosts.js";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

export const gambol = (words, cwd) => execFileSync(PROGRAM, words, { cwd, encoding: "utf8", stdio: "pipe" });
export const shipped = (name) => readFileSync(join(ROOT, "games", `${name}.game`), "utf8");

export async function middleOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

export async function expectAccessible(page, where) {
  await page.evaluate(AXE);
  const { violations, passes } = await page.evaluate(() => window.axe.run());
  expect(passes.length).toBeGreaterThan(10);
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes.slice(0, 3).map(({ html, any }) => html.slice(0, 120) + (any[0]?.message ?? ""))}`), where).toEqual([]);
}

/** One side searches and the other plays at random. Each move is clicked, until the game ends. */
export async function clickToTheEnd(table, game, searcher) {
  const played = [];
  for (let status; !(status = await table.status.textContent()).includes(" win"); ) {
    const search = status.startsWith(searcher) ? ["--nodes", "5000"] : ["--level", "random"];
    const { move } = JSON.parse(gambol(["best", game, "--moves", played.join(" "), ...search, "--json"]));
    await table.click(...move.match(/[a-j]\d+/g));
    played.push(move);
    await expect(table.moves).toHaveCount(played.length);
    expect(played.length).toBeLessThan(400);
  }
  await expect(table.moves).toHaveText(played);
}

/** A page, with a host of its own for an empty folder. */
export class Table {
  constructor(page, host, faults = []) {
    this.page = page;
    this.host = host;
    this.folder = host.folder;
    this.faults = faults;
    // Firefox also reports the failures that the page has dealt with, and the style that a screenshot adds.
    this.isFirefox = base.info().project.name.endsWith("firefox");
    const isNoise = ({ name, message }) => this.isFirefox && (/^(Abort)?Error$/.test(name) || message.includes("style-src-elem"));
    page.on("pageerror", (error) => isNoise(error) || faults.push(error.message));
    // Inline styles that no script of the page has set are those of axe-core, or of the browser's own editing.
    const isForeign = (message) => message.text().startsWith("Applying inline style") && !message.location().url.endsWith(".js");
    page.on("console", (message) => message.text().includes("Content Security Policy") && !isForeign(message) && faults.push(message.text()));
    page.on("request", (request) => /^http/.test(request.url()) && !request.url().startsWith(this.url) && faults.push(request.url()));
  }

  get url() {
    return this.host.url;
  }

  write(name, text) {
    writeFileSync(join(this.folder, name), text);
  }

  read(name) {
    return readFileSync(join(this.folder, name), "utf8");
  }

  /** Opens a game with a person on every side, unless the computer's sides are named. */
  async open(game, { start = null, moves = [], computer = [] } = {}) {
    const players = [0, 1, 2].map(String);
    const play = JSON.stringify({ options: {}, start, moves, players, computer: computer.map(String) });
    await this.page.goto("about:blank");
    await this.page.goto(`${this.url}#${new URLSearchParams({ game, play })}`);
    await expect(this.page.locator("#board[data-position]")).toBeVisible();
  }

  /** Opens what the browser has kept of a game. */
  async resume(game) {
    await this.page.goto("about:blank");
    await this.page.goto(`${this.url}#${new URLSearchParams({ game })}`);
    await expect(this.page.locator("#board[data-position]")).toBeVisible();
  }

  /** Opens a game in another tab, which takes the focus. */
  async secondTab(game) {
    const other = new Table(await this.page.context().newPage(), this.host, this.faults);
    await this.host.attach(other.page);
    await other.resume(game);
    // Playwright otherwise tells every page that it has the focus.
    for (const { page } of [this, other]) await (await page.context().newCDPSession(page)).send("Emulation.setFocusEmulationEnabled", { enabled: false });
    await other.takeFocusFrom(this);
    return other;
  }

  async takeFocusFrom(other) {
    await this.page.bringToFront();
    await expect.poll(() => Promise.all([this, other].map(({ page }) => page.evaluate(() => document.hasFocus())))).toEqual([true, false]);
  }

  square(name) {
    return this.page.locator(`.square[data-square="${name}"]`);
  }

  piece(anchor) {
    return this.page.locator(`#pieces [data-at="${anchor}"]`);
  }

  /** What to expect of the squares that have some mark, in order. */
  marked(selector) {
    return expect.poll(() => this.page.locator(selector).evaluateAll((marks) => marks.map((mark) => mark.dataset.square).sort()));
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  tab(name) {
    return this.page.getByRole("tab", { name }).click();
  }

  get moves() {
    return this.page.locator("#moves li:not(.undone) .move");
  }

  get status() {
    return this.page.locator("#status");
  }

  get notice() {
    return this.page.locator("#notice");
  }

  get editor() {
    return this.page.getByLabel("Rule text");
  }

  /** Puts this in place of all of the rule text, as pasting does. */
  async edit(text) {
    await this.editor.press("ControlOrMeta+a");
    await this.editor.evaluate((content, text) => {
      const paste = new Event("paste", { bubbles: true, cancelable: true });
      content.dispatchEvent(Object.assign(paste, { clipboardData: { getData: () => text } }));
    }, text);
  }

  /** The editor has elements only for the lines that are in sight. */
  async editorState() {
    return this.editor.evaluate(async (content) => {
      const { state } = (await import("./codemirror.js")).EditorView.findFromDOM(content);
      return { text: state.doc.toString(), selected: state.sliceDoc(state.selection.main.from, state.selection.main.to), line: state.doc.lineAt(state.selection.main.from).number };
    });
  }

  /** What to expect of the rule text. */
  get ruleText() {
    return expect.poll(async () => (await this.editorState()).text);
  }

  /** In Firefox, `fill` adds to what a field for numbers has. */
  async typeNumber(field, digits) {
    await field.press("ControlOrMeta+a");
    await field.pressSequentially(digits);
    await expect(field).toHaveValue(digits);
  }

  /** Changes an option, and keeps the moves. */
  async setOption(name, value) {
    await this.page.locator("#option-list").evaluate((list) => (list.open = true));
    await this.page.getByLabel(name).fill(value);
    const apply = this.button("Apply to this game");
    await ((await apply.isVisible()) ? apply : this.button("Start a game with these")).click();
    await expect(this.page.locator("#option-summary")).toContainText(`${name} ${value}`);
    await this.settled();
  }

  /** Opens the list of earlier "games" or "texts", and returns its entries. */
  async earlier(kind) {
    await this.tab(kind === "games" ? "Play" : "Workshop");
    const list = this.page.locator(`#earlier-${kind}`);
    if ((await list.getAttribute("open")) === null) await list.locator("summary").click();
    return list.locator(".gist");
  }

  /** All that the page shows of what it has kept. */
  async shown() {
    const isEdited = (await this.page.locator("#file-state").textContent()).includes("not saved");
    let text = null;
    if (isEdited) {
      const tab = await this.page.locator("#table").getAttribute("data-tab");
      await this.tab("Workshop");
      ({ text } = await this.editorState());
      await this.page.locator(`[aria-controls="${tab}"]`).click();
    }
    return this.page.evaluate((text) => {
      const all = (selector, read) => [...document.querySelectorAll(selector)].map(read);
      const one = (id) => document.getElementById(id);
      return {
        position: one("board").dataset.position,
        pieces: all("#pieces [data-at]", (piece) => piece.dataset.at).sort(),
        moves: all("#moves .move", (move) => move.textContent),
        undone: all("#moves .undone .move", (move) => move.textContent),
        nearSeat: document.querySelector("#near-seats b").textContent,
        players: all(".seat select", (menu) => menu.selectedOptions[0].text),
        options: all("#options input", (field) => field.value),
        text,
        isInConflict: !one("conflict").hidden,
        isArranging: !one("arranging").hidden,
        findings: all("#findings h2", (headline) => headline.textContent),
        tab: one("table").dataset.tab,
        theme: document.documentElement.dataset.theme,
      };
    }, text);
  }

  /** Holds back the requests for a route. Returns a promise of the first, and the function that lets them go. */
  delay(route) {
    return this.host.delay(this.page, route);
  }

  /** How often the page has asked for a route, since it was loaded. */
  asked(route) {
    return this.host.asked(this.page, route);
  }

  load(name) {
    return this.page.locator("#saved-game").setInputFiles(join(this.folder, name));
  }

  centre(name) {
    return middleOf(this.square(name));
  }

  /** Waits for the answer to any click before. */
  async settled() {
    await expect(this.page.locator("#board")).toHaveAttribute("aria-busy", "false");
  }

  async click(...squares) {
    for (const name of squares) {
      await this.page.mouse.click(...(await this.centre(name)));
      await this.settled();
    }
  }

  async drag(from, to, beforeDrop = () => {}) {
    await this.page.mouse.move(...(await this.centre(from)));
    await this.page.mouse.down();
    await this.page.mouse.move(...(await this.centre(to)), { steps: 4 });
    await beforeDrop();
    await this.page.mouse.up();
    await this.settled();
  }

  /** Clicks a button that downloads a file, which is put in the folder. Returns its name. */
  async download(button) {
    base.skip(this.isFirefox, "Playwright is not told of a stock Firefox's downloads");
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.button(button).click()]);
    await file.saveAs(join(this.folder, file.suggestedFilename()));
    return file.suggestedFilename();
  }
}

/** Every test also fails on an error in the page, or on a request for anything but the server's own files. */
export const test = base.extend({
  /** Whether the static site's files follow the folder. */
  isMirrored: [true, { option: true }],
  table: async ({ page, isMirrored }, use, { project }) => {
    const folder = mkdtempSync(join(tmpdir(), "gambol-"));
    const table = new Table(page, project.name.startsWith("site") ? new Site(folder, isMirrored) : new Server(folder));
    await table.host.start();
    await table.host.attach(page);
    await use(table);
    await page.close();
    await table.host.stop();
    rmSync(table.folder, { recursive: true });
    expect(table.faults).toEqual([]);
  },
});

export { expect };
