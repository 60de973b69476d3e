/** @import {Findings} from "./types.js" */
/** @import {Session} from "./session.js" */
import { ask, pause } from "./api.js";
import { button, download, find, image, make, onSubmit, part, wire } from "./dom.js";

const POLL_MILLISECONDS = 250;

/** Solving and self-play. Both run on the server, and so outlast a reload. @param {Session} session */
export function showStudyTab(session) {
  const progress = find("progress", HTMLProgressElement);
  const starters = [wire("solve", () => start({ task: "solve" })), find("start-analysis", HTMLButtonElement)];
  onSubmit("analyze", () => {
    const nodes = find("strengths", HTMLInputElement).value.match(/\d+/g)?.map(Number);
    return start({ task: "analyze", games: find("games", HTMLInputElement).valueAsNumber, nodes });
  });
  wire("cancel", () => ask("pollJob", { id: session.kept.job, cancel: true }));

  function draw() {
    const { job, findings } = session.kept;
    part("running").hidden = job === null;
    for (const starter of starters) starter.disabled = job !== null;
    part("findings").replaceChildren(...(findings ? report(session, findings) : []));
  }

  /** @param {object} task */
  async function start(task) {
    const { id } = await ask("startJob", { table: session.table, ...task });
    session.keep({ job: id, findings: null });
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

/** @param {Session} session @param {Findings} findings */
function report(session, { headline, notes, position, best_moves: best = [], line = [], chart, tables = [], report: page }) {
  /** @param {string} lead @param {string[]} moves */
  const listing = (lead, moves) => (moves.length > 0 ? [make("p", {}, make("b", {}, lead), moves.join(" "))] : []);
  /** @param {string[][]} rows */
  const table = (rows) => make("table", {}, ...rows.map((cells, index) => make("tr", {}, ...cells.map((cell) => make(index > 0 ? "td" : "th", {}, cell)))));
  const showLine = () => {
    const played = session.view?.position === position ? session.kept.moves.slice(0, session.view?.cursor) : null;
    if (!played) throw new Error("The board has moved on from the position that was solved.");
    return session.change({ moves: [...played, ...line], cursor: played.length, begun: [] });
  };
  return [
    make("h3", {}, headline),
    ...(position ? [make("p", { className: "quiet" }, `From ${position}`)] : []),
    ...listing("Best moves: ", best),
    ...listing("Best line: ", line),
    ...(line.length > 0 ? [button("Put the line in the move list", showLine)] : []),
    ...(chart ? [image(chart, "The results at each strength")] : []),
    ...tables.map(table),
    ...notes.map((note) => make("p", { className: "quiet" }, note)),
    ...(page ? [button("Download the report, with heat maps", () => download(`${session.stem}-balance.html`, page))] : []),
  ];
}
