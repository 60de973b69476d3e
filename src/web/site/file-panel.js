// The user's own files: opening, dropping, listing, downloading and deleting them.

/** @import {RuleFile} from "../page/rule-file.js" */
/** @import {Session} from "../page/session.js" */
/** @import {StoredLibrary} from "./library.js" */
import { zipSync } from "fflate";
import { ask, isShared } from "../page/api.js";
import { fromBase64 } from "../page/base64.js";
import { button, counted, download, find, make, part, refill, say, wire } from "../page/dom.js";
import { notify } from "../page/notice.js";
import { visit } from "../page/route.js";
import { Intake } from "./intake.js";

const MOST_NAMED = 4;

/** @param {string[]} names */
const listed = (names) => names.slice(0, MOST_NAMED).join(", ") + (names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "");

/** One file as it is, or several as a zip file. @param {string} stem @param {[string, Uint8Array][]} files */
function downloadAll(stem, files) {
  if (files.length === 1) download(files[0][0].replace(/.*\//, ""), files[0][1]);
  else download(`${stem}.zip`, zipSync(Object.fromEntries(files)));
}

/** Stores what was taken in, and opens it if it is one game. @param {StoredLibrary} library @param {Intake} intake */
async function keep(library, { files, skipped }) {
  if (files.size === 0) throw new Error(`${skipped.length > 0 ? `${listed(skipped)} cannot be opened here.` : "There was no file in that."} Open .game and .zrf files, with their art and tests; a saved game opens with Load game, beside the board.`);
  await library.ready;
  const seen = library.files;
  /** @param {Uint8Array} one @param {Uint8Array} other */
  const differ = (one, other) => one.length !== other.length || one.some((byte, place) => byte !== other[place]);
  const replaced = [...files].filter(([name, bytes]) => differ(seen.get(name)?.bytes ?? bytes, bytes)).map(([name]) => name);
  if (replaced.length > 0 && !confirm(`This site has other files called ${listed(replaced)}. Replace them? For your own files, that cannot be taken back.`)) return;
  await library.write(files, seen);
  const games = isShared() ? [] : (await ask("files", {})).games.filter(({ game }) => files.has(game));
  const notices = skipped.length > 0 ? [`Gambol has no use for ${listed(skipped)}.`] : [];
  const isOpen = new URLSearchParams(location.hash.slice(1)).get("game") === games[0]?.game;
  if (games.length === 1 && !isOpen) visit(games[0].game, { notices });
  else notify([`This browser now keeps ${listed([...files.keys()])}.`, ...notices].join(" "));
}

/** Anywhere on the page. @param {StoredLibrary} library */
export function acceptDrops(library) {
  /** @param {DragEvent} event */
  const hasFiles = (event) => event.dataTransfer?.types.includes("Files") ?? false;
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  // It is caught on its way down, or the editor would paste the file into the open one.
  addEventListener("drop", async (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    event.stopPropagation();
    // They can be had only during the event.
    const items = [...(event.dataTransfer?.items ?? [])].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
    const intake = new Intake();
    for (const { entry, file } of items) await (entry?.isDirectory ? intake.addEntry(entry) : file && intake.add(file));
    await keep(library, intake);
  }, true);
}

/** In the gallery. @param {StoredLibrary} library */
export function showFileList(library) {
  for (const kind of ["files", "folder"]) {
    const input = find(`chosen-${kind}`, HTMLInputElement);
    wire(`open-${kind}`, () => input.click());
    input.onchange = async () => {
      const [chosen, intake] = [[...(input.files ?? [])], new Intake()];
      input.value = "";
      for (const file of chosen) await intake.add(file);
      await keep(library, intake);
    };
  }
  /** @param {string[]} names @returns {[string, Uint8Array][]} */
  const contents = (names) => [...library.own].filter(([name]) => names.includes(name)).map(([name, { bytes }]) => [name, bytes]);
  wire("download-files", () => downloadAll("gambol-files", contents([...library.own.keys()])));

  /** @param {string} folder With its slash. @returns {HTMLElement[]} */
  function rows(folder) {
    const inside = [...library.own.keys()].filter((name) => name.startsWith(folder));
    return [...new Set(inside.map((name) => name.slice(folder.length).replace(/\/.*/s, "/")))].map((entry) => {
      const [path, isFolder] = [folder + entry, entry.endsWith("/")];
      const names = isFolder ? inside.filter((name) => name.startsWith(path)) : [path];
      const remove = () => confirm(`Delete ${path} from this browser? That cannot be taken back.`) && library.write(new Map(names.map((name) => [name, null])));
      const [save, forget] = [button("Download", () => downloadAll(entry.slice(0, -1), contents(names))), button("Delete", remove)];
      [save.ariaLabel, forget.ariaLabel] = [`Download ${path}`, `Delete ${path}`];
      return make("li", { className: "row" }, isFolder ? drawer(path, `${entry} (${counted(names.length, "file")})`) : make("span", {}, entry), save, forget);
    });
  }
  /** @type {Set<string>} */
  const opened = new Set();
  /** It is filled only when it is opened. @param {string} folder @param {string} label */
  function drawer(folder, label) {
    const list = make("ul", { className: "entries" });
    const details = make("details", { open: opened.has(folder) }, make("summary", {}, label), list);
    details.ontoggle = () => (details.open ? (opened.add(folder), refill(list, rows(folder))) : opened.delete(folder));
    return details;
  }
  function draw() {
    refill(part("kept-files"), rows(""));
    say("file-count", `Files that this browser keeps (${library.own.size})`);
    part("file-list").hidden = library.own.size === 0;
    const hiding = [...library.own.keys()].filter((name) => library.given.has(name));
    Object.assign(part("hiding"), { hidden: hiding.length === 0, textContent: `You have your own ${listed(hiding)}, in place of the site's. To see the site's, delete yours from the files that this browser keeps.` });
    part("no-files").hidden = !library.isBlocked;
  }
  library.listen(draw);
  draw();
  // Whoever comes to an inventor's site has come for those games.
  if (library.given.size > 0) part("first").before(part("own"));
  say("own-heading", library.given.size > 0 ? "Games on this site" : "Your games");
}

/** The text in the editor, with its base, its art and its tests. @param {StoredLibrary} library @param {Session} session @param {RuleFile} file */
export function showDownload(library, session, file) {
  wire("download-rules", async () => {
    const { source } = file;
    const own = file.isBuiltIn ? `${session.game}.game` : session.game;
    /** @type {Map<string, Uint8Array>} */
    const files = new Map([[own, new TextEncoder().encode(file.text)]]);
    // What text with errors needs is not known, and it is kept all the same.
    const gather = (/** @type {string | undefined} */ text) => ask("gather", { ...source, text }).then(({ files }) => Object.entries(files));
    const needed = await gather(source.text).catch(() => gather(session.kept.good?.text)).catch(() => []);
    for (const [name, base64] of needed) if (!files.has(name)) files.set(name, fromBase64(base64));
    const start = own.replace(/\.game$/i, "");
    const isTest = (/** @type {string} */ name) => name.startsWith(start) && (session.ending === ".zrf" ? /^(\.[^./]+)?\.(snap|test\.toml)$/i : /^\.(snap|test\.toml)$/i).test(name.slice(start.length));
    for (const [name, { bytes }] of file.isReadOnly ? [] : library.own) if (isTest(name)) files.set(name, bytes);
    downloadAll(session.stem, [...files]);
  });
}
