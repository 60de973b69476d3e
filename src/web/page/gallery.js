/** @import {Card} from "./replies.js" */
import { ask } from "./api.js";
import { image, make, part } from "./dom.js";
import { address } from "./route.js";

export async function showGallery() {
  const { folder, files, built_in: builtIn } = await ask("gallery", {});
  part("folder").textContent = files.length > 0 ? folder : `There is no .game file in ${folder}. Open a game below, change it in its Workshop, and save it.`;
  part("files").replaceChildren(...files.map((file) => card(file, [file.game])));
  part("built-in").replaceChildren(...builtIn.map((game) => card(game, [])));
  part("gallery").hidden = false;
}

/** @param {Card} card @param {string[]} details */
function card({ game, title, about, picture }, details) {
  const thumbnail = picture ? image(picture, "") : make("span", { className: "broken" }, "Has errors");
  const lines = [...(picture ? details : []), about ?? ""].map((line) => make("span", { className: "quiet" }, line));
  return make("li", {}, make("a", { href: address(game) }, thumbnail, make("b", {}, title), ...lines));
}
