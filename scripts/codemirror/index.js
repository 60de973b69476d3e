// All that the page takes from CodeMirror. After a change, `npm run build` writes src/web/page/codemirror.js.

export { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap, moveCompletionSelection, selectedCompletionIndex } from "@codemirror/autocomplete";
export { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
export { bracketMatching, indentOnInput, indentService } from "@codemirror/language";
export { lintGutter, nextDiagnostic, setDiagnostics } from "@codemirror/lint";
export { searchKeymap } from "@codemirror/search";
export { EditorState, StateEffect, StateField, Transaction } from "@codemirror/state";
export { Decoration, EditorView, ViewPlugin, activateHover, closeHoverTooltips, hasHoverTooltips, highlightActiveLine, hoverTooltip, keymap, lineNumbers } from "@codemirror/view";
