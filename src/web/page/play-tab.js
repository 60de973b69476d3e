/** @import {Advice} from "./replies.js" */
/** @import {Coach} from "./coach.js" */
/** @import {Review} from "./review.js" */
/** @import {Session} from "./session.js" */
/** @import {RuleFile} from "./rule-file.js" */
import { ask, isShared } from "./api.js";
import { toBase64 } from "./base64.js";
import { download, enable, find, say, wire } from "./dom.js";
import { chooseGame } from "./game-chooser.js";
import { notify } from "./notice.js";
import { visit } from "./route.js";

/** In Base64, this fits the largest request that the server takes. */
const LARGEST_SAVE = 2 << 20;
const MOVES_EXPECTED = 6;

/** What can be done with a game as a whole. @param {Session} session @param {RuleFile} file @param {Coach} coach @param {Review} review */
export function showPlayTab(session, file, coach, review) {
  const undo = wire("undo", () => session.goTo(session.kept.begun.length > 0 ? (session.view?.cursor ?? 0) : (session.stop(-1) ?? 0)));
  const redo = wire("redo", () => session.goTo(session.stop(1) ?? 0));
  const [back, on] = [wire("back", () => session.stepBy(-1)), wire("on", () => session.stepBy(1))];
  const hint = wire("hint", () => session.hint());
  const attacks = wire("attacks", () => coach.toggleThreats());
  const swap = wire("swap", () => session.swapSides());
  const reviewing = wire("start-review", () => review.start());
  wire("flip", () => session.change({ flipped: !session.kept.flipped }));
  const algebraic = wire("algebraic", () => session.toggleNotation());
  wire("new-game", () => (session.keep({ isHeld: false, moves: [], cursor: 0, notes: null }), session.follow({ ...session.line, moves: [], cursor: 0 })));
  wire("save-game", () => save(session, "toml"));
  wire("save-pgn", () => save(session, "pgn"));
  wire("save-zsg", () => save(session, "zsg")).hidden = session.ending !== ".zrf";
  const upload = find("saved-game", HTMLInputElement);
  wire("load-game", () => upload.click());
  upload.onchange = () => load(session, file, upload);

  session.listen(() => {
    for (const control of [undo, back]) enable(control, session.stop(-1) !== null || session.kept.begun.length > 0);
    for (const control of [redo, on]) enable(control, session.stop(1) !== null);
    enable(hint, session.steps.length > 0 && !session.isThinking);
    enable(reviewing, !session.isStale && (session.view?.history.length ?? 0) > 0 && !review.findings);
    attacks.ariaPressed = String(coach.showsThreats);
    algebraic.ariaPressed = String(session.isAlgebraic);
    swap.hidden = session.scenery?.players.length === 1;
    say("advice", session.advice ? advised(session.advice) : "");
  });
}

/** @param {Advice} advice */
function advised({ hint, outlook, line }) {
  if (!hint) return outlook ? `The computer thinks: ${outlook}` : "";
  const expected = line.length > 1 ? `Expected play: ${line.slice(0, MOVES_EXPECTED).join(" ")}` : "";
  return [`Hint: ${hint.words}.`, outlook, expected].filter(Boolean).join(" ");
}

/** @param {Session} session @param {"toml" | "pgn" | "zsg"} ending */
async function save(session, ending) {
  const { scenery, view, kept, notes } = session;
  const seats = (scenery?.players ?? []).map(({ name }, player) => [name, session.level(player)]).filter(([, level]) => level !== null);
  const { text } = await ask("export", { table: session.table, form: "record", computer: seats.map(([name]) => name), levels: Object.fromEntries(seats), ending, notes });
  download(`${session.stem}.${ending}`, text);
  if (notes && ending !== "pgn") notify("That file has only the moves in the list. Save PGN keeps the tags, comments and variations too.");
  if (view?.fault) notify(`The save has only the moves that these rules allow: ${view.history.length} of ${kept.moves.length}.`);
}

/** @param {Session} session @param {RuleFile} file @param {HTMLInputElement} upload */
async function load(session, file, upload) {
  const chosen = upload.files?.[0];
  if (!chosen) return;
  const bytes = chosen.size <= LARGEST_SAVE ? new Uint8Array(await chosen.arrayBuffer()) : null;
  upload.value = "";
  if (!bytes) throw new Error(`${chosen.name} is too large for the page. If it is a saved game, open it in a terminal, with \`gambol play --resume FILE\`.`);
  const request = { name: chosen.name, contents: toBase64(bytes), game: session.game };
  let reply = await ask("resume", request);
  while ("games" in reply) {
    const number = await chooseGame(chosen.name, reply.games);
    if (number === null) return;
    reply = await ask("resume", { ...request, number });
  }
  const { game, play, notes, heading, ...rest } = reply;
  const arrival = { ...play, ...rest, notes: notes && { ...notes, heading, start: play.start, options: play.options } };
  if (game === session.game) await file.takeUp(arrival);
  else if (isShared()) throw new Error(`${chosen.name} is a save of another game, ${game}.`);
  else visit(game, arrival);
}
