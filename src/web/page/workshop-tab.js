/** @import {Editor} from "./editor.js" */
/** @import {Inquirer} from "./inquirer.js" */
/** @import {Problem} from "./replies.js" */
/** @import {RuleFile} from "./rule-file.js" */
/** @import {Session} from "./session.js" */
import { ask } from "./api.js";
import { button, enable, find, make, onSubmit, part, refill, wire } from "./dom.js";
import { notify } from "./notice.js";

/**
 * The rule text, its errors, and saving it. Returns a way to show a part of the text.
 * @param {Session} session @param {RuleFile} file @param {Inquirer} inquirer @param {() => void} open
 */
export function showWorkshopTab(session, file, inquirer, open) {
  /** @type {Editor | undefined} */
  let editor;
  /** @type {Promise<void> | undefined} */
  let loading;
  const isZillions = session.ending === ".zrf";
  async function loadEditor() {
    const { Editor } = await import("./editor.js");
    editor = await Editor.open(part("rule-text"), file, { onSelect: (range) => inquirer.select(range), onFormat: () => isZillions || format(), comment: isZillions ? ";" : "#" });
    editor.show();
  }
  /** A button may be pressed while the editor is on its way. */
  const loaded = async () => (await loading, editor);
  async function format() {
    const { source } = file;
    const { text } = await ask("format", source);
    if (text === source.text) notify("The text is laid out already.");
    else if ((await loaded())?.text === source.text) editor?.layOut(text);
  }
  wire("format", format).hidden = wire("explain-word", async () => (await loaded())?.explainWord()).hidden = isZillions;

  const name = find("file-name", HTMLInputElement);
  name.placeholder = `my-variant${session.ending}`;
  const diskText = part("disk-text");
  const save = wire("save-rules", () => file.save());
  save.hidden = file.isReadOnly;
  const revert = wire("revert", () => file.replaceDraft(null));
  wire("save-over", () => file.saveOver());
  onSubmit("save-as", () => file.saveAs(name.value.trim()));
  addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "s") return;
    event.preventDefault();
    if (!session.kept.draft && session.kept.tab !== "workshop-tab") return part("save-game").click();
    if (!file.isReadOnly) return void file.save();
    open();
    name.focus();
  });

  const ownName = file.isBuiltIn ? `${session.game}.game` : session.game;
  /** @param {Problem} problem */
  const item = ({ severity, message, hint, file: where, line, range, fixes = [] }) => {
    const place = line ? `${where === ownName ? "Line" : `${where}, line`} ${line}: ` : "";
    const words = [make("b", {}, place + message), ...(hint ? [make("br"), make("span", { className: "quiet" }, hint)] : [])];
    const { checked } = file;
    const mends = fixes.map((fix) => button(fix.title.replaceAll("`", ""), async () => (await loaded())?.apply(fix, checked)));
    return make("li", { className: severity }, make("button", { onclick: async () => range && (await loaded())?.select(range) }, ...words), ...mends);
  };

  /** @type {Problem[] | null} */
  let listed = null;
  session.listen(() => {
    const { problems } = file;
    const isEdited = session.kept.draft !== null;
    const errors = problems.filter(({ severity }) => severity === "error").length;
    const states = [file.isBuiltIn ? "built in" : file.isReadOnly ? "from a link" : "", isEdited ? "not saved" : "", errors > 0 && session.rules ? "the board has the last rules that loaded" : ""];
    part("file-state").textContent = [ownName, ...states.filter(Boolean)].join(" · ");
    enable(save, isEdited && !file.isInConflict);
    enable(revert, isEdited);
    const conflict = "The file has changed since your edits began, and has been left alone.";
    Object.assign(part("conflict"), { textContent: file.trouble ?? conflict, hidden: !file.trouble && !file.isInConflict });
    part("on-disk").hidden = !file.isInConflict || file.trouble !== null;
    if (diskText.textContent !== file.stored.text) diskText.textContent = file.stored.text;
    Object.assign(part("problem-count"), { textContent: errors, hidden: errors === 0 });
    if (session.kept.tab === "workshop-tab") loading ??= loadEditor().catch(() => void (part("no-editor").hidden = false));
    editor?.show();
    if (problems !== listed) refill(part("problems"), problems.map(item));
    listed = problems;
  });
  return async (/** @type {[number, number]} */ range) => (await loaded())?.reveal(range);
}
