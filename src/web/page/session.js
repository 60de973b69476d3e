/** @import {Advice, Piece, Played, Rules, Scenery, Step, View} from "./replies.js" */
/** @import {Arrival, Kept, Line, Point} from "./types.js" */
import { Latest, ask, isOvertaken, pause } from "./api.js";
import { Keeper } from "./keeper.js";
import { TOP_LEVEL } from "./levels.js";
import { otherLines } from "./lines.js";
import { linesIn } from "./notes.js";
import { browserStore } from "./storage.js";
import { areAlike } from "./work.js";

/** The computer waits this long after the board has come to rest, so that its move is seen apart from the one before. */
const LEAST_THOUGHT = 250;
/** The same for a throw that follows another, as in a deal. */
const LEAST_BETWEEN_THROWS = 100;

/** One game and its play. It touches no part of the page, and tells its listeners when it has changed. */
export class Session {
  /** @type {Rules | null} */ rules = null;
  /** @type {View | null} */ view = null;
  /** @type {Scenery | null} */ scenery = null;
  /** @type {Advice | null} */ advice = null;
  /** The view is behind what is kept, so nothing may be chosen from it. */
  isStale = true;
  isThinking = false;
  /** How the move list is written, in every game. */
  isAlgebraic = browserStore.recall("notation") === "algebraic";
  /** Why what is kept cannot be shown, if it cannot. */
  failure = "";
  /** Resolves once the view has been played out, which the next move waits for. */
  showing = Promise.resolve();
  /** @type {(() => void)[]} */ #listeners = [];
  #viewing = new Latest();
  #thinking = new Latest();

  /** @param {string} folder @param {string} game */
  constructor(folder, game) {
    this.folder = folder;
    this.game = game;
    this.keeper = new Keeper(`${folder}/${game}`);
    this.kept = this.keeper.kept;
  }

  /** @param {() => void} listener */
  listen(listener) {
    this.#listeners.push(listener);
  }

  announce() {
    for (const listener of this.#listeners) listener();
  }

  /** @param {Partial<Kept>} changes */
  keep(changes) {
    this.keeper.keep(changes);
  }

  /** The game and its play, as a request names them. */
  get table() {
    const { good, start, moves, cursor, begun } = this.kept;
    return { source: { game: this.game, ...good, stamp: this.rules?.stamp }, start, moves, cursor, begun, plays_on: this.notes !== null };
  }

  /** What a PGN file says of this game, if it came from one. */
  get notes() {
    const { notes } = this.kept;
    return notes && areAlike(notes, this.kept) ? notes : null;
  }

  get otherLines() {
    return otherLines(this.keeper.archive.entries, this.kept, linesIn(this.notes));
  }

  toggleNotation() {
    this.isAlgebraic = !this.isAlgebraic;
    browserStore.remember("notation", this.isAlgebraic ? "algebraic" : "gambol");
    return this.change();
  }

  /** @returns {Line} */
  get line() {
    const { start, moves, cursor } = this.kept;
    return { start, moves, cursor };
  }

  /** The game's name without its folder and ending. */
  get stem() {
    return this.game.replace(/^.*\/|\.(game|zrf)$/gi, "");
  }

  /** The ending of the game's file, which a copy of it keeps. */
  get ending() {
    return /\.zrf$/i.test(this.game) ? ".zrf" : ".game";
  }

  /** Null for a person, who has the first side unless it is given away. @param {number} player */
  level(player) {
    const chosen = this.kept.levels[player];
    return chosen === undefined ? (player === 0 ? null : this.kept.usualLevel) : chosen;
  }

  /** By player. */
  get levels() {
    return (this.scenery?.players ?? []).map((_, player) => this.level(player));
  }

  /** @param {string} square @returns {Point} */
  centre(square) {
    return this.scenery?.squares[square] ?? [0, 0];
  }

  /** Whether it is an edge or a vertex. @param {string} square */
  isThin(square) {
    return this.scenery?.tiles[square]?.is_thin ?? false;
  }

  /** @param {string} square */
  pieceAt(square) {
    return this.view?.picture.pieces.find((piece) => piece.squares.includes(square));
  }

  /** Whether it belongs to a player who is not to move. @param {Piece} piece */
  isOpposed({ figure }) {
    return this.scenery?.players.some(({ name }, player) => player !== this.view?.mover && name === this.scenery?.figures[figure].owner) ?? false;
  }

  /** @param {string} figure */
  nameOf(figure) {
    return this.scenery?.figures[figure]?.title ?? "";
  }

  /** @param {string} square */
  describe(square) {
    const [piece, zones] = [this.pieceAt(square), this.scenery?.zones.filter((zone) => zone.squares.includes(square)) ?? []];
    return [square, piece && this.nameOf(piece.figure), this.view?.contents[square], ...zones.map((zone) => zone.name)].filter(Boolean).join(", ");
  }

  /** The steps that a person may take now. */
  get steps() {
    const { view } = this;
    return view && !this.isStale && !this.kept.setAside && this.level(view.mover) === null ? view.steps : [];
  }

  /** What the player to move has just thrown. */
  get thrown() {
    const { history = [], cursor = 0, mover } = this.view ?? {};
    const played = history.slice(0, cursor);
    return played.slice(played.findLastIndex((last) => !last.is_throw || last.mover !== mover) + 1).map(({ text }) => text);
  }

  /** The computer or chance is to move but is not doing so, as when that would replace moves that were taken back. */
  get isPaused() {
    return this.#isComputersTurn && !this.isThinking && !this.isStale;
  }

  /** No move has been taken back. */
  get isAtEnd() {
    return this.view?.cursor === this.kept.moves.length;
  }

  get #isComputersTurn() {
    const { view } = this;
    return view !== null && !view.result && !this.kept.setAside && (view.is_chance || this.level(view.mover) !== null);
  }

