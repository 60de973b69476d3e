/** @import {Stored} from "./replies.js" */
/** @import {Arrival, Greeting, Host} from "./types.js" */
import { ask, isShared } from "./api.js";
import { Arranger } from "./arranger.js";
import { Board } from "./board.js";
import { showCard } from "./card.js";
import { showChoices } from "./choices.js";
import { Coach } from "./coach.js";
import { download, part, wire } from "./dom.js";
import { showEarlier } from "./earlier.js";
import { showExhibit } from "./exhibit.js";
import { showGuides } from "./guides.js";
import { followPointer } from "./input.js";
import { Inquirer } from "./inquirer.js";
import { followCursor, followShortcuts } from "./keys.js";
import { showLettering } from "./lettering.js";
import { showMarks } from "./marks.js";
import { showMoveList } from "./move-list.js";
import { Mover } from "./mover.js";
import { notify } from "./notice.js";
import { showOptions } from "./options.js";
import { showPlayTab } from "./play-tab.js";
import { showPositionTab } from "./position-tab.js";
import { showPrompt } from "./prompt.js";
import { showRemarks } from "./remarks.js";
import { showReview } from "./review-panel.js";
import { Review } from "./review.js";
import { guardLeaving } from "./route.js";
import { RuleFile } from "./rule-file.js";
import { showScenarioDialog } from "./scenario-dialog.js";
import { showSeats } from "./seats.js";
import { Session } from "./session.js";
import { showShareDialog } from "./share-dialog.js";
import { showStudyTab } from "./study-tab.js";
import { showTabs } from "./tabs.js";
import { showTests } from "./test-panel.js";
import { Tester } from "./tester.js";
import { showWhy } from "./why-panel.js";
import { showWorkshopTab } from "./workshop-tab.js";

/** Opens a game, and joins the parts of the page to it. @param {Host} host @param {string} game @param {Arrival | Greeting | null} arrival */
export async function showTable(host, game, arrival) {
  const { folder, stored } = await ask("watch", { game });
  const session = new Session(folder, game);
  const file = openFile(session, stored);
  // In a frame, the question would seem to come from the site around it.
  if (top === self) guardLeaving(() => session.keeper.isAtRisk);

  // These hear of a change before the parts that show them do.
  const [coach, review, tester] = [new Coach(session), new Review(session), new Tester(session, file)];
  const [mover, board] = [new Mover(session, coach), new Board(session)];
  const inquirer = new Inquirer(session, file, coach);
  const arranger = new Arranger(session, board);
  const hand = () => (session.kept.setAside ? arranger : mover);
  const openTab = showTabs(session);
  followPointer(session, board, hand);
  followCursor(session, board, hand, mover);
  followShortcuts(session, mover);
  showMarks(session, board, coach);
  showGuides(session, board, mover);
  showLettering(session);
  showSeats(session, board, mover);
  showPrompt(session, mover, coach);
  showChoices(session, board, mover, () => (openTab("play-tab"), review.start()));
  showPlayTab(session, file, coach, review);
  showCard(session, board, coach);
  showReview(session, review);
  showMoveList(session, review);
  showRemarks(session);
  showOptions(session, file);
  showRules(session);
  const reveal = showWorkshopTab(session, file, inquirer, () => openTab("workshop-tab"));
  showWhy(session, board, inquirer, reveal);
  showTests(session, file, tester);
  showExhibit(session, tester);
  showScenarioDialog(session, file, tester);
  showPositionTab(session, board, arranger);
  showStudyTab(session);
  showEarlier(session, file);
  showShareDialog(host, session, file);
  host.joinTable?.(session, file);

  if (arrival && "moves" in arrival && !(arrival.isRepeat && session.kept.good)) {
    if (arrival.tab) openTab(arrival.tab);
    await file.takeUp(arrival);
  } else {
    if (arrival && !("moves" in arrival)) arrival.notices.forEach((notice) => notify(notice));
    await file.check();
  }
  if (!session.rules) openTab("workshop-tab");
  part("table").hidden = false;
  if (!isShared()) void file.watch();
  return session;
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
