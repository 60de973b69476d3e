// Bundles the page's scripts and style sheets.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const MODULES = fileURLToPath(new URL("node_modules", import.meta.url));
export const PAGE = join(ROOT, "src/web/page");

/**
 * @param {string} entry A file in src/web/site.
 * @param {Record<string, string>} written The text of each module that only the build can write, by its name.
 * @param {import("esbuild").BuildOptions} [options]
 */
export async function bundle(entry, written, options = {}) {
  /** @type {import("esbuild").Plugin} */
  const plugin = {
    name: "written",
    setup(bundler) {
      bundler.onResolve({ filter: /^\.\/[\w-]+\.js$/ }, ({ path }) => (path.slice(2) in written ? { path: path.slice(2), namespace: "written" } : undefined));
      bundler.onLoad({ filter: /./, namespace: "written" }, ({ path }) => ({ contents: written[path] }));
    },
  };
  const usual = { absWorkingDir: join(ROOT, "src/web/site"), entryPoints: [entry], outdir: ".", bundle: true, minify: true, target: "es2022", nodePaths: [MODULES], plugins: [plugin] };
  const { outputFiles } = await build({ ...usual, format: "iife", ...options, write: false });
  return outputFiles.map(({ path, text }) => ({ name: path.replace(/.*[/\\]/, ""), text }));
}

/** A module with one value. @param {unknown} value */
export const holding = (value) => `export default ${JSON.stringify(value)};`;

const INDEX = readFileSync(join(PAGE, "index.html"), "utf8");
const SHEET = / *<link rel="stylesheet" href="(.+?)">\n/g;

export function styles() {
  const path = (/** @type {string} */ name) => (name === "sheet.css" ? join(ROOT, "src/render/svg", name) : join(PAGE, name));
  return [...INDEX.replaceAll("\r", "").matchAll(SHEET)].map(([, name]) => readFileSync(path(name), "utf8")).join("\n");
}

/** index.html, under a security policy, with this in place of its style sheets and its script. @param {string} policy @param {string} head */
export function markup(policy, head) {
  const meta = `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; ${policy}">`;
  return INDEX.replaceAll("\r", "").replace(SHEET, "").replace(/<meta charset.*/, (charset) => `${charset}\n    ${meta}`).replace(/<script.*<\/script>/, () => head);
}
