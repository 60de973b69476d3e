/** @import {Card, Family} from "./replies.js" */
/** @import {Host} from "./types.js" */
import { Latest, ask } from "./api.js";
import { find, image, make, part } from "./dom.js";
import { offerBases, showNewGame } from "./new-game.js";
import { complain } from "./notice.js";
import { showRecentLinks } from "./recent-links.js";
import { address } from "./route.js";

/** @param {Host} host */
export async function showGallery(host) {
  const listing = new Latest();
  const listed = ask("files", {});
  const { built_in: builtIn, featured, families } = await ask("gallery", {});
  /** @param {string[]} games */
  const cardsOf = (games) => games.flatMap((name) => builtIn.filter(({ game }) => game === name));
  part("featured").replaceChildren(...cardsOf(featured).map((game) => card(game, [])));
  /** @param {Family} family */
  const group = ({ heading, games }) => {
    const cards = cardsOf(games).map((game) => card(game, []));
    return make("section", {}, make("h3", {}, heading), make("ul", { className: "cards" }, ...cards));
  };
  part("built-in").replaceChildren(...families.map(group));
  showNewGame();
  showRecentLinks();
  const search = find("search", HTMLInputElement);
  search.oninput = () => narrow(search.value);

  /** @param {{folder: string, games: Card[]}} files */
  function showFiles({ folder, games }) {
    part("folder").textContent = folder;
    part("own").classList.toggle("empty", games.length === 0);
    part("files").replaceChildren(...games.map((file) => card(file, [file.variants > 1 ? `${file.game} · ${file.variants} variants` : file.game])));
    offerBases([[part("own-heading").textContent ?? "", games], ...families.map(({ heading, games }) => /** @type {[string, Card[]]} */ ([heading, cardsOf(games)]))]);
    narrow(search.value);
  }
  // A file that is too slow to load must not keep its owner from the rest, or from deleting it.
  const files = await listed.catch((error) => (complain(error), { folder: "", games: [] }));
  host.joinGallery?.(async () => showFiles(await ask("files", {}, listing.next())));
  showFiles(files);
  part("gallery").hidden = false;
}

/** Shows only the games that have every word of `text`. @param {string} text */
function narrow(text) {
  const sought = text.normalize().toUpperCase().toLowerCase().match(/\S+/g) ?? [];
  const gallery = part("gallery");
  for (const item of /** @type {NodeListOf<HTMLElement>} */ (gallery.querySelectorAll(".cards li"))) item.hidden = !sought.every((word) => item.dataset.words?.includes(word));
  /** @param {Element} element */
  const isEmptied = (element) => sought.length > 0 && !element.querySelector(".cards li:not([hidden])");
  for (const section of gallery.querySelectorAll("section")) section.hidden = isEmptied(section);
  part("first").hidden = sought.length > 0;
  part("unfound").textContent = isEmptied(gallery) ? "No game matches." : "";
}

/** @param {Card} card @param {string[]} details */
function card({ game, title, about, words, picture }, details) {
  const thumbnail = picture ? image(picture, "") : make("span", { className: "broken" }, "Has errors");
  const lines = [...(picture ? details : []), about ?? ""].map((line) => make("span", { className: "quiet" }, line));
  const item = make("li", {}, make("a", { href: address(game) }, thumbnail, make("b", {}, title), ...lines));
  item.dataset.words = words;
  return item;
}
