/** @import {Arrival} from "./route.js" */
/** @import {Stored} from "./types.js" */
import { ask } from "./api.js";
import { Arranger } from "./arranger.js";
import { Board } from "./board.js";
import { download, part, wire } from "./dom.js";
import { followKeys, followPointer } from "./input.js";
import { Mover } from "./mover.js";
import { notify } from "./notice.js";
import { showPlayTab } from "./play-tab.js";
import { showPositionTab } from "./position-tab.js";
import { RuleFile } from "./rule-file.js";
import { showSeats } from "./seats.js";
import { Session, TOP_LEVEL } from "./session.js";
import { showStudyTab } from "./study-tab.js";
import { showTabs } from "./tabs.js";
import { showWorkshopTab } from "./workshop-tab.js";

/** Opens a game, and joins the parts of the page to it. @param {string} game @param {Arrival | null} arrival */
export async function showTable(game, arrival) {
  const { folder, stored } = await ask("watch", { game });
  const session = new Session(folder, game);
  const file = openFile(session, stored);
  session.share(() => document.hasFocus(), () => addEventListener("focus", () => location.reload()));

  const board = new Board(session);
  const [mover, arranger] = [new Mover(session, board), new Arranger(session, board)];
  const hand = () => (session.kept.setAside ? arranger : mover);
  followPointer(session, board, hand);
  followKeys(session, board, hand, mover);
  showSeats(session, board, mover);
  showPlayTab(session, file);
  showRules(session);
  showWorkshopTab(session, file);
  showPositionTab(session, board, arranger);
  showStudyTab(session);
  const openTab = showTabs(session);

  if (arrival) takeUp(session, file, arrival);
  await file.check();
  if (!session.rules) openTab("workshop-tab");
  part("table").hidden = false;
  await file.watch();
}

/** If the file has gone, what was typed or last loaded can be saved again. @param {Session} session @param {Stored | {error: string}} stored */
function openFile(session, stored) {
  if (!("error" in stored)) return new RuleFile(session, stored);
  const known = session.kept.draft ?? session.kept.good;
  if (!known) throw new Error(stored.error);
  session.keep({ draft: { text: known.text, version: "" } });
  return new RuleFile(session, { text: "", version: "" });
}

/** @param {Session} session */
function showRules(session) {
  wire("export-sheet", async () => download(`${session.stem}.html`, (await ask("export", { table: session.table, form: "sheet" })).text));
  let shown = session.rules;
  session.listen(() => {
    part("title").textContent = (session.rules?.title ?? session.game) + (session.kept.draft ? " (edited)" : "");
    document.title = `${part("title").textContent} · Gambol`;
    if (session.rules !== shown) part("sheet").innerHTML = session.rules?.sheet ?? "";
    shown = session.rules;
  });
}

/** @param {Session} session @param {RuleFile} file @param {Arrival} arrival */
function takeUp(session, file, { options, start, moves, computer, players = [] }) {
  const before = structuredClone(session.kept);
  /** @param {string} name @param {number} player */
  const level = (name, player) => [player, computer?.includes(name) ? (session.level(player) ?? TOP_LEVEL) : null];
  const levels = computer ? Object.fromEntries(players.map(level)) : before.levels;
  session.keep({ options, start, moves, cursor: moves.length, begun: [], setAside: null, levels });
  if (before.moves.length === 0) return;
  notify("This game has replaced the one that was in play.", async () => {
    session.keep(before);
    await file.check();
    await session.change();
  });
}
