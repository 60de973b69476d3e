/** @import {Help} from "./replies.js" */
/** @import {RuleFile} from "./rule-file.js" */
import { ask } from "./api.js";
import { EditorView, acceptCompletion, activateHover, autocompletion, closeHoverTooltips, hasHoverTooltips, hoverTooltip, keymap, moveCompletionSelection, selectedCompletionIndex } from "./codemirror.js";
import { make } from "./dom.js";

/** Completion, and help with the word under the pointer or the cursor. @param {RuleFile} file */
export function assistance(file) {
  /** @param {EditorView["state"]} state @param {number} at */
  const place = (state, at) => ({ source: { ...file.source, text: state.doc.toString() }, at });

  const completion = autocompletion({
    // Enter starts a new line, unless a word has been picked from the list.
    selectOnOpen: false,
    icons: false,
    optionClass: ({ type }) => `as-${type}`,
    override: [
      async (context) => {
        if (!context.explicit && !context.matchBefore(/\p{L}[\p{L}\p{N}_-]*/u)) return null;
        const found = await ask("complete", place(context.state, context.pos)).catch(() => null);
        if (!found) return null;
        const { range: [from, to], items } = found;
        const options = items.map(({ label, kind, help }, rank) => ({ label, type: kind, sortText: String(rank).padStart(5, "0"), info: help.length > 0 ? () => helpBox(help) : undefined }));
        return { from, to: Math.min(to, context.pos), options, validFor: /^[\p{L}\p{N}_-]*$/u };
      },
    ],
  });

  const hover = hoverTooltip(
    async (view, at) => {
      const found = await ask("hover", place(view.state, at)).catch(() => null);
      if (!found) return null;
      const dom = helpBox(found.help);
      return { pos: found.range[0], end: found.range[1], create: () => ({ dom, mount: () => queueMicrotask(() => announce(view, dom)) }) };
    },
    { hideOnChange: true },
  );

  /** With no list open, Tab is left to move the focus. @param {EditorView} view */
  const takeWord = (view) => (selectedCompletionIndex(view.state) !== null || moveCompletionSelection(true)(view)) && acceptCompletion(view);
  /** @param {EditorView} view */
  const closeHelp = (view) => hasHoverTooltips(view.state) && (view.dispatch({ effects: closeHoverTooltips }), true);
  return [completion, hover, keymap.of([{ key: "Tab", run: takeWord }, { key: "F1", run: explainWord }, { key: "Escape", run: closeHelp }])];
}

/** Shows what a pointer would, at the cursor. @param {EditorView} view */
export function explainWord(view) {
  const { from } = view.state.selection.main;
  activateHover(view, from, 1, { until: ({ docChanged, selection }) => docChanged || selection !== undefined });
  return true;
}

/** For a screen reader, which has no use for a picture made of signs. @param {EditorView} view @param {HTMLElement} box */
function announce(view, box) {
  view.dispatch({ effects: EditorView.announce.of([...box.querySelectorAll(":scope > :not(.picture)")].map((part) => part.textContent).join(". ")) });
}

/** @param {Help[]} help */
function helpBox(help) {
  /** @param {Help} part */
  const shown = (part) => {
    if ("prose" in part) return make("p", {}, ...part.prose.map((run) => ("code" in run ? make("code", {}, run.code) : run.text)));
    return "code" in part ? make("pre", {}, part.code) : make("pre", { className: "picture" }, part.picture);
  };
  return make("div", { className: "help" }, ...help.map(shown));
}
