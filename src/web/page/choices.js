/** @import {Step} from "./replies.js" */
/** @import {Board} from "./board.js" */
/** @import {Mover} from "./mover.js" */
/** @import {Session} from "./session.js" */
import { watcher } from "./changes.js";
import { button, make, part, refill } from "./dom.js";
import { differ, landing } from "./mover.js";

/** @param {HTMLButtonElement} choice */
const main = (choice) => Object.assign(choice, { className: "main" });

/** The buttons for whatever is not done on the board. @param {Session} session @param {Board} board @param {Mover} mover @param {() => unknown} review */
export function showChoices(session, board, mover, review) {
  const row = part("choices");
  const hasChanged = watcher();
  session.listen(() => {
    // Made afresh at every change, a button could go between a press and its release.
    if (!hasChanged(session.view, session.steps.length, session.isPaused, session.advice, mover.from, mover.doubted.length, mover.doubted[0])) return;
    const hadFocus = row.contains(document.activeElement);
    refill(row, buttons());
    if (hadFocus && !row.contains(document.activeElement)) board.svg.focus({ preventScroll: true });
  });

  function buttons() {
    const { doubted } = mover;
    const cancel = doubted.length > 0 || session.kept.begun.length > 0 ? [button("Cancel", () => mover.cancel())] : [];
    if (session.isStale) return [];
    if (session.view?.result) return session.view.history.length > 0 ? [button("Review the game", review)] : [];
    if (session.isPaused && session.view?.is_chance) return [main(button("Throw", () => session.throw()))];
    if (session.isPaused) return [main(button(session.isAtEnd ? "Let the computer move" : "Play on from here", () => session.play([])))];
    if (differ(doubted, (step) => step.family)) return [...kindButtons(doubted), ...cancel];
    if (differ(doubted, landing) || doubted[0]?.gesture === "place") return [...cycling("Put it here", differ(doubted, (step) => step.figure) ? "Turn" : "Shift"), ...cancel];
    if (doubted.some((step) => step.via.length > 0) || mover.forks.length > 0) return [...cycling("Take this route", "Other route"), ...cancel];
    return [...(doubted.length > 0 ? doubted : [...mover.picksOfHeld, ...session.steps.filter((step) => step.gesture === "choice")]).map(stepButton), ...cancel];
  }

  /** To take the doubted step that is shown, or to show the next. @param {string} accept @param {string} next */
  function cycling(accept, next) {
    const turn = button(next, () => mover.turn());
    turn.toggleAttribute("data-repeats");
    return [main(button(accept, () => mover.take(mover.doubted[0]))), ...(mover.doubted.length > 1 ? [turn] : [])];
  }

  /** @param {Step} step */
  function stepButton(step) {
    const choice = step.figure ? board.figureButton(step.figure, step.label) : button(step.label, () => {});
    if (step.effect) choice.append(make("small", {}, step.effect[0]));
    choice.classList.toggle("advised", step.key === session.advice?.hint?.key);
    choice.onclick = () => mover.take(step);
    return previewing(choice, step);
  }

  /** One for each kind of piece that could be put where the click was. @param {Step[]} steps */
  function kindButtons(steps) {
    return [...new Set(steps.map((step) => step.family ?? ""))].map((family) => {
      const choice = board.figureButton(family, session.scenery?.figures[family].name ?? "");
      const ways = steps.filter((step) => step.family === family);
      choice.onclick = () => mover.choose(ways);
      return previewing(choice, ways[0]);
    });
  }

  /** @param {HTMLButtonElement} choice @param {Step} step */
  function previewing(choice, step) {
    choice.onpointerenter = choice.onfocus = () => mover.preview(step);
    choice.onpointerleave = choice.onblur = () => mover.preview();
    return choice;
  }
}
