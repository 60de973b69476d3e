/** @import {GameOption, Rules} from "./replies.js" */
/** @import {RuleFile} from "./rule-file.js" */
/** @import {Session} from "./session.js" */
import { Latest, ask, pause } from "./api.js";
import { enable, find, make, onSubmit, part, refill, say, wire } from "./dom.js";

const TYPING_MILLISECONDS = 250;

/** The game's options. A new value is checked as it is typed, and changes nothing until it is applied. @param {Session} session @param {RuleFile} file */
export function showOptions(session, file) {
  const [asking, checking] = [new Latest(), new Latest()];
  /** @type {{option: GameOption, field: HTMLInputElement | HTMLSelectElement}[]} */
  let fields = [];
  const start = find("options-start", HTMLButtonElement);
  const apply = wire("options-apply", () => submit(false));
  onSubmit("options", () => start.ariaDisabled === "true" || submit(true));
  wire("options-usual", () => (fields.forEach(({ option, field }) => (field.value = option.usual)), check()));

  /** Those that are empty or usual are left to the file. */
  const values = () => Object.fromEntries(fields.map(({ option, field }) => [option.name, field.value.trim() || option.usual, option.usual]).filter(([, value, usual]) => value !== usual));
  const isChanged = () => fields.some(({ option, field }) => (field.value.trim() || option.usual) !== option.value);

  /** @param {string} fault */
  function settle(fault) {
    say("options-fault", fault);
    for (const control of [start, apply]) enable(control, isChanged() && !fault);
  }

  /** @param {AbortSignal} signal */
  async function faultIn(signal) {
    const wrong = fields.find(({ option, field }) => option.sort === "number" && Number.isNaN(Number(field.value)));
    return wrong ? `${wrong.option.name} needs a number.` : await file.faultWith(values(), signal);
  }

  async function check() {
    const signal = checking.next();
    settle("");
    await pause(TYPING_MILLISECONDS);
    signal.throwIfAborted();
    settle(await faultIn(signal));
  }

  /** @param {boolean} isNewGame */
  async function submit(isNewGame) {
    const options = values();
    const fault = await faultIn(checking.next());
    settle(fault);
    if (!fault) await file.setOptions(options, isNewGame);
  }

  /** @param {GameOption} option */
  function row(option) {
    const { name, value, usual, sort, about } = option;
    const field = sort === "switch" ? make("select", {}, new Option("yes"), new Option("no")) : make("input", { autocomplete: "off", spellcheck: false });
    Object.assign(field, { value, oninput: check });
    fields.push({ option, field });
    const expected = { switch: "", number: "A number, ", squares: "Squares, such as d4 or a1-c3; " }[sort];
    const notes = [...about.map((line, index) => (index > 0 ? line : `If ${sort === "switch" ? "yes" : value}: ${line}`)), `${expected}${expected ? "u" : "U"}sually ${usual}.`];
    return make("div", {}, make("label", {}, `${name} `, field), make("p", { className: "quiet" }, notes.join(" ")));
  }

  /** @param {Rules} rules */
  async function list({ variants, variant }) {
    refill(part("variant"), variants.length > 0 ? [variantMenu(file, variants, variant ?? "")] : []);
    const options = await ask("options", session.table.source, asking.next());
    fields = [];
    refill(part("option-fields"), options.map(row));
    part("option-list").hidden = options.length === 0;
    say("option-summary", `Options: ${options.map(({ name, value }) => `${name} ${value}`).join(", ")}`);
    settle("");
  }

  let listed = session.rules;
  session.listen(() => {
    const { rules, kept } = session;
    apply.hidden = kept.moves.length === 0 && kept.start === null;
    if (rules && rules !== listed) void list(rules);
    listed = rules;
  });
}

/** @param {RuleFile} file @param {string[]} variants @param {string} chosen */
function variantMenu(file, variants, chosen) {
  const menu = make("select", {}, ...variants.map((variant) => new Option(variant)));
  menu.value = chosen;
  menu.onchange = () => file.setVariant(menu.value).finally(() => (menu.value = chosen));
  return make("label", { className: "variant" }, "Variant ", menu);
}
