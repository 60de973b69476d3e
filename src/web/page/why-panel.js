/** @import {Board} from "./board.js" */
/** @import {Inquirer, Subject} from "./inquirer.js" */
/** @import {Evaluated, Explained, Traced, Watch} from "./replies.js" */
/** @import {Session} from "./session.js" */
import { watcher } from "./changes.js";
import { button, counted, find, layer, make, part, refill, say, wire } from "./dom.js";

/** @type {[Subject, string][]} */
const SUBJECTS = [["click", "Last click"], ["move", "Last move"], ["ending", "End rules"]];

/**
 * The value of the selected text and the story of a move, with their squares lit on the board.
 * @param {Session} session @param {Board} board @param {Inquirer} inquirer @param {(range: [number, number]) => void} reveal
 */
export function showWhy(session, board, inquirer, reveal) {
  const drawer = find("why", HTMLDetailsElement);
  wire("ask-why", () => Object.assign(drawer, { open: !drawer.open, hidden: false }));
  drawer.ontoggle = () => inquirer.follow(drawer.open ? (inquirer.subject ?? "click") : null);
  const choices = SUBJECTS.map(([subject, label]) => button(label, () => inquirer.follow(subject)));
  part("subjects").append(...choices);

  /** The line of the story that has been pressed. @type {{control: HTMLElement, squares: string[]} | null} */
  let pressed = null;
  /** @param {string[]} squares @param {[number, number] | null} range @param {(Node | string)[]} words */
  function line(squares, range, ...words) {
    const control = make("button", { type: "button", ariaPressed: "false" }, ...words);
    control.onclick = () => {
      if (pressed) pressed.control.ariaPressed = "false";
      pressed = pressed?.control === control ? null : { control, squares };
      control.ariaPressed = String(pressed !== null);
      if (range && inquirer.isCurrent) reveal(range);
      session.announce();
    };
    return control;
  }

  /** @param {Watch[]} watches @returns {HTMLElement[]} */
  const tree = (watches) => (watches.length === 0 ? [] : [make("ul", {}, ...watches.map(({ words, squares, parts }) => make("li", {}, line(squares, null, words), ...tree(parts))))]);

  /** @param {Traced} step */
  const told = ({ file, line: number, range, text, watches, notes, refusal, squares }) => {
    const place = number ? make("span", { className: "quiet" }, `${file ? `${file}:` : "Line "}${number}: `) : "";
    const isPlain = refusal !== null || inquirer.subject === "ending" || watches.length === 0;
    return make(
      "li",
      {},
      line(squares, range, place, make("b", {}, text)),
      ...notes.map((note) => make("p", {}, note)),
      ...(refusal ? [make("p", { className: "fault" }, refusal)] : []),
      ...(isPlain ? tree(watches) : [make("details", {}, make("summary", { className: "quiet" }, "What it saw"), ...tree(watches))]),
    );
  };

  /** @param {Explained} story */
  const parts = ({ steps, ways, more_ways }) => [
    ...(steps.length > 0 ? [make("ol", {}, ...steps.map(told))] : []),
    ...ways.flatMap((way, place) => [make("h3", {}, `Way ${place + 1}`), make("ol", {}, ...way.map(told))]),
    ...(more_ways > 0 ? [make("p", {}, `At least ${counted(more_ways, "more way")} failed too.`)] : []),
  ];

  const [isNewStory, isNewLight] = [watcher(), watcher()];
  session.listen(() => {
    const { value, story, subject } = inquirer;
    part("ask-why").ariaExpanded = String(subject !== null);
    choices.forEach((choice, place) => (choice.ariaPressed = String(SUBJECTS[place][0] === subject)));
    say("value", inWords(value));
    if (isNewStory(story)) {
      pressed = null;
      say("verdict", story?.verdict ?? "");
      refill(part("story"), story ? parts(story) : []);
      part("story").querySelector("li:has(> .fault)")?.scrollIntoView({ block: "nearest" });
    }
    const isSeen = session.kept.tab === "workshop-tab" && !session.isStale;
    if (!isNewLight(value, story, pressed, isSeen, session.scenery)) return;
    const refusing = [...(story?.steps ?? []), ...(story?.ways.flat() ?? [])].filter(({ refusal }) => refusal);
    const squares = value && "value" in value ? value.value.watch.squares : (pressed?.squares ?? refusing.flatMap((step) => step.squares));
    layer("lit").replaceChildren(...[...new Set(isSeen ? squares : [])].map((square) => board.cell(square, "lit")));
  });
}

/** @param {Evaluated | null} evaluated */
function inWords(evaluated) {
  if (!evaluated) return "";
  if ("absence" in evaluated) return `That has no value here. ${evaluated.absence}`;
  const { watch, context } = evaluated.value;
  return context ? `${watch.words} (${context})` : watch.words;
}
