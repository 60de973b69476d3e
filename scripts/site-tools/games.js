// Finds the files of the games that a site is made with, by asking the engine.

/** @import {Files, FileSystem} from "../../src/web/site/engine.js" */
import { readFileSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join, parse, relative, sep } from "node:path";

/** @typedef {(files: FileSystem | Files, route: string, request: object) => any} Ask A refusal is thrown, as its message. */

/** @param {string} root @returns {FileSystem} */
function disk(root) {
  /** @template Result @param {(path: string) => Result} action @returns {(name: string) => Result | undefined} */
  const attempt = (action) => (name) => {
    try {
      return action(join(root, name));
    } catch {
      return undefined;
    }
  };
  const stat = attempt((path) => statSync(path));
  return {
    stat: (name) => [stat(name)].map((found) => (found?.isFile() ? [found.size, found.mtimeMs] : found?.isDirectory() ? [] : undefined))[0],
    read: attempt((path) => readFileSync(path)),
    list: (name) => attempt((path) => readdirSync(path))(name) ?? [],
    write() {
      throw new Error("the games are only read");
    },
  };
}

/** Each game's files, under as few of their folders as it needs. @param {Ask} ask @param {string[]} games */
export function gatherGames(ask, games) {
  /** @type {Files} */
  const site = new Map();
  for (const path of games) {
    const files = [...filesOf(ask, path)];
    /** @param {string} folder */
    const fits = (folder) => files.every(([name, { bytes }]) => Buffer.compare(site.get(folder + name)?.bytes ?? bytes, bytes) === 0);
    const folder = ["", `${parse(path).name}/`].find(fits);
    if (folder === undefined) throw new Error(`${path}: another game has different files of the same names`);
    for (const [name, file] of files) site.set(folder + name, file);
  }
  return site;
}

/** @param {Ask} ask @param {string} path @returns {Files} */
function filesOf(ask, path) {
  if (!/[./]/.test(path)) return ask(new Map(), "gather", { game: path }) && new Map();
  const whole = realpathSync(path);
  const { root } = parse(whole);
  const game = relative(root, whole).replaceAll(sep, "/");
  const { rules, problems } = ask(disk(root), "check", { game });
  for (const { severity, file, line, message } of problems) console.error(`${severity}: ${file ? `${join(root, file)}, line ${line}` : path}: ${message}`);
  if (!rules) throw new Error(`${path} has errors`);
  /** @type {[string, string][]} */
  const needed = Object.entries(ask(disk(root), "gather", { game }).files);
  const folders = game.split("/").slice(0, -1);
  for (let left = folders.length; left >= 0; left--) {
    const start = folders.slice(0, left).map((folder) => `${folder}/`).join("");
    if (!needed.every(([name]) => name.startsWith(start))) continue;
    const files = new Map(needed.map(([name, base64]) => [name.slice(start.length), { bytes: Buffer.from(base64, "base64"), version: 0 }]));
    const moved = ask(files, "check", { game: game.slice(start.length) });
    if (moved.rules && moved.problems.length === problems.length) return files;
  }
  throw new Error(`${path} names a file by its whole path; name it from the game's own folder`);
}
