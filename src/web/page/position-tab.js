/** @import {Scenery, View} from "./replies.js" */
/** @import {Arranger} from "./arranger.js" */
/** @import {Board} from "./board.js" */
/** @import {Session} from "./session.js" */
import { ask } from "./api.js";
import { button, download, find, make, onSubmit, part, refill, wire } from "./dom.js";
import { notify } from "./notice.js";

/** The position as text, its exports, and the tools to set one up. @param {Session} session @param {Board} board @param {Arranger} arranger */
export function showPositionTab(session, board, arranger) {
  const text = find("position-text", HTMLInputElement);
  const mover = find("mover", HTMLSelectElement);
  /** @param {object} form */
  const exported = async (form) => (await ask("export", { table: session.table, ...form })).text;
  /** @param {string | null} start */
  const restart = (start) => session.follow({ start, moves: [], cursor: 0 });

  /** A move must not wipe out a position that is being typed. */
  let isTyped = false;
  text.oninput = () => (isTyped = true);
  onSubmit("position-form", async () => {
    const { position } = await ask("arrange", { table: session.table, edit: { action: "text", text: text.value } });
    isTyped = false;
    await restart(position);
  });
  wire("copy-position", () => copy(session.view?.position ?? ""));
  wire("copy-scenario", async () => copy(await exported({ form: "scenario" })));
  wire("export-diagram", async () => download(`${session.stem}.svg`, await exported({ form: "diagram", flipped: session.kept.flipped })));
  const usual = wire("usual-start", () => restart(null));
  const arrange = wire("arrange", () => session.change({ setAside: session.line, begun: [] }));
  wire("arranged", () => session.change({ setAside: null }));
  wire("unarrange", () => session.change({ ...session.kept.setAside, setAside: null }));
  wire("clear", () => arranger.apply({ action: "clear" }));
  mover.onchange = () => arranger.apply({ action: "mover", player: mover.selectedIndex });

  /** @param {Scenery} scenery */
  const showPalette = (scenery) => {
    const tools = [...Object.keys(scenery.figures), null].map((tool) => {
      const choice = tool ? board.figureButton(tool, "") : button("Remove", () => {});
      choice.ariaPressed = String(tool === arranger.tool);
      choice.onclick = () => {
        arranger.tool = tool;
        showPalette(scenery);
      };
      return choice;
    });
    refill(part("palette"), tools);
  };
  /** @param {Scenery} scenery @param {View} view */
  const showHands = (scenery, view) => {
    const holdable = Object.entries(scenery.figures).filter(([, { holdable }]) => holdable);
    const fields = holdable.map(([figure, { name, owner }]) => {
      const count = view.tallies.flatMap(({ held }) => held).find((held) => held.figure === figure)?.count ?? 0;
      const input = make("input", { type: "number", min: "0", value: String(count) });
      input.onchange = () => arranger.apply({ action: "hold", figure, count: Math.trunc(input.valueAsNumber) || 0 });
      return make("label", {}, input, ` ${name} held by ${owner}`);
    });
    refill(part("hands"), fields);
  };

  let shown = session.view;
  session.listen(() => {
    const { scenery, view, kept } = session;
    if (!scenery || !view || view === shown) return;
    isTyped &&= part("position-form").contains(document.activeElement);
    if (view.position !== shown?.position && !isTyped) text.value = view.position;
    shown = view;
    usual.disabled = kept.start === null;
    arrange.hidden = kept.setAside !== null;
    part("arranger").hidden = part("arranging").hidden = !arrange.hidden;
    if (!kept.setAside) return;
    mover.replaceChildren(...scenery.players.map(({ name }, player) => new Option(name, name, false, player === view.mover)));
    showPalette(scenery);
    showHands(scenery, view);
  });
}

/** Shows it too, for a browser that keeps its clipboard to itself. @param {string} text */
async function copy(text) {
  Object.assign(part("copied"), { textContent: text, hidden: false });
  await navigator.clipboard.writeText(text).then(() => notify("Copied."), () => notify("Select the text to copy it."));
}
