// The licences of all that a site and a downloaded page hold.

import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { MODULES, ROOT } from "./bundles.js";

/** @param {string[]} words */
const cargo = (...words) => execFileSync("cargo", [...words, "--locked", "--no-default-features", "--features", "wasm"], { cwd: ROOT, encoding: "utf8", maxBuffer: 1 << 26 });

/** Each text once, after the packages that have it. Of a choice of licences, MIT is taken. */
export function licences() {
  const target = "wasm32-unknown-unknown";
  const linked = new Set(cargo("tree", "--target", target, "--edges", "normal,no-proc-macro", "--prefix", "none").split("\n").map((line) => line.split(" ", 2).join(" ")));
  /** @type {{name: string, version: string, license: string, manifest_path: string}[]} */
  const crates = JSON.parse(cargo("metadata", "--format-version=1", "--filter-platform", target)).packages;
  const packages = crates.filter(({ name, version }) => linked.has(`${name} v${version}`)).map(({ name, license, manifest_path: path }) => ({ name, license, folder: dirname(path) }));
  /** @type {Map<string, string[]>} */
  const texts = new Map();
  for (const { name, license, folder } of [...packages, { name: "fflate", license: "MIT", folder: join(MODULES, "fflate") }]) {
    const all = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile() && /^licen[cs]e/i.test(entry.name)).map((entry) => entry.name);
    const chosen = all.some((file) => /mit/i.test(file)) ? all.filter((file) => !/apache/i.test(file)) : all;
    const text = chosen.map((file) => readFileSync(join(folder, file), "utf8").trim()).join("\n\n") || license;
    texts.set(text, [...(texts.get(text) ?? []), name]);
  }
  // It has no file of its own, but names the licences of its parts.
  texts.set(readFileSync(join(MODULES, "xz-decompress/dist/package/xz-decompress.js"), "utf8").split("*/")[0].replace(/^(\/\*!| \*) ?/gm, "").trim(), ["xz-decompress"]);
  return [...texts].map(([text, names]) => `${names.join(", ")}\n\n${text}\n`).join("\n====\n\n");
}
