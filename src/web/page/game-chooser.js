import { button, find, make, part, say, wire } from "./dom.js";

/**
 * Asks which game of a file to open. Resolves to its number from 1, or to null.
 * @param {string} name
 * @param {string[]} games
 * @returns {Promise<number | null>}
 */
export function chooseGame(name, games) {
  const [dialog, search] = [find("choosing", HTMLDialogElement), find("game-search", HTMLInputElement)];
  const items = games.map((summary, place) => {
    const choice = button("", () => dialog.close(String(place + 1)));
    choice.append(make("span", { className: "quiet" }, `${place + 1} `), make("span", {}, summary));
    return make("li", {}, choice);
  });
  function filter() {
    const words = search.value.toLowerCase().split(/\s+/);
    const found = items.filter((item) => words.every((word) => item.textContent?.toLowerCase().includes(word)));
    part("game-list").replaceChildren(...found);
    say("game-count", found.length < games.length ? `${found.length} of ${games.length} games` : `${name} has ${games.length} games.`);
  }
  search.value = dialog.returnValue = "";
  search.oninput = filter;
  wire("unchoose", () => dialog.close(""));
  filter();
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(Number(dialog.returnValue) || null)));
}
