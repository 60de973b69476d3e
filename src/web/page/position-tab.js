/** @import {Scenery, Settings, View} from "./replies.js" */
/** @import {Arranger, Edit} from "./arranger.js" */
/** @import {Board} from "./board.js" */
/** @import {Session} from "./session.js" */
import { ask } from "./api.js";
import { button, copyText, download, enable, find, make, onSubmit, part, refill, wire } from "./dom.js";
import { notify } from "./notice.js";

/** Beyond this, a number would be refused for its form and not for its size. */
const LARGEST = 2 ** 31 - 1;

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

  /** @type {{choice: HTMLButtonElement, tool: Edit}[]} */
  let tools = [];
  /** A button that says what a click on the board does. @param {HTMLButtonElement} choice @param {Edit} tool */
  const toolButton = (choice, tool) => {
    tools.push({ choice, tool });
    choice.onclick = () => takeUp(tool);
    return choice;
  };
  /** @param {Edit} chosen */
  const takeUp = (chosen) => {
    arranger.tool = chosen;
    for (const { choice, tool } of tools) choice.ariaPressed = String(["action", "figure", "place"].every((key) => tool[key] === chosen[key]));
  };
  /** @param {Scenery} scenery @param {Settings} settings */
  const showPalette = (scenery, { numbers }) => {
    tools = [];
    const pieces = Object.keys(scenery.figures).map((figure) => toolButton(board.figureButton(figure, ""), { action: "put", figure }));
    const amounts = numbers.map(({ place, label, value }) => {
      const tool = arranger.tool.action === "number" && arranger.tool.place === place ? arranger.tool : { action: "number", place, value };
      const input = make("input", { type: "number", min: "0", value: String(tool.value), ariaLabel: `How many ${label}` });
      input.oninput = () => takeUp(Object.assign(tool, { value: whole(input) }));
      return make("span", { className: "row" }, toolButton(button(`Set ${label} to`, () => {}), tool), input);
    });
    refill(part("palette"), [...pieces, toolButton(button("Remove", () => {}), { action: "erase" }), ...amounts]);
    takeUp(arranger.tool);
  };
  /** @param {Settings} settings */
  const showSettings = ({ first_moves: firstMoves, counters }) => {
    const boxes = firstMoves.map(({ square, label, is_unmoved: checked }) => {
      const box = make("input", { type: "checkbox", checked });
      box.onchange = () => arranger.apply({ action: "moved", square, is_unmoved: box.checked });
      return make("label", {}, box, ` ${label}`);
    });
    refill(part("first-moves"), boxes);
    part("unmoved").hidden = boxes.length === 0;
    const fields = counters.map(({ place, label, value, names }) => {
      const field = names.length > 0 ? make("select", {}, ...names.map((name, index) => new Option(name, String(index)))) : make("input", { type: "number" });
      field.value = String(value);
      field.onchange = () => arranger.apply({ action: "count", place, value: whole(field) });
      return make("label", {}, `${label} `, field);
    });
    refill(part("counters"), fields);
  };
  /** @param {Scenery} scenery @param {View} view */
  const showHands = (scenery, view) => {
    const holdable = Object.entries(scenery.figures).filter(([, { holdable }]) => holdable);
    const fields = holdable.map(([figure, { name, owner }]) => {
      const count = view.tallies.flatMap(({ held }) => held).find((held) => held.figure === figure)?.count ?? 0;
      const input = make("input", { type: "number", min: "0", value: String(count) });
      input.onchange = () => arranger.apply({ action: "hold", figure, count: whole(input) });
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
    enable(usual, kept.start !== null);
    arrange.hidden = kept.setAside !== null;
    part("arranger").hidden = part("arranging").hidden = !arrange.hidden;
    if (!view.settings) return;
    mover.replaceChildren(...scenery.players.map(({ name }, player) => new Option(name, name, false, player === view.mover)));
    showPalette(scenery, view.settings);
    showSettings(view.settings);
    showHands(scenery, view);
  });
}

/** What a field holds, as the engine takes it. @param {HTMLInputElement | HTMLSelectElement} field */
const whole = (field) => Math.max(-LARGEST, Math.min(Math.trunc(Number(field.value)) || 0, LARGEST));

/** Shows it too, for a browser that keeps its clipboard to itself. @param {string} text */
async function copy(text) {
  Object.assign(part("copied"), { textContent: text, hidden: false });
  notify((await copyText(text)) ? "Copied." : "Select the text to copy it.");
}
