/** @import {Coach} from "./coach.js" */
/** @import {Mover} from "./mover.js" */
/** @import {Session} from "./session.js" */
import { make, part, say } from "./dom.js";
import { differ, landing } from "./mover.js";

/** With more landings than this, they are only counted aloud. */
const MOST_SPOKEN = 8;

/** The lines that say what has happened, what is asked, and why a click did nothing. @param {Session} session @param {Mover} mover @param {Coach} coach */
export function showPrompt(session, mover, coach) {
  /** @type {string | null} */
  let picked = null;
  let told = "";
  session.listen(() => {
    const { view, kept, steps } = session;
    // The old words stay until the new ones come, so that nothing flickers.
    if (session.isStale && view && !session.failure) return;
    const lines = status(session);
    const text = make("p", {}, ...lines).innerHTML;
    if (text !== told) part("status").replaceChildren(...lines);
    told = text;
    const isPlaying = view !== null && !kept.setAside;
    say("happened", isPlaying ? view.happened.join(" ") : "");
    say("reason", doubt(mover) || (steps.length > 0 ? (view?.reason ?? "") : ""));
    say("refusal", coach.refusal);
    say("perils", [...(isPlaying ? view.perils : []), coach.threats?.words ?? ""].join(" ").trim());
    if ((mover.from ?? mover.family) !== picked) say("spoken", pickedUp(session, mover));
    picked = mover.from ?? mover.family;
  });
}

/** @param {Session} session @returns {(Node | string)[]} */
function status({ rules, view, scenery, kept, isThinking, steps, thrown, failure }) {
  if (failure) return [make("b", {}, "This cannot be shown: "), failure];
  if (!view || !scenery) return rules ? [] : ["There is no board until the rules can be read."];
  const remarks = [...(view.fault ? [view.fault] : []), ...view.warnings].flatMap((text) => [make("br"), make("span", { className: "quiet" }, text)]);
  const name = make("b", {}, scenery.players[view.mover].name);
  if (kept.setAside) return ["Setting up a position, with ", name, " to move", ...remarks];
  if (view.result) return [make("b", {}, view.result), ...remarks];
  if (view.is_chance) return [name, " to throw", ...remarks];
  const after = thrown.length > 0 ? ` threw ${thrown.at(-1)}, and is` : "";
  const prompt = view.prompt && steps.length > 0 ? [make("br"), make("b", {}, view.prompt)] : [];
  return [name, `${after} to ${steps.length > 0 ? view.task : "move"}${view.check ? ", in check" : ""}${isThinking ? " · thinking…" : ""}`, ...prompt, ...remarks];
}

/** How to settle what a click has left open. @param {Mover} mover */
function doubt({ doubted, forks }) {
  if (doubted.length === 0 || differ(doubted, (step) => step.family)) return "";
  if (forks.length > 0) return `${doubted.length} routes lead there. Choose a marked square on the one that you mean.`;
  return differ(doubted, landing) ? `It fits there in ${doubted.length} ways. Choose the square again for the one that is shown.` : "Choose the square again to play what is shown.";
}

/** @param {Session} session @param {Mover} mover */
function pickedUp(session, { from, family, held, open }) {
  const figure = from ? held?.figure : family;
  if (!figure) return "Let go.";
  const landings = [...new Set(open.flatMap((step) => step.to ?? []))];
  const where = landings.length > MOST_SPOKEN ? `${landings.length} squares` : landings.join(", ");
  return `Picked up ${session.nameOf(figure)}${from ? ` on ${from}` : ""}. It can go to ${where}.`;
}
