/** @import {Findings} from "./replies.js" */
/** @import {Session} from "./session.js" */
import { ask, pause, uniqueName } from "./api.js";
import { button, download, enable, find, image, make, onSubmit, part, say, wire } from "./dom.js";

const POLL_MILLISECONDS = 250;

/** Solving and self-play. On a server, they outlast a reload. @param {Session} session */
export function showStudyTab(session) {
  const progress = find("progress", HTMLProgressElement);
  const starters = [wire("solve", () => start({ task: "solve" })), find("start-analysis", HTMLButtonElement)];
  const strengths = find("strengths", HTMLInputElement);
  onSubmit("analyze", () => start({ task: "analyze", games: find("games", HTMLInputElement).valueAsNumber, nodes: numbersIn(strengths.value) }));
  const echo = () => say("strengths-read", `Positions searched for each move: ${numbersIn(strengths.value).map((nodes) => (nodes === 0 ? "none (random play)" : nodes.toLocaleString("en"))).join("; ")}.`);
  strengths.oninput = echo;
  echo();
  wire("cancel", () => ask("pollJob", { id: session.kept.job, cancel: true }));

  /** @type {string | null} */
  let caveat = null;
  session.listen(() => staleness(session) !== caveat && draw());

  function draw() {
    const { job, findings } = session.kept;
    caveat = staleness(session);
    Object.assign(part("outdated"), { textContent: caveat, hidden: !caveat });
    part("running").hidden = job === null;
    for (const starter of starters) enable(starter, job === null);
    part("findings").replaceChildren(...(findings ? report(session, findings, !caveat) : []));
  }

  let isStarting = false;
  /** @param {object} task */
  async function start(task) {
    if (isStarting || session.kept.job) return;
    isStarting = true;
    const studied = subject(session);
    const { id } = await ask("startJob", { id: uniqueName(), table: session.table, ...task }).finally(() => (isStarting = false));
    session.keep({ job: id, studied, findings: null });
    await follow();
  }

  async function follow() {
    draw();
    try {
      while (session.kept.job) {
        const { stage, done, total, result } = await ask("pollJob", { id: session.kept.job });
        if (result) return session.keep({ findings: result });
        part("stage").textContent = `${stage || "Starting"}: ${done.toLocaleString()}${total ? ` of ${total}` : ""}`;
        if (total) progress.value = done / total;
        else progress.removeAttribute("value");
        await pause(POLL_MILLISECONDS);
      }
    } finally {
      session.keep({ job: null });
      draw();
    }
  }
  void follow();
}

/** A comma before just three digits groups thousands, and any other parts two numbers. @param {string} text */
const numbersIn = (text) => (text.match(/[1-9]\d{0,2}(,\d{3})+(?!\d)|\d+/g) ?? []).map((number) => Number(number.replaceAll(",", "")));

/** What a study of the board would be about. Earlier moves count, since a rule may look back at them. @param {Session} session */
function subject({ rules, kept: { start, moves, cursor } }) {
  return { stamp: rules?.stamp, play: JSON.stringify([start, moves.slice(0, cursor)]) };
}

/** Why the last study is not about what the board shows, if it is not. @param {Session} session */
function staleness(session) {
  const [{ job, findings, studied }, { stamp, play }] = [session.kept, subject(session)];
  if (!job && !findings) return null;
  if (!studied) return "This study is old, and may be of other rules or another position.";
  if (studied.stamp !== stamp) return "This study is old: the rules or their options have changed since it began.";
  return studied.play === play ? null : "This study is of another position than the one on the board.";
}

/** @param {Session} session @param {Findings} findings @param {boolean} isCurrent */
function report(session, { headline, notes, position, best_moves: best = [], line = [], chart, tables = [], report: page }, isCurrent) {
  /** @param {string} lead @param {string[]} moves */
  const listing = (lead, moves) => (moves.length > 0 ? [make("p", {}, make("b", {}, lead), moves.join(" "))] : []);
  return [
    make("h2", {}, headline),
    ...(position ? [make("p", { className: "quiet" }, `From ${position}`)] : []),
    ...listing("Best moves: ", best),
    ...listing("Best line: ", line),
    ...(line.length > 0 && isCurrent ? [button("Put the line in the move list", () => session.play(line, 0))] : []),
    ...(chart ? [image(chart, "The results at each strength")] : []),
    ...tables.map(table),
    ...notes.map((note) => make("p", { className: "quiet" }, note)),
    ...(page ? [button("Download the report, with heat maps", () => download(`${session.stem}-balance.html`, page))] : []),
  ];
}

/** One with more columns than rows is turned on its side, to fit the panel. @param {string[][]} rows The first has the headings. */
function table(rows) {
  const isTurned = rows[0].length > rows.length;
  const lines = isTurned ? rows[0].map((_, column) => rows.map((cells) => cells[column] ?? "")) : rows;
  return make("table", {}, ...lines.map((cells, row) => make("tr", {}, ...cells.map((cell, column) => make((isTurned ? column : row) === 0 && cell ? "th" : "td", {}, cell)))));
}
