// What the page keeps, and passes between its parts. What the engine sends is in replies.d.ts.

/** @import {Findings, Notes, Piece, Play, Stored} from "./replies.js" */
/** @import {RuleFile} from "./rule-file.js" */
/** @import {Session} from "./session.js" */

/**
 * @typedef {object} Host Where the engine runs, and what the page can do only there.
 * @property {"server" | "site" | "page"} kind
 * @property {(route: string, body: string, signal?: AbortSignal) => Promise<unknown>} send It throws a refusal.
 * @property {(game: string, title: string) => Promise<string>} [pageOf] One HTML file, from the text of a link.
 * @property {(redraw: () => void) => void} [joinGallery]
 * @property {(session: Session, file: RuleFile) => void} [joinTable]
 */
/** @typedef {{link: string} | {page: string}} Shared The text that holds a game's files. */

/** @typedef {[number, number]} Point In the board's own units, where a cell is 100 wide. */

/** @typedef {{start: string | null, moves: string[], cursor: number}} Line */
/** @typedef {Notes & Pick<Play, "start" | "options"> & {heading: string | null}} KeptNotes They hold for games with that start and those options. */
/** @typedef {Stored | (Play & Pick<Kept, "cursor" | "levels"> & Partial<Pick<Kept, "notes">>)} Work Rule text, or a game. */

/**
 * @typedef {Play & Partial<Pick<Kept, "cursor" | "levels" | "draft" | "tab" | "notes" | "isHeld" | "flipped">> & {computer?: string[] | null, players?: string[], notices?: string[], isRepeat?: boolean, onKept?: () => void}} Arrival
 * A game to take up in place of the one that was kept; but if it `isRepeat`, only where none was.
 */
/** @typedef {{notices: string[]}} Greeting An arrival that leaves the game as it was kept. */

/**
 * @typedef {object} Kept All that a reload must not lose.
 * @property {Record<string, string>} options
 * @property {string | null} start
 * @property {string[]} moves
 * @property {number} cursor How many of the moves have been played.
 * @property {KeptNotes | null} notes What the PGN file that the game came from says of it.
 * @property {string[]} begun The steps taken of the present turn.
 * @property {Record<number, number | null>} levels By player; null is a person.
 * @property {number} usualLevel That of a computer whose level has not been chosen.
 * @property {boolean} isHeld A seat has been changed, and the computer waits to be told to move.
 * @property {boolean} flipped
 * @property {string} tab
 * @property {Stored | null} draft Unsaved rule text, and the version that it was edited from.
 * @property {{text: string, options: Record<string, string>} | null} good The last rules that loaded.
 * @property {Line | null} setAside The play before a position began to be set up.
 * @property {string | null} job
 * @property {{stamp?: string, play: string} | null} studied The rules and the moves that the job and its findings are about.
 * @property {Findings | null} findings
 */

/**
 * @typedef {object} Hand What the pointer and the keyboard act on the board through.
 * @property {(square: string) => Piece | undefined} grab The piece that a press here starts to drag.
 * @property {(piece: Piece) => void} lift A drag has begun.
 * @property {(from: string, to: string | null) => void} pull A drag has been tried from a square that has nothing to grab.
 * @property {(square: string, point: Point, precise: boolean) => void} tap
 * @property {(square: string | null, point: Point, shift: Point | null) => void} hover
 * @property {(piece: Piece, square: string | null, point: Point, shift: Point) => boolean} drop Whether it was taken.
 */

export {};
