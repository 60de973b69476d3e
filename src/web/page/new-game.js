/** @import {Card} from "./replies.js" */
import { ask } from "./api.js";
import { find, make, onSubmit, part, say, wire } from "./dom.js";
import { wordsOf } from "./notice.js";
import { visit } from "./route.js";

/** @param {[string, Card[]][]} groups The games that a new one can start from, under their headings. */
export function offerBases(groups) {
  const base = find("new-base", HTMLSelectElement);
  /** @param {[string, Card[]]} group */
  const choices = ([label, cards]) => make("optgroup", { label }, ...cards.filter(({ picture }) => picture).map(({ game, title }) => new Option(title, game)));
  base.replaceChildren(base.options[0], ...groups.filter(([, cards]) => cards.length > 0).map(choices));
}

/** Begins a rule file, and opens it in the workshop. */
export function showNewGame() {
  const [dialog, name, base] = [find("creating", HTMLDialogElement), find("new-name", HTMLInputElement), find("new-base", HTMLSelectElement)];
  wire("create", () => dialog.showModal());
  wire("uncreate", () => dialog.close());
  part("new-form").oninput = () => say("new-fault", "");
  onSubmit("new-form", async () => {
    try {
      const { game } = await ask("create", { name: name.value, base: base.value || null });
      visit(game, { options: {}, start: null, moves: [], tab: "workshop-tab" });
    } catch (error) {
      say("new-fault", wordsOf(error));
    }
  });
}
