/** @import {Session} from "./session.js" */
import { part } from "./dom.js";

/** Returns the function that opens a tab, by its panel's id. The last tabs may be hidden. @param {Session} session */
export function showTabs(session) {
  const tabs = [...part("tabs").querySelectorAll("button")];
  const panels = tabs.map((tab) => tab.getAttribute("aria-controls") ?? "");
  const offered = tabs.filter((tab) => !tab.hidden).length;
  /** @param {string} wanted */
  const open = (wanted) => {
    const chosen = panels.slice(0, offered).includes(wanted) ? wanted : panels[0];
    session.keep({ tab: chosen });
    part("table").dataset.tab = chosen;
    panels.forEach((panel, index) => {
      part(panel).hidden = panel !== chosen;
      Object.assign(tabs[index], { ariaSelected: String(panel === chosen), tabIndex: panel === chosen ? 0 : -1 });
    });
    session.announce();
  };
  tabs.forEach((tab, index) => (tab.onclick = () => open(panels[index])));
  part("tabs").onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const next = (panels.indexOf(session.kept.tab) + step + offered) % offered;
    open(panels[next]);
    tabs[next].focus();
  };
  open(session.kept.tab);
  return open;
}
