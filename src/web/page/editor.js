// This module and CodeMirror are loaded only once the workshop has been opened.

/** @import {Fix, Problem} from "./replies.js" */
/** @import {RuleFile} from "./rule-file.js" */
import { assistance, explainWord } from "./assistance.js";
import { EditorState, EditorView, Transaction, bracketMatching, closeBrackets, closeBracketsKeymap, defaultKeymap, highlightActiveLine, history, historyKeymap, indentOnInput, indentService, keymap, lineNumbers, lintGutter, nextDiagnostic, searchKeymap, setDiagnostics } from "./codemirror.js";
import { colours } from "./colours.js";
import { make } from "./dom.js";

const INDENT = 2;

/** @typedef {{onSelect: (range: [number, number] | null) => unknown, onFormat: () => unknown, comment: string}} Setup */

/** The rule text in CodeMirror. Places in it are counted in UTF-16, as the engine sends them. */
export class Editor {
  #view;
  #file;
  /** @type {Problem[] | null} */ #marked = null;

  /**
   * In a shadow root, CodeMirror makes its style sheet by script. Elsewhere it would write a
   * style element, which the page's security policy forbids.
   * @param {HTMLElement} host @param {RuleFile} file @param {Setup} setup
   */
  static async open(host, file, setup) {
    const [sheet, frame] = [make("link", { rel: "stylesheet", href: "editor.css" }), make("div", { id: "frame" })];
    await new Promise((resolve, reject) => {
      Object.assign(sheet, { onload: resolve, onerror: reject });
      host.attachShadow({ mode: "open" }).append(sheet, frame);
    });
    return new Editor(frame, file, setup);
  }

  /** @param {HTMLElement} parent @param {RuleFile} file @param {Setup} setup */
  constructor(parent, file, { onSelect, onFormat, comment }) {
    this.#file = file;
    const listener = EditorView.updateListener.of(({ state, docChanged, selectionSet, transactions }) => {
      if (docChanged && !transactions.some((one) => one.annotation(Transaction.remote))) void file.edit(state.doc.toString());
      const { from, to } = state.selection.main;
      if (docChanged || selectionSet) onSelect(from < to ? [from, to] : null);
    });
    const own = [{ key: "Shift-Alt-f", run: () => (onFormat(), true) }, { key: "F8", run: nextDiagnostic }];
    const extensions = [
      [lineNumbers(), lintGutter(), highlightActiveLine(), history(), bracketMatching(), closeBrackets(), indentOnInput(), indentation, EditorView.lineWrapping],
      [colours(file), assistance(file), listener],
      // Tab is not among these, and so moves on to the next control.
      keymap.of([...own, ...closeBracketsKeymap, ...defaultKeymap, ...searchKeymap, ...historyKeymap]),
      EditorState.tabSize.of(INDENT),
      EditorState.languageData.of(() => [{ commentTokens: { line: comment }, closeBrackets: { brackets: ["(", "{", '"'] }, indentOnInput: /^\s*[})]$/ }]),
      // The file will have one way to write each accent.
      EditorView.clipboardInputFilter.of((text) => text.normalize()),
      EditorView.contentAttributes.of({ "aria-label": "Rule text", tabindex: "0" }),
    ];
    this.#view = new EditorView({ doc: file.text, parent, extensions });
    // Errors come and go beneath the editor, and would push the line that is being typed out of sight.
    new ResizeObserver(() => this.#view.hasFocus && requestAnimationFrame(() => this.#view.dispatch({ scrollIntoView: true }))).observe(parent);
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  /** Catches up with the file. The marks of an older text move with the typing, until the new one has been checked. */
  show() {
    const [view, { text, problems, checked }] = [this.#view, this.#file];
    if (this.text !== text) view.dispatch({ changes: difference(this.text, text), annotations: Transaction.remote.of(true) });
    if (problems === this.#marked || checked !== text) return;
    this.#marked = problems;
    /** @param {Problem} problem */
    const diagnostic = ({ severity, message, hint, range, fixes = [] }) => {
      const actions = fixes.map((fix) => ({ name: fix.title.replaceAll("`", ""), apply: () => this.apply(fix, text) }));
      return range ? [{ ...this.#within(range), severity, message: hint ? `${message}\n${hint}` : message, actions }] : [];
    };
    view.dispatch(setDiagnostics(view.state, problems.flatMap(diagnostic)));
  }

  /** @param {Fix} fix @param {string} text The one that it was made for. */
  apply({ edits }, text) {
    if (this.text !== text) return;
    const changes = this.#view.state.changes(edits.map(({ range, text: insert }) => ({ ...this.#within(range), insert })));
    this.#view.dispatch({ changes, selection: { anchor: changes.mapPos(edits[0].range[1], 1) }, scrollIntoView: true, userEvent: "fix" });
    this.#view.focus();
  }

  /** Lays the same text out anew, as one step to undo. The cursor stays after the same sign. @param {string} text */
  layOut(text) {
    const signs = this.text.slice(0, this.#view.state.selection.main.head).replace(/[\s;]/g, "").length;
    const last = [...text.matchAll(/[^\s;]/g)][signs - 1];
    this.#view.dispatch({ changes: difference(this.text, text), selection: { anchor: last ? last.index + 1 : 0 }, scrollIntoView: true, userEvent: "format" });
  }

  /** @param {[number, number]} range */
  select(range) {
    const { from, to } = this.#within(range);
    this.#view.dispatch({ selection: { anchor: to, head: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
    this.#view.focus();
  }

  /** Puts the cursor there and marks the line, but leaves the keyboard where it is. @param {[number, number]} range */
  reveal(range) {
    const { from } = this.#within(range);
    this.#view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
  }

  explainWord() {
    this.#view.focus();
    explainWord(this.#view);
  }

  /** @param {[number, number]} range */
  #within([from, to]) {
    const { length } = this.#view.state.doc;
    return { from: Math.min(from, length), to: Math.min(to, length) };
  }
}

/** As far in as the line before; further after an opening bracket, and less before a closing one. */
const indentation = indentService.of((context, place) => {
  const line = context.lineAt(place, 1);
  const before = context.state.sliceDoc(0, line.from).trimEnd();
  const opens = Number(/[{(]$/.test(before)) - Number(/^\s*[})]/.test(context.textAfterPos(line.from, 1)));
  return Math.max(0, context.lineIndent(before.length, -1) + INDENT * opens);
});

/** One change that leaves alone what both texts start and end with, and so the cursor and the scrolling. @param {string} old @param {string} text */
function difference(old, text) {
  const most = Math.min(old.length, text.length);
  let [from, rest] = [0, 0];
  while (from < most && old[from] === text[from]) from++;
  while (rest < most - from && old.at(-1 - rest) === text.at(-1 - rest)) rest++;
  return { from, to: old.length - rest, insert: text.slice(from, text.length - rest) };
}
