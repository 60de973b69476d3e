/** @import {Host, Shared} from "./types.js" */
import { ask, askAbout, connect } from "./api.js";
import { part } from "./dom.js";
import { showGallery } from "./gallery.js";
import { complain, warn } from "./notice.js";
import { noteEdition, rememberLink } from "./recent-links.js";
import { ignoreRepeats } from "./repeats.js";
import { arrive, markTakenUp } from "./route.js";
import { showTable } from "./table.js";
import { showTheme } from "./theme.js";

const TITLE_LETTERS = 80;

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
    if (game) return void (await showTable(host, game, arrival));
  } catch (error) {
    warn(error);
    askAbout();
  }
  await showGallery(host);
}

/** @param {Host} host @param {Shared} shared @param {boolean} isRepeat */
async function openShared(host, shared, isRepeat) {
  askAbout(shared);
  const { game, play, edition, notices } = await ask("openLink", {});
  const arrival = { ...play, levels: { ...play.levels }, draft: null, tab: "play-tab", notices, isRepeat };
  if (!("link" in shared)) return void (await showTable(host, game, arrival));
  const session = await showTable(host, game, { ...arrival, onKept: markTakenUp });
  rememberLink(session.folder, { title: (session.rules?.title ?? game).slice(0, TITLE_LETTERS), link: shared.link });
  if (!isRepeat && noteEdition(session.stem, edition)) warn("This link's rules, options or art are not those of the last link to this game.");
  const advise = () => (part("by-link").hidden = !session.view || session.view.result !== null || session.levels.some((level) => level !== null) || session.levels.length < 2);
  session.listen(advise);
  advise();
}
