import { showGallery } from "./gallery.js";
import { complain, showSilence } from "./notice.js";
import { ignoreRepeats } from "./repeats.js";
import { arrive } from "./route.js";
import { showTable } from "./table.js";
import { showTheme } from "./theme.js";

// Whatever a click set going and then failed is told to the user here.
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  complain(event.reason);
});

async function start() {
  showTheme();
  showSilence();
  ignoreRepeats();
  const { game, arrival } = arrive();
  if (game) await showTable(game, arrival);
  else await showGallery();
}

start().catch((error) => {
  complain(error);
  return showGallery();
});
