/** @import {View} from "./replies.js" */
/** @import {Board} from "./board.js" */
/** @import {Mover} from "./mover.js" */
/** @import {Session} from "./session.js" */
import { make, part, refill, swatch } from "./dom.js";
import { LEVELS } from "./levels.js";

/** Each player's line beside the board. @param {Session} session @param {Board} board @param {Mover} mover */
export function showSeats(session, board, mover) {
  /** Each is made once for a game, so that an open menu outlasts the computer's move. */
  /** @type {{seat: HTMLElement, holdings: HTMLElement, menu: HTMLSelectElement}[]} */
  let seats = [];
  const shared = make("span", { className: "quiet seat" });
  let seated = "";
  /** @type {View | null} */
  let shown = null;

  session.listen(() => {
    const { scenery, view } = session;
    if (!scenery || !view) return;
    if (seated !== scenery.key) {
      seated = scenery.key;
      seats = scenery.players.map(({ name, colour }, player) => {
        const [holdings, menu] = [make("span", { className: "row" }), levelMenu(session, name, player)];
        return { seat: make("div", { className: "seat" }, swatch(colour), make("b", {}, name), menu, holdings), holdings, menu };
      });
      const [first, ...others] = seats.map(({ seat }) => seat);
      const [near, far] = session.kept.flipped && others.length > 0 ? [others, [first]] : [[first], others];
      part("near-seats").replaceChildren(...near, shared);
      part("far-seats").replaceChildren(...far);
    }
    const isNew = shown !== view;
    shown = view;
    seats.forEach(({ seat, holdings, menu }, player) => {
      seat.classList.toggle("to-move", player === view.mover && !view.result);
      menu.value = String(session.level(player));
      if (isNew) refill(holdings, tally(view, player));
      for (const piece of holdings.querySelectorAll("button")) piece.ariaPressed = String(piece.value === mover.family);
    });
    shared.textContent = view.tallies.find(({ owner }) => owner === null)?.notes.join(" · ") ?? "";
    shared.hidden = !shared.textContent;
  });

  /** What a player holds, whatever else they may place, and their counters. @param {View} view @param {number} player */
  function tally(view, player) {
    const { held = [], notes = [] } = view.tallies.find(({ owner }) => owner === player) ?? {};
    const placings = session.steps.filter((step) => step.gesture === "place" && player === view.mover);
    const placeable = new Set(placings.map((step) => step.family ?? ""));
    const isImplied = placeable.size === 1 && session.steps.every((step) => step.gesture !== "travel");
    const counts = new Map(held.map(({ figure, count }) => [figure, String(count)]));
    for (const figure of isImplied ? [] : placeable) counts.set(figure, counts.get(figure) ?? "");
    const buttons = [...counts].map(([figure, count]) => {
      const piece = Object.assign(board.figureButton(figure, count), { value: figure, disabled: !placeable.has(figure) });
      piece.ariaLabel = `${piece.title} ${count}`;
      piece.onpointerdown = piece.onclick = () => mover.takeFromHand(figure);
      return piece;
    });
    return [...buttons, ...notes.map((note) => make("span", {}, note))];
  }
}

/** @param {Session} session @param {string} name @param {number} player */
function levelMenu(session, name, player) {
  const computers = LEVELS.map((level, value) => new Option(`Computer: ${level}`, String(value)));
  const menu = make("select", { ariaLabel: `Who plays ${name}` }, new Option("Person", "null"), ...computers);
  menu.onchange = () => session.seat(player, JSON.parse(menu.value));
  return menu;
}
