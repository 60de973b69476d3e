// Links, as docs/sharing.md describes them, written without the engine.

import { deflateSync } from "node:zlib";

const squeezed = (bytes) => deflateSync(bytes).toString("base64url");

export function linkText(game, files = {}, play = {}) {
  const contents = Object.values(files).map((file) => Buffer.from(file));
  const heading = JSON.stringify({ game, files: Object.keys(files).map((name, place) => [name, contents[place].length]) });
  const whole = { options: {}, start: null, moves: [], levels: [null, null], flipped: false, ...play };
  return `1.${squeezed(JSON.stringify(whole))}.${squeezed(Buffer.concat([Buffer.from(`${heading}\n`), ...contents]))}`;
}

/** Goes there from nowhere, as from a message. */
export async function follow(table, link) {
  await table.page.goto("about:blank");
  await table.page.goto(link.startsWith("http") ? link : `${table.url}#link=${link}`);
}

export async function share(table) {
  await table.button("Share").click();
  await table.page.locator("#link-state", { hasText: /link/ }).waitFor();
  const link = await table.page.locator("#link").inputValue();
  const notes = await table.page.locator("#link-notes").textContent();
  await table.page.locator("#unshare").click();
  return { link, notes };
}
