/** @import {Session} from "./session.js" */
import { part } from "./dom.js";

/** Returns the function that opens a tab, by its panel's id. @param {Session} session */
export function showTabs(session) {
  const tabs = [...part("tabs").querySelectorAll("button")];
  const panels = tabs.map((tab) => tab.getAttribute("aria-controls") ?? "");
  /** @param {string} chosen */
  const open = (chosen) => {
    session.keep({ tab: chosen });
    part("table").dataset.tab = chosen;
    panels.forEach((panel, index) => {
      part(panel).hidden = panel !== chosen;
      tabs[index].ariaSelected = String(panel === chosen);
    });
  };
  tabs.forEach((tab, index) => (tab.onclick = () => open(panels[index])));
  open(session.kept.tab);
  return open;
}
