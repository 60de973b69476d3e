/** @import {Problem, Stored} from "./replies.js" */
/** @import {Arrival} from "./types.js" */
/** @import {Session} from "./session.js" */
import { Latest, ask, isOvertaken, isShared, pause } from "./api.js";
import { notify } from "./notice.js";
import { visit } from "./route.js";

const WATCH_MILLISECONDS = 350;
const TYPING_MILLISECONDS = 200;

/** The rule text: on disk, in the editor, and as it last loaded. */
export class RuleFile {
  /** @type {Problem[]} */ problems = [];
  /** The text that has those problems. */
  checked = "";
  /** Why the file cannot be read now, if it cannot. @type {string | null} */
  trouble = null;
  #signature = "";
  /** Counts changes made here, so that news from before one is not taken for news after it. */
  #changes = 0;
  /** The stored text that the editor has, and so the one that typing starts from. News from the disk is ahead of it until checked. */
  #opened;
  /** The last version that was saved from here. */
  #written = "";
  #saving = Promise.resolve();
  #checking = new Latest();
  #lastCheck = Promise.resolve();
  #session;

  /** @param {Session} session @param {Stored} stored */
  constructor(session, stored) {
    this.#session = session;
    this.stored = this.#opened = stored;
  }

  get isBuiltIn() {
    return !this.#session.game.toLowerCase().endsWith(this.#session.ending);
  }

  /** Edits can be saved only as a new file. */
  get isReadOnly() {
    return this.isBuiltIn || isShared();
  }

  get text() {
    return (this.#session.kept.draft ?? this.#opened).text;
  }

  /** The file has changed on disk since the edits here began. */
  get isInConflict() {
    const { draft } = this.#session.kept;
    return draft !== null && draft.version !== this.stored.version && !this.isReadOnly;
  }

  /** The text in the editor, as a request names it. */
  get source() {
    const { draft, options } = this.#session.kept;
    return { game: this.#session.game, text: (draft ?? this.stored).text, options };
  }

  /** @param {string} text */
  async edit(text) {
    const { version } = this.#session.kept.draft ?? this.#opened;
    this.#revise({ text, version });
    const change = ++this.#changes;
    await pause(TYPING_MILLISECONDS);
    if (change === this.#changes) await this.check();
  }

  /** @param {Stored | null} draft */
  replaceDraft(draft) {
    this.#opened = this.stored;
    this.#session.keep({ draft: draft?.text === this.stored.text ? null : draft });
    this.#session.announce();
    return this.check();
  }

  /** @param {Stored} draft */
  #revise(draft) {
    this.#opened = this.stored;
    this.#session.keeper.revise({ draft: draft.text === this.stored.text ? null : draft });
    this.#session.announce();
  }

  /** Plays another game, under its own options. @param {Arrival} arrival */
  takeUp(arrival) {
    this.#session.receive(arrival);
    arrival.onKept?.();
    if (arrival.notices?.length) notify(arrival.notices.join("\n"));
    return this.check();
  }

  /** Why the rules do not load with these options; empty if they do. @param {Record<string, string>} options @param {AbortSignal} [signal] */
  async faultWith(options, signal) {
    const { rules, problems } = await ask("check", { ...this.source, options }, signal);
    const [{ message, hint } = { message: "", hint: null }] = problems;
    return rules ? "" : `That cannot be played: ${message}${hint ? `; ${hint}` : ""}.`;
  }

  /** @param {Record<string, string>} options @param {boolean} isNewGame */
  async setOptions(options, isNewGame) {
    if (isNewGame) return this.takeUp({ options, start: null, moves: [] });
    this.#session.keep({ options });
    await this.check();
  }

  /** Starts another of the file's games. @param {string} variant */
  async setVariant(variant) {
    const fault = await this.faultWith({ variant });
    if (fault) throw new Error(`${variant}: ${fault}`);
    await this.setOptions({ variant }, true);
  }

  /** Loads the text. If it has errors, the last rules that loaded stay in play. A check that is overtaken ends with the newer one. */
  check() {
    /** @type {Promise<void>} */
    const own = this.#load().catch((error) => (isOvertaken(error) && this.#lastCheck !== own ? this.#lastCheck : Promise.reject(error)));
    return (this.#lastCheck = own);
  }

  async #load() {
    const [session, signal] = [this.#session, this.#checking.next()];
    let source = this.source;
    let reply = await ask("check", source, signal);
    this.#signature = reply.signature;
    // An edit may have removed an option that was set.
    if (!reply.rules && Object.keys(source.options).length > 0) {
      const plain = await ask("check", { ...source, options: {} }, signal);
      if (plain.rules) {
        notify("The options that were set do not fit these rules, and have their usual values again.");
        [reply, source, this.#signature] = [plain, { ...source, options: {} }, plain.signature];
      }
    }
    [this.problems, this.checked] = [reply.problems, source.text];
    this.#opened = this.stored;
    const { good } = session.kept;
    if (reply.rules) session.keep({ options: source.options, good: { text: source.text, options: source.options } });
    const rules = reply.rules ?? session.rules ?? (good && (await ask("check", { game: session.game, ...good }, signal)).rules);
    const isNew = rules?.stamp !== session.rules?.stamp;
    if (isNew) Object.assign(session, { rules, advice: null });
    session.announce();
    // Not waited for, since the computer may go on to play a whole game.
    if (isNew || session.isStale) void session.change();
  }

  /** Each waits for the one before, whose new version it needs. */
  save() {
    const write = async () => {
      const [{ draft }, old] = [this.#session.kept, this.stored];
      if (!draft) return;
      const { version } = await ask("save", { game: this.#session.game, ...draft });
      if (old.version !== this.#written) this.#session.keeper.archive.add([old]);
      this.#changes++;
      this.#written = version;
      this.stored = { text: draft.text, version };
      this.#revise({ text: this.source.text, version });
      await this.check();
    };
    return (this.#saving = this.#saving.then(write, write));
  }

  /** Ends a conflict in favour of the edits. */
  saveOver() {
    this.#revise({ text: this.text, version: this.stored.version });
    return this.save();
  }

  /** Saves the text as a new file beside this one, or from a link among the user's own, and goes there with the play. @param {string} name */
  async saveAs(name) {
    const session = this.#session;
    const beside = session.game.replace(/[^/]*$/, () => (name.toLowerCase().endsWith(session.ending) ? name : name + session.ending));
    const { text } = this;
    const { game, version } = isShared() ? await ask("adopt", { name, text }) : { game: beside, ...(await ask("save", { game: beside, text })) };
    const { options, levels, setAside } = session.kept;
    const isSaved = this.text === text;
    const draft = isSaved ? null : { text: this.text, version };
    if (isSaved) this.#revise(this.stored);
    visit(game, { ...(setAside ?? session.line), options, levels, draft });
  }

  /** Follows changes that other programs make to the file, its base or its art. */
  async watch() {
    for (;;) {
      await pause(WATCH_MILLISECONDS);
      // A text that is refused is reported when it is checked.
      await this.#look().catch(() => {});
    }
  }

  async #look() {
    const change = this.#changes;
    const { stored, signature } = await ask("watch", this.source);
    if (change !== this.#changes) return;
    const trouble = "error" in stored ? stored.error : null;
    const isNew = trouble !== this.trouble || ("version" in stored && stored.version !== this.stored.version);
    if (trouble && trouble !== this.trouble) notify(trouble);
    this.trouble = trouble;
    if ("version" in stored) this.stored = stored;
    if (isNew && this.#session.kept.draft?.text === this.stored.text) this.#revise(this.stored);
    if (isNew || signature !== this.#signature) await this.check();
  }
}
