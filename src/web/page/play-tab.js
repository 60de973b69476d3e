/** @import {Advice} from "./replies.js" */
/** @import {Coach} from "./coach.js" */
/** @import {Review} from "./review.js" */
/** @import {Session} from "./session.js" */
/** @import {RuleFile} from "./rule-file.js" */
import { ask } from "./api.js";
import { download, enable, find, say, wire } from "./dom.js";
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
  wire("new-game", () => (session.keep({ isHeld: false }), session.follow({ ...session.line, moves: [], cursor: 0 })));
  wire("save-game", () => save(session, false));
  wire("save-zsg", () => save(session, true)).hidden = session.ending !== ".zrf";
  const upload = find("saved-game", HTMLInputElement);
  wire("load-game", () => upload.click());
  upload.onchange = () => load(session, file, upload);

  session.listen(() => {
    for (const control of [undo, back]) enable(control, session.stop(-1) !== null || session.kept.begun.length > 0);
    for (const control of [redo, on]) enable(control, session.stop(1) !== null);
    enable(hint, session.steps.length > 0 && !session.isThinking);
    enable(reviewing, !session.isStale && (session.view?.history.length ?? 0) > 0 && !review.findings);
    attacks.ariaPressed = String(coach.showsThreats);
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

/** @param {Session} session @param {boolean} forZillions */
async function save(session, forZillions) {
  const { scenery, view, kept } = session;
  const seats = (scenery?.players ?? []).map(({ name }, player) => [name, session.level(player)]).filter(([, level]) => level !== null);
  const { text } = await ask("export", { table: session.table, form: "record", computer: seats.map(([name]) => name), levels: Object.fromEntries(seats), for_zillions: forZillions });
  download(`${session.stem}.${forZillions ? "zsg" : "toml"}`, text);
  if (view?.fault) notify(`The save has only the moves that these rules allow: ${view.history.length} of ${kept.moves.length}.`);
}

/** @param {Session} session @param {RuleFile} file @param {HTMLInputElement} upload */
async function load(session, file, upload) {
  const chosen = upload.files?.[0];
  if (!chosen) return;
  const bytes = chosen.size <= LARGEST_SAVE ? new Uint8Array(await chosen.arrayBuffer()) : null;
  upload.value = "";
  if (!bytes) throw new Error(`${chosen.name} is too large for the page. If it is a saved game, open it in a terminal, with \`gambol play --resume FILE\`.`);
  const contents = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const { game, play, ...rest } = await ask("resume", { name: chosen.name, contents, game: session.game });
  const arrival = { ...play, ...rest };
  if (game === session.game) await file.takeUp(arrival);
  else visit(game, arrival);
}
