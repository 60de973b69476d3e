import { showGallery } from "./gallery.js";
import { complain } from "./notice.js";
import { arrive } from "./route.js";
import { showTable } from "./table.js";
import { showTheme } from "./theme.js";

// Whatever a click set going and then failed is told to the user here.
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  complain(event.reason);
});
// A page holds one game for its whole life, and all that matters is kept, so another game is a reload.
addEventListener("hashchange", () => location.reload());

async function start() {
  showTheme();
  const { game, play } = arrive();
  if (game) await showTable(game, play);
  else await showGallery();
}

start().catch((error) => {
  complain(error);
  return showGallery();
});
