/** @import {RuleFile} from "./rule-file.js" */
import { ask } from "./api.js";
import { Decoration, EditorView, StateEffect, StateField, ViewPlugin } from "./codemirror.js";

/** @typedef {typeof Decoration.none} Decorations */

/** @type {ReturnType<typeof StateEffect.define<Decorations>>} */
const paint = StateEffect.define();

/** Until new colours come, the old ones move with the text. */
const painted = StateField.define({
  create: () => Decoration.none,
  update: (old, { changes, effects }) => effects.find((effect) => effect.is(paint))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** Colours the text as the engine says. One request is out at a time, and the next has all that was typed meanwhile. @param {RuleFile} file */
export function colours(file) {
  const painter = ViewPlugin.define((view) => {
    let [asked, isAsking] = [/** @type {unknown} */ (null), false];
    async function repaint() {
      if (isAsking) return;
      isAsking = true;
      while (asked !== view.state.doc) {
        const doc = (asked = view.state.doc);
        // A text that is refused is reported when it is checked.
        const highlights = await ask("highlight", { ...file.source, text: doc.toString() }).catch(() => []);
        const marks = highlights.map(([from, to, kind]) => Decoration.mark({ class: `as-${kind}` }).range(from, to));
        if (doc === view.state.doc) view.dispatch({ effects: paint.of(Decoration.set(marks)) });
      }
      isAsking = false;
    }
    void repaint();
    return { update: () => void repaint() };
  });
  return [painted, painter];
}
