/** @import {Host, Shared} from "./types.js" */
import { ask, askAbout, connect } from "./api.js";
import { showGallery } from "./gallery.js";
import { complain, warn } from "./notice.js";
import { ignoreRepeats } from "./repeats.js";
import { arrive, markTakenUp } from "./route.js";
import { showTable } from "./table.js";
import { showTheme } from "./theme.js";

/** @param {Host} host @param {string} [embedded] The game of a downloaded page, which has no other. */
export async function start(host, embedded) {
  // Whatever a click set going and then failed is told to the user here.
  addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    complain(event.reason);
  });
  connect(host);
  document.documentElement.dataset.host = host.kind;
  showTheme();
  ignoreRepeats();
  if (embedded !== undefined) return openShared(host, { page: embedded }, true).catch(warn);
  try {
    const { game, arrival, link, isRepeat } = arrive();
    if (link !== null) return await openShared(host, { link }, isRepeat);
    if (game) return await showTable(host, game, arrival);
  } catch (error) {
    warn(error);
    askAbout();
  }
  await showGallery(host);
}

/** @param {Host} host @param {Shared} shared @param {boolean} isRepeat */
async function openShared(host, shared, isRepeat) {
  askAbout(shared);
  const { game, play, notices } = await ask("openLink", {});
  const isByPost = "link" in shared && play.moves.length > 0 && play.levels.every((level) => level === null);
  const advice = isByPost ? ["To answer, make your move, and press Share for a link to send back."] : [];
  await showTable(host, game, { ...play, levels: { ...play.levels }, draft: null, tab: "play-tab", notices: [...notices, ...advice], isRepeat, onKept: "link" in shared ? markTakenUp : undefined });
}
