/** @import {Problem} from "./replies.js" */
import { find, make, part } from "./dom.js";

/** Colour follows the shape of the text alone: comments, strings, squares and numbers, and a statement's first word. */
const TOKENS = /(?<comment>#.*)|(?<string>"(?:\\.|[^"\\])*"?)|(?<number>\b(?:[a-z]?\d+(?:x\d+)?)\b)|(?<keyword>(?<=(?:^|[{;])\s{0,40})[a-z][\w-]*|\b(?:wins?|loses?|when)\b)/g;

/** A text area over a coloured and numbered copy of its text. */
export class Editor {
  area = find("rule-text", HTMLTextAreaElement);
  #lines = part("lines");

  /** @param {(text: string) => unknown} onEdit */
  constructor(onEdit) {
    this.area.oninput = () => {
      this.#paint();
      return onEdit(this.area.value);
    };
  }

  /** @param {string} text @param {Problem[]} problems Those of this file. */
  show(text, problems) {
    if (this.area.value !== text) this.area.value = text;
    this.#paint();
    [...this.#lines.children].forEach((element, index) => {
      element.className = problems.find(({ line }) => line === index + 1)?.severity ?? "";
    });
  }

  /** @param {number} line @param {number} column In characters. Both count from 1. */
  goTo(line, column) {
    const lines = this.area.value.split("\n");
    const before = [...lines.slice(0, line - 1), [...(lines[line - 1] ?? "")].slice(0, column - 1).join("")].join("\n");
    this.area.focus({ preventScroll: true });
    this.area.setSelectionRange(before.length, before.length);
    this.#lines.children[line - 1]?.scrollIntoView({ block: "center" });
  }

  /** Redraws only the lines that have changed. */
  #paint() {
    const lines = this.area.value.split("\n");
    const painted = [...this.#lines.children];
    lines.forEach((text, index) => {
      if (painted[index]?.textContent === text) return;
      (painted[index] ?? this.#lines.appendChild(make("div"))).replaceChildren(...coloured(text));
    });
    for (const spare of painted.slice(lines.length)) spare.remove();
  }
}

/** @param {string} line */
function coloured(line) {
  /** @type {(Node | string)[]} */
  const parts = [];
  let done = 0;
  for (const { 0: token, index, groups = {} } of line.matchAll(TOKENS)) {
    parts.push(line.slice(done, index), make("span", { className: Object.keys(groups).find((kind) => groups[kind]) }, token));
    done = index + token.length;
  }
  return [...parts, line.slice(done)];
}
