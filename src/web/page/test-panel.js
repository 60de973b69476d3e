/** @import {Exhibit, Problem, ScenarioTests, SnapshotTest, Tested} from "./replies.js" */
/** @import {RuleFile} from "./rule-file.js" */
/** @import {Session} from "./session.js" */
/** @import {Tester} from "./tester.js" */
import { watcher } from "./changes.js";
import { button, counted, enable, find, make, part, refill, say, wire } from "./dom.js";
import { after, gains } from "./exhibit.js";
import { notify } from "./notice.js";

/** More of a snapshot than this is for an editor. */
const MOST_LINES = 2000;

/** The report of the rule file's tests. @param {Session} session @param {RuleFile} file @param {Tester} tester */
export function showTests(session, file, tester) {
  const drawer = find("tests", HTMLDetailsElement);
  const test = wire("test", () => {
    if (file.isReadOnly && !session.kept.draft) return notify("Change a rule, and Test shows what that does. For tests of your own, save this game as a new file.");
    Object.assign(drawer, { hidden: false, open: true });
    return tester.run();
  });

  /** @param {Exhibit} exhibit @param {(Node | string)[]} words */
  const finding = (exhibit, ...words) => {
    const choice = button("", () => {
      tester.show(exhibit);
      part("exhibit").scrollIntoView({ block: "nearest" });
    });
    Object.assign(choice, { className: "finding", ariaPressed: String(tester.shown?.exhibit === exhibit) }).append(...words);
    return choice;
  };
  /** Its button goes when it has worked, so the keyboard is left on Test. @param {string} label @param {() => Promise<void>} action */
  const writing = (label, action) => button(session.kept.draft ? `Save and ${label.toLowerCase()}` : label, () => (test.focus(), action()));

  /** @param {SnapshotTest} snapshot */
  const snapshotPart = ({ file: where, state, text, changes }) => {
    if (state === "same") return [make("p", {}, `It plays as ${where ? `${where.name} says` : "the unedited game does"}.`)];
    const words = state === "missing" ? `There is no snapshot ${where?.name} yet. It will record how the game plays now.` : where ? `The game no longer plays as ${where.name} says.` : "It differs from the unedited game.";
    const accept = where ? [Object.assign(writing("Accept", () => tester.accept()), { className: "main" })] : [];
    const unfound = state === "changed" && changes.length === 0 ? [make("p", { className: "quiet" }, "No position was found that plays differently.")] : [];
    return [
      make("div", { className: "row" }, make("p", {}, words), ...accept),
      ...changes.map((exhibit) => finding(exhibit, make("b", {}, after(exhibit)), ": ", gains(exhibit) || (exhibit.facts?.[1] ?? ""))),
      ...unfound,
      make("details", { open: unfound.length > 0 }, make("summary", {}, state === "missing" ? "Read it" : "The change as text"), lines(text, state === "changed")),
    ];
  };

  /** @param {ScenarioTests} scenarios */
  const scenarioPart = ({ file: where, problems, failures }) => [
    ...(problems.length > 0 ? [make("p", {}, make("b", {}, `${where.name} cannot be read.`), ...problems.map(missed))] : []),
    ...failures.map((failure) => {
      const words = [make("b", {}, `${failure.title} fails.`), ...failure.problems.map(missed)];
      const mend = failure.is_mendable ? [writing("Expect this instead", () => tester.mend(failure))] : [];
      return make("div", { className: "failure" }, failure.exhibit ? finding(failure.exhibit, ...words) : make("p", {}, ...words), ...mend);
    }),
  ];

  const hasChanged = watcher();
  session.listen(() => {
    const { tested, failure, isRunning, isOutdated, shown } = tester;
    enable(test, !isRunning);
    say("test-state", isRunning ? "running…" : isOutdated ? "the rules have changed since" : tested ? verdict(tested) : failure && "not run");
    part("test-state").className = isRunning || isOutdated ? "quiet" : tested && passes(tested) ? "passed" : "fault";
    if (!hasChanged(tested, failure, isOutdated, shown, session.kept.draft === null)) return;
    const notes = (tested?.notes ?? []).map((note) => make("p", { className: "quiet" }, note));
    const report = tested ? [...snapshotPart(tested.snapshot), ...(tested.scenarios ? scenarioPart(tested.scenarios) : []), ...notes] : [make("p", {}, failure)];
    if (isOutdated) for (const control of report.flatMap((one) => [one, ...one.querySelectorAll("button")])) if (control instanceof HTMLButtonElement) control.disabled = true;
    refill(part("test-report"), report);
  });
}

/** @param {Tested} tested */
const passes = ({ snapshot, scenarios }) => snapshot.state === "same" && !scenarios?.problems.length && !scenarios?.failures.length;

/** @param {Tested} tested */
function verdict(tested) {
  const { count = 0, failures = [], problems = [] } = tested.scenarios ?? {};
  const scenarios = problems.length > 0 ? "scenarios not run" : failures.length > 0 ? `${failures.length} of ${counted(count, "scenario")} failed` : counted(count, "scenario");
  return `${passes(tested) ? "passed" : "failed"} (snapshot ${tested.snapshot.state === "same" ? "unchanged" : tested.snapshot.state}, ${scenarios})`;
}

/** @param {Problem} problem */
const missed = ({ message, hint, file, line }) => make("span", { className: "miss" }, `${message}${hint ? `; ${hint}` : ""} `, make("span", { className: "quiet" }, line ? `${file}, line ${line}` : ""));

/** @param {string} text @param {boolean} isDiff */
function lines(text, isDiff) {
  const all = text.trimEnd().split("\n");
  const line = (/** @type {string} */ words) => make("span", { className: (isDiff && { "+": "gained", "-": "lost" }[words[0]]) || "" }, `${words}\n`);
  const rest = all.length > MOST_LINES ? [`… and ${counted(all.length - MOST_LINES, "more line")}`] : [];
  return make("pre", {}, ...all.slice(0, MOST_LINES).map(line), ...rest);
}