  /** Changes what is kept, and shows it. @param {Partial<Kept>} changes */
  async change(changes = {}) {
    this.keep(changes);
    this.#thinking.next();
    this.isStale = true;
    this.isThinking = false;
    this.failure = "";
    if (this.advice?.hint) this.advice = null;
    if (!this.rules) return;
    this.announce();
    const { begun, flipped, setAside, isHeld } = this.kept;
    const branches = this.isAlgebraic ? [...this.otherLines].flatMap(([place, lines]) => lines.map((moves) => [place, moves[place]])) : [];
    const request = { table: this.table, flipped, scenery: this.scenery?.key, is_arranging: setAside !== null, is_algebraic: this.isAlgebraic, branches };
    const view = await ask("view", request, this.#viewing.next()).catch((error) => {
      if (!isOvertaken(error)) this.failure = error.message;
      this.announce();
      throw error;
    });
    this.keep({ begun: begun.slice(0, view.taken) });
    this.view = view;
    this.scenery = view.scenery ?? this.scenery;
    this.isStale = false;
    // A person makes a game's first throw, so that its start can be looked at, changed and studied.
    const isFirstThrow = view.is_chance && view.cursor === 0 && this.level(view.mover) === null;
    const isDue = this.#isComputersTurn && this.isAtEnd && !isFirstThrow && !isHeld;
    this.isThinking = isDue;
    this.announce();
    const [first, second] = view.steps;
    if (view.taken > 0 && first?.gesture === "choice" && !second) await this.take(first);
    else if (isDue && view.is_chance) await this.throw();
    else if (isDue) await this.#letComputerMove(this.level(view.mover) ?? TOP_LEVEL);
  }

  /** Keeps another game in place of this one. Nothing can be played until it has been shown. @param {Arrival} arrival */
  receive({ options, start, moves, cursor = moves.length, draft = this.kept.draft, notes = null, levels, computer, players = [], isHeld = false, flipped = this.kept.flipped }) {
    /** @param {string} name @param {number} player */
    const level = (name, player) => [player, computer?.includes(name) ? (levels?.[player] ?? this.level(player) ?? this.kept.usualLevel) : null];
    const seated = computer ? Object.fromEntries(players.map(level)) : (levels ?? this.kept.levels);
    this.keep({ options, start, moves, cursor, draft, notes, levels: seated, begun: [], setAside: null, isHeld, flipped });
    this.#thinking.next();
    this.#viewing.next();
    this.advice = null;
    this.isStale = true;
    this.announce();
  }

  /** @param {Line} line */
  follow(line) {
    this.advice = null;
    return this.change({ ...line, begun: [] });
  }

  /** Goes to another line of the same game. The one that is left is archived, unless the notes have it. @param {string[]} moves @param {number} cursor */
  switchLine(moves, cursor) {
    if (linesIn(this.notes).some((line) => this.kept.moves.every((move, place) => move === line[place]))) this.keeper.revise({ moves, cursor });
    else this.keeper.keep({ moves, cursor }, false);
    return this.goTo(cursor);
  }

  /** Nothing is played until a person says so, as a menu passes through other values on its way. @param {number} player @param {number | null} level */
  seat(player, level) {
    return this.change({ levels: { ...this.kept.levels, [player]: level }, isHeld: true, begun: level !== null && player === this.view?.mover ? [] : this.kept.begun });
  }

  /** Each player takes the next side, and the board is turned if that brings a person to its other end. */
  swapSides() {
    const before = this.levels;
    const after = before.map((_, player) => before.at(player - 1) ?? null);
    const isTurned = before.length === 2 && (before[0] === null) === (before[1] === null) ? !this.kept.flipped : before.length === 2 && after[0] !== null;
    return this.change({ levels: { ...after }, flipped: isTurned, isHeld: this.kept.moves.length > 0, begun: [] });
  }

  /** @param {Step} step @returns {Promise<void>} */
  async take({ key, completes, then }) {
    await (completes === null ? this.change({ begun: [...this.kept.begun, key] }) : this.play([completes]));
    if (then.length > 0) await this.#walkOn(then);
  }

  /** Takes more steps, each once the one before has been seen. @param {string[]} keys */
  async #walkOn([key, ...then]) {
    const { view } = this;
    await this.showing;
    const next = this.steps.find((step) => step.key === key && step.then.length === 0);
    if (next && this.view === view) await this.take({ ...next, then });
  }

  /**
   * Plays on from the position shown, in place of any moves that were taken back.
   * @param {string[]} more
   * @param {number} shown How many of them to show as played.
   */
  async play(more, shown = more.length) {
    const played = this.kept.moves.slice(0, this.view?.cursor);
    const most = this.view?.most_moves ?? Infinity;
    if (played.length + more.length > most) throw new Error(`The page holds at most ${most} moves. Save the game, and go on in a terminal with \`gambol play --resume FILE\`.`);
    await this.change({ moves: [...played, ...more], cursor: played.length + shown, begun: [], isHeld: false });
  }

  /** @param {number} cursor */
  goTo(cursor) {
    return this.follow({ ...this.line, cursor });
  }

  /** One move back or on. A turn that has been begun is taken back first. @param {1 | -1} direction */
  async stepBy(direction) {
    const { cursor, begun, setAside } = this.kept;
    const length = this.view?.history.length ?? 0;
    const place = Math.min(cursor, length) + (begun.length > 0 && direction < 0 ? 0 : direction);
    if (!setAside && place >= 0 && place <= length) await this.goTo(place);
  }

  /** The nearest place in this direction where a person is to move. @param {1 | -1} direction */
  stop(direction) {
    const { history = [], cursor = 0 } = this.view ?? {};
    const isWatched = history.every(({ mover }) => this.level(mover) !== null);
    /** @param {Played} next */
    const isPassed = (next) => next.is_throw || (!isWatched && this.level(next.mover) !== null);
    let place = cursor + direction;
    while (place > 0 && place < history.length && isPassed(history[place])) place += direction;
    return place >= 0 && place <= history.length ? place : null;
  }

  async hint() {
    this.advice = await this.#think(TOP_LEVEL, 0, true);
    this.announce();
  }

  /** Where chance is to move, the engine draws a throw by its probability, whatever the level. */
  async throw() {
    const { move } = await this.#think(0, this.thrown.length > 0 ? LEAST_BETWEEN_THROWS : LEAST_THOUGHT);
    await this.play([move]);
  }

  /** @param {number} level */
  async #letComputerMove(level) {
    const advice = await this.#think(level);
    this.advice = advice;
    await this.play([advice.move]);
  }

  /** @param {number} level @param {number} least In milliseconds. */
  async #think(level, least = LEAST_THOUGHT, isHint = false) {
    const signal = this.#thinking.next();
    this.isThinking = true;
    this.announce();
    try {
      const [advice] = await Promise.all([ask("think", { table: this.table, level, is_hint: isHint }, signal), this.showing.then(() => pause(least))]);
      signal.throwIfAborted();
      return advice;
    } finally {
      if (!signal.aborted) {
        this.isThinking = false;
        this.announce();
      }
    }
  }
}
