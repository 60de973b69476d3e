import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

const onPath = (...names) => (process.env.PATH ?? "").split(delimiter).flatMap((folder) => names.map((name) => join(folder, name))).find(existsSync);

const chromium = { launchOptions: { executablePath: process.env.CHROMIUM ?? onPath("chromium", "chromium-browser", "google-chrome") } };
// A stock Firefox is driven by WebDriver BiDi, which lacks some of Chromium's means of control.
const firefox = { browserName: "firefox", channel: "moz-firefox", launchOptions: { executablePath: process.env.FIREFOX ?? onPath("firefox-esr", "firefox") } };

export default defineConfig({
  timeout: 120_000,
  expect: { timeout: 15_000 },
  fullyParallel: true,
  workers: 2,
  reporter: "list",
  use: { viewport: { width: 1280, height: 800 } },
  projects: [
    { name: "chromium", grepInvert: /@site/, use: chromium },
    { name: "firefox", grepInvert: /@site|@chromium/, use: firefox },
    { name: "site-chromium", grepInvert: /@server/, use: chromium },
    // The page is the same, so here it is enough to try what the site adds. The mirror of a folder does not work in Firefox.
    { name: "site-firefox", testMatch: /hunts|sharing|site/, grepInvert: /@server|@chromium|@folder/, use: { ...firefox, isMirrored: false } },
  ],
});
