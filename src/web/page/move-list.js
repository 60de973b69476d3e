/** @import {NotedMove, Played} from "./replies.js" */
/** @import {Review} from "./review.js" */
/** @import {Session} from "./session.js" */
import { watcher } from "./changes.js";
import { make, part, swatch } from "./dom.js";
import { notesAlong, remarksOn } from "./notes.js";

/** The moves, with their signs and the other lines that have been tried. It is one stop for the Tab key. @param {Session} session @param {Review} review */
export function showMoveList(session, review) {
  const list = part("moves");
  const hasChanged = watcher();

  function draw() {
    const { view, scenery, keeper } = session;
    if (!view || !scenery || session.isStale || !hasChanged(view, review.swings.length, keeper.archive.entries.length)) return;
    const [lines, slips] = [session.otherLines, new Set(review.swings.filter(({ better }) => better).map(({ place }) => place))];
    const noted = notesAlong(session.notes, session.kept.moves);
    /** @param {number} place */
    const branches = (place) => (lines.get(place) ?? []).map((moves) => branch(moves, place));
    let turns = 0;
    const items = view.history.map((played, place) => {
      const { name, colour } = scenery.players[played.mover];
      const isStop = place === Math.max(view.cursor - 1, 0);
      const properties = { title: played.is_throw ? `A throw for ${name}` : name, ariaCurrent: String(place + 1 === view.cursor), tabIndex: isStop ? 0 : -1, onclick: () => session.goTo(place + 1) };
      const number = make("span", { className: "number" }, played.is_throw ? "" : `${++turns}`);
      const move = make("button", properties, number, swatch(colour), ...words(played, slips.has(place), noted[place + 1] ?? []));
      return make("li", { className: place < view.cursor ? "" : "undone" }, move, ...branches(place), ...(place + 1 === session.kept.moves.length ? branches(place + 1) : []));
    });
    const hadFocus = list.contains(document.activeElement);
    list.replaceChildren(...items);
    const current = items[Math.max(view.cursor - 1, 0)];
    if (hadFocus) current?.querySelector("button")?.focus({ preventScroll: true });
    list.scrollTop = (current?.offsetTop ?? 0) - list.clientHeight / 2;
  }
  session.listen(draw);
  session.keeper.listen(draw);

  /** @param {string[]} moves @param {number} place */
  function branch(moves, place) {
    const properties = { className: "branch", tabIndex: -1, title: "Go to this other line", onclick: () => session.switchLine(moves, place + 1) };
    const written = session.view?.branches.find(([at, text]) => at === place && text === moves[place])?.[2] ?? moves[place];
    return make("button", properties, `${place < session.kept.moves.length ? "or" : "then"} ${written}${moves.length > place + 1 ? " …" : ""}`);
  }

  list.onkeydown = (event) => {
    const place = (session.view?.cursor ?? 0) - 1;
    const own = session.kept.moves;
    // In the order of their moves, so that the same key goes through them all.
    const all = [own, ...(session.otherLines.get(place) ?? [])].sort((one, other) => (one[place] < other[place] ? -1 : 1));
    const turn = (/** @type {number} */ by) => all.length > 1 && session.switchLine(all.at((all.indexOf(own) + by) % all.length) ?? own, place + 1);
    /** @type {Record<string, () => unknown>} */
    const actions = { Home: () => session.goTo(0), End: () => session.goTo(own.length), ArrowDown: () => turn(1), ArrowUp: () => turn(-1) };
    if (!actions[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    void actions[event.key]();
  };
}

/** @param {Played} played @param {boolean} isSlip @param {NotedMove[]} noted */
function words({ written, is_throw: isThrow, signs }, isSlip, noted) {
  const glyphs = noted.flatMap((node) => node.glyphs).map((glyph) => [glyph, `marked ${glyph} in the file`]);
  const all = [...signs, ...glyphs, ...(isSlip && glyphs.length === 0 ? [["?", "a mistake"]] : [])];
  const remarked = remarksOn(noted).words.length > 0 ? [make("span", { className: "remarked", title: "has a comment", role: "img", ariaLabel: "has a comment" }, "¶")] : [];
  const marks = all.map(([sign, meaning]) => make("span", { className: "sign", title: meaning, role: "img", ariaLabel: meaning }, sign));
  return [make("span", { className: isThrow ? "move throw" : "move" }, written), ...marks, ...remarked];
}
