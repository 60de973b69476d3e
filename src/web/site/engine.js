// Starts the WebAssembly, and lends it what ../worker.rs imports. It runs in a worker, and in scripts/site.

import { Engine, initSync } from "./bindings.js";

/**
 * @typedef {object} FileSystem A file is named by its path from the folder, whose own name is empty.
 * @property {(name: string) => number[] | undefined} stat A file's length and version, or an empty list for a folder.
 * @property {(name: string) => Uint8Array | undefined} read
 * @property {(folder: string) => string[]} list
 * @property {(name: string, bytes: Uint8Array) => void} write
 */
/** @typedef {Map<string, {bytes: Uint8Array, version: number}>} Files */

/**
 * All engines of one thread share the hooks that were given last.
 * @param {WebAssembly.Module} module
 * @param {string} root The path that the folder is to have.
 * @param {FileSystem} files
 * @param {{attend?: () => void, panicked?: (message: string) => void}} [hooks] `attend` is called often during a study.
 */
export function startEngine(module, root, { stat, read, list, write }, { attend = () => {}, panicked = console.error } = {}) {
  const gambolHost = {
    stat,
    read,
    list,
    // The bytes are the engine's own memory, which it will use again.
    write: (/** @type {string} */ name, /** @type {Uint8Array} */ bytes) => write(name, bytes.slice()),
    seed: () => crypto.getRandomValues(new BigUint64Array(1))[0],
    attend,
    panicked,
  };
  Object.assign(globalThis, { gambolHost });
  initSync({ module });
  return new Engine(root);
}

/** @param {() => Files} files @param {FileSystem["write"]} write @returns {FileSystem} */
export function inMemory(files, write) {
  /** @param {string} folder */
  function list(folder) {
    const start = folder && `${folder}/`;
    return [...new Set([...files().keys()].filter((name) => name.startsWith(start)).map((name) => name.slice(start.length).split("/")[0]))];
  }
  /** @param {string} name */
  function stat(name) {
    const file = files().get(name);
    if (file) return [file.bytes.length, file.version];
    return name === "" || list(name).length > 0 ? [] : undefined;
  }
  return { stat, list, read: (name) => files().get(name)?.bytes, write };
}
