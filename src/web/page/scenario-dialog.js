/** @import {RuleFile} from "./rule-file.js" */
/** @import {Session} from "./session.js" */
/** @import {Tester} from "./tester.js" */
import { ask } from "./api.js";
import { find, onSubmit, part, say, wire } from "./dom.js";
import { notify } from "./notice.js";

/** Shows the scenario that the position on the board would pass, and adds it under a name. @param {Session} session @param {RuleFile} file @param {Tester} tester */
export function showScenarioDialog(session, file, tester) {
  const [dialog, name] = [find("adding", HTMLDialogElement), find("scenario-name", HTMLInputElement)];
  /** The computer may move on while a name is being typed. */
  let table = session.table;
  wire("add-scenario", async () => {
    if (file.isReadOnly) {
      part("file-name").focus();
      return notify(`${file.isBuiltIn ? "A built-in game" : "A game from a link"} has no tests of yours. Save it as a new file first; your moves go with it.`);
    }
    tester.show(null);
    await file.check();
    if (file.problems.some(({ severity }) => severity === "error")) return notify("The rules have an error. Mend it first, so that the board shows what they do.");
    table = session.table;
    const { text } = await ask("export", { table, form: "scenario" });
    const isEdited = session.kept.draft !== null;
    const about = ["From now on, Test holds the rules to this.", table.begun.length > 0 && "It stops before the turn that has been begun.", isEdited && "Your edits are saved first."];
    say("scenario-about", about.filter(Boolean).join(" "));
    say("scenario-text", text.replace(/^.*\n.*\n/, ""));
    say("scenario-fault", "");
    say("write-scenario", isEdited ? "Save and add" : "Add");
    dialog.showModal();
  });
  wire("unadd", () => dialog.close());
  onSubmit("scenario-form", async () => {
    try {
      notify(`The scenario is in ${await tester.addScenario(table, name.value)}.`);
      name.value = "";
      dialog.close();
    } catch (error) {
      say("scenario-fault", error instanceof Error ? error.message : String(error));
    }
  });
}
