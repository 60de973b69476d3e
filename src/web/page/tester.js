/** @import {Exhibit, FailedScenario, Tested} from "./replies.js" */
/** @import {RuleFile} from "./rule-file.js" */
/** @import {Session} from "./session.js" */
import { Latest, ask, reasonOf } from "./api.js";

/** What the rule file's tests have found, and the ways to change those. It touches no part of the page. */
export class Tester {
  /** @type {Tested | null} */ tested = null;
  /** Why the tests could not be run. */
  failure = "";
  isRunning = false;
  /** The finding that is shown in place of the game. @type {{title: string, exhibit: Exhibit} | null} */
  shown = null;
  /** @type {{text: string, stamp?: string} | null} */ #about = null;
  #running = new Latest();
  #session;
  #file;

  /** @param {Session} session @param {RuleFile} file */
  constructor(session, file) {
    this.#session = session;
    this.#file = file;
    session.listen(() => {
      if (this.isOutdated || session.kept.tab !== "workshop-tab") this.shown = null;
    });
  }

  get isOutdated() {
    return this.#about !== null && (this.#about.text !== this.#file.text || this.#about.stamp !== this.#session.rules?.stamp);
  }

  /** Each with its title. */
  get findings() {
    const { snapshot, scenarios } = this.tested ?? {};
    const changes = (snapshot?.changes ?? []).map((exhibit) => ({ title: "What has changed", exhibit }));
    return [...changes, ...(scenarios?.failures ?? []).flatMap(({ title, exhibit }) => (exhibit ? [{ title: `${title} fails`, exhibit }] : []))];
  }

  async run() {
    const [session, file, signal] = [this.#session, this.#file, this.#running.next()];
    this.isRunning = true;
    session.announce();
    try {
      // The text may have been typed only just now.
      await file.check();
      const about = { text: file.text, stamp: session.rules?.stamp };
      const reply = await ask("test", { source: file.source, flipped: session.kept.flipped }, signal).catch(reasonOf);
      [this.tested, this.failure] = typeof reply === "string" ? [null, reply] : [reply, ""];
      this.#about = about;
      this.shown = this.findings[0] ?? null;
    } finally {
      if (!signal.aborted) this.isRunning = false;
      session.announce();
    }
  }

  /** @param {Exhibit | null} exhibit */
  show(exhibit) {
    this.shown = this.findings.find((finding) => finding.exhibit === exhibit) ?? null;
    this.#session.announce();
  }

  /** Makes the position that is shown the game's own. The computer waits, so that it can be looked into. */
  playFromShown() {
    const play = this.shown?.exhibit.play;
    this.shown = null;
    return play && this.#file.takeUp({ ...play, isHeld: true });
  }

  // Whatever writes a test saves the rules first, so that the files on disk agree.

  async accept() {
    const { file, digest } = this.tested?.snapshot ?? {};
    await this.#file.save();
    await ask("accept", { source: this.#file.source, version: file?.version, digest });
    await this.run();
  }

  /** @param {FailedScenario} scenario */
  async mend({ place }) {
    const [{ source }, version] = [this.#file, this.tested?.scenarios?.file.version];
    await this.#file.save();
    await ask("mendScenario", { source, version, place });
    await this.run();
  }

  /** Returns the name of the file. @param {Session["table"]} table @param {string} name */
  async addScenario(table, name) {
    await this.#file.save();
    const { file } = await ask("addScenario", { table, name });
    if (this.tested) void this.run();
    return file;
  }
}
