/** @import {Scenery, View} from "./replies.js" */
/** @import {Point} from "./types.js" */
/** @import {Session} from "./session.js" */
import { find, layer, make, shape } from "./dom.js";
import { distance, ranked } from "./geometry.js";
import { Pieces } from "./pieces.js";
import { Playback } from "./playback.js";

/** Draws what the engine sends, and knows where each square is. */
export class Board {
  svg = find("board", SVGSVGElement);
  pieces = new Pieces();
  playback = new Playback(this);
  /** @type {Scenery | null} */ #scenery = null;
  /** @type {View | null} */ #view = null;
  /** @type {Map<string, SVGElement>} */ #squares = new Map();
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    session.listen(() => {
      const { scenery, view } = session;
      this.svg.ariaBusy = String(session.isStale);
      if (!scenery || !view || view === this.#view) return;
      if (scenery !== this.#scenery) this.#setScene(scenery);
      this.#view = view;
      layer("under").innerHTML = view.under;
      session.showing = this.playback.show(scenery, view);
      for (const [name, element] of this.#squares) element.replaceChildren(shape("title", {}, session.describe(name)));
      this.svg.dataset.position = view.position;
    });
  }

  /** @param {Scenery} scenery */
  #setScene(scenery) {
    this.playback.skip();
    this.#scenery = scenery;
    this.svg.setAttribute("viewBox", scenery.bounds.join(" "));
    layer("scenery").innerHTML = scenery.markup;
    for (const id of ["pieces", "ghost"]) layer(id).setAttribute("clip-path", scenery.clip ?? "none");
    this.pieces.clear();
    this.#squares = new Map(Object.keys(scenery.tiles).map((name) => [name, this.cell(name, "square")]));
    layer("squares").replaceChildren(...this.#squares.values());
  }

  /** @param {PointerEvent} event @returns {{square: string | null, point: Point}} */
  locate({ clientX, clientY }) {
    const session = this.#session;
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM()?.inverse());
    const under = document.elementsFromPoint(clientX, clientY);
    const squares = under[0]?.matches(".square") ? under.filter((element) => element.matches(".square")).map((element) => element.getAttribute("data-square") ?? "") : [];
    if (squares.length < 2 || session.isThin(squares[0])) return { square: squares[0] ?? null, point: [x, y] };
    // Where an author's positions overlap, the one on which a click does something is meant.
    const nearest = ranked(squares, (square) => distance(session.centre(square), [x, y]));
    const marked = (/** @type {string} */ name) => nearest.find((square) => this.#squares.get(square)?.classList.contains(name));
    return { square: marked("open") ?? marked("live") ?? nearest.find((square) => session.pieceAt(square)) ?? nearest[0], point: [x, y] };
  }

  /** @param {string} name @param {(square: string) => boolean} applies */
  classify(name, applies) {
    for (const [square, element] of this.#squares) element.classList.toggle(name, applies(square));
  }

  /** @param {string} figure */
  figurePicture(figure) {
    const viewBox = this.#scenery?.figures[figure]?.bounds.join(" ") ?? "";
    return shape("svg", { viewBox, class: "portrait", "aria-hidden": "true" }, shape("use", { href: `#board-whole-${figure}` }));
  }

  /** A button that shows a piece. @param {string} figure @param {string} text */
  figureButton(figure, text) {
    return make("button", { type: "button", className: "figure", title: this.#session.nameOf(figure) }, this.figurePicture(figure), text);
  }

  /** A mark in the shape of a square. @param {string} square @param {string} kind */
  cell(square, kind) {
    const { outline = "", spot = "" } = this.#scenery?.tiles[square] ?? {};
    return shape("path", { d: kind === "square" ? outline : spot, class: kind, "data-square": square });
  }
}
