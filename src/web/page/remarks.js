/** @import {Session} from "./session.js" */
import { watcher } from "./changes.js";
import { make, part, say } from "./dom.js";
import { notesAlong, remarksOn } from "./notes.js";

/** For a game from PGN: who played it, and the comments on the move that is shown. @param {Session} session */
export function showRemarks(session) {
  const box = part("remarks");
  const hasChanged = watcher();
  session.listen(() => {
    const { view, notes } = session;
    if (!view || session.isStale || !hasChanged(view, notes)) return;
    say("heading", notes?.heading ?? "");
    const { words, commands } = remarksOn(notesAlong(notes, session.kept.moves)[view.cursor] ?? []);
    // It keeps its room from move to move, so that the buttons under it stay where they are.
    box.hidden = !notes?.nodes.some(({ before, after }) => before.length + after.length > 0);
    const extras = commands.length > 0 || words.length === 0 ? [make("p", { className: "quiet" }, commands.join(" · ") || "No comment here.")] : [];
    box.replaceChildren(...words.map((text) => make("p", {}, text)), ...extras);
    box.scrollTop = 0;
  });
}
