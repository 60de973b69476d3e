/** @import {Board} from "./board.js" */
/** @import {Coach} from "./coach.js" */
/** @import {Session} from "./session.js" */
import { watcher } from "./changes.js";
import { make, part, say } from "./dom.js";

/** So many of its rules are also told under the board. */
const MOST_TOLD = 3;

/** The piece that is being looked at, with its moves; or else the aim of the game. @param {Session} session @param {Board} board @param {Coach} coach */
export function showCard(session, board, coach) {
  const card = part("card");
  const hasChanged = watcher();
  session.listen(() => {
    const [{ rules }, { piece, portrait }] = [session, coach];
    if (!hasChanged(rules, piece, portrait)) return;
    card.classList.toggle("idle", !piece);
    const name = piece && `${session.nameOf(piece.figure)} on ${piece.at}`;
    say("touched", name && portrait ? `${name}. ${portrait.rules.slice(0, MOST_TOLD).join(" ")}` : "");
    if (!piece) return card.replaceChildren(make("p", { className: "quiet" }, "Touch any piece to see how it moves."), ...(rules?.aims ?? []).map((aim) => make("p", {}, aim)));
    const contents = session.view?.contents[piece.at];
    const lines = [...(contents ? [`Here: ${contents}.`] : []), ...(portrait?.rules ?? [])];
    const words = make("div", {}, make("h2", {}, board.figurePicture(piece.figure), name ?? ""), ...lines.map((line) => make("p", {}, line)));
    card.replaceChildren(make("div", { className: "sheet", innerHTML: portrait?.diagrams ?? "" }), words);
  });
}
