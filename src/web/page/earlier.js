/** @import {Entry} from "./archive.js" */
/** @import {RuleFile} from "./rule-file.js" */
/** @import {Session} from "./session.js" */
/** @import {Work} from "./types.js" */
import { button, counted, make, part, refill, timeStamp } from "./dom.js";
import { notify } from "./notice.js";
import { includes, workIn } from "./work.js";

const MOVES_SHOWN = 4;
const WORDS = {
  games: { replaced: "Your game is kept in Earlier games.", elsewhere: "Another tab has played this game differently." },
  texts: { replaced: "Your text is kept in Earlier texts.", elsewhere: "Another tab has other edits to these rules." },
};

/** @param {Work} work */
const kindOf = (work) => ("text" in work ? "texts" : "games");

/** The ways back to work that was replaced, here or in another tab. @param {Session} session @param {RuleFile} file */
export function showEarlier(session, file) {
  const { keeper } = session;
  /** @param {Work} work */
  const restore = (work) => ("text" in work ? file.replaceDraft(work) : file.takeUp(work));

  /** @param {Entry} entry */
  function item({ time, work }) {
    const choice = button("", () => restore(work));
    choice.append(make("span", { className: "gist" }, "text" in work ? difference(work.text, file.stored.text) : gist(work)), timeStamp(time));
    return make("li", {}, choice);
  }

  /** @param {Entry[]} entries */
  function forget(entries) {
    if (!confirm("Delete everything in this list? That cannot be taken back.")) return;
    keeper.archive.remove(entries);
    // There may now be room for what could not be stored.
    keeper.keep({});
  }

  /** @type {Record<string, string>} */
  const listed = {};
  function draw() {
    part("unstored").hidden = !keeper.isAtRisk;
    const present = [...workIn(session.kept), { text: file.text, version: "" }];
    const absent = keeper.archive.entries.filter(({ work }) => !present.some((whole) => includes(whole, work)));
    for (const kind of Object.keys(WORDS)) {
      const entries = absent.filter(({ work }) => kindOf(work) === kind);
      const signature = [file.stored.version, ...entries.map(({ key }) => key)].join();
      if (signature === listed[kind]) continue;
      listed[kind] = signature;
      const list = make("ul", {}, ...entries.map(item));
      refill(part(`earlier-${kind}`), [make("summary", {}, `Earlier ${kind} (${entries.length})`), list, button("Delete these", () => forget(entries))]);
      part(`earlier-${kind}`).hidden = entries.length === 0;
    }
  }

  keeper.listen((replaced) => {
    for (const work of replaced) notify(WORDS[kindOf(work)].replaced, { label: "Take back", act: () => restore(work) });
    draw();
  });

  /** @type {Map<string, Work>} */
  const newest = new Map();
  /** The kinds that were offered since the tab took the focus. Once is enough, as another tab's computer may play on. */
  const offered = new Set();
  function offerNews() {
    for (const work of keeper.collect()) {
      const kind = kindOf(work);
      newest.set(kind, work);
      if (!offered.has(kind)) notify(WORDS[kind].elsewhere, { label: "Open that here", act: () => restore(newest.get(kind) ?? work) });
      offered.add(kind);
    }
  }
  addEventListener("focus", () => (offered.clear(), offerNews()));
  // What another tab has stored can arrive after the focus does.
  keeper.onChangeElsewhere(() => document.hasFocus() && offerNews());
  offerNews();
}

/** @param {Exclude<Work, {text: string}>} play */
function gist({ options, start, moves }) {
  const last = `${moves.length > MOVES_SHOWN ? "… " : ""}${moves.slice(-MOVES_SHOWN).join(" ")}`;
  const played = moves.length > 0 ? [`${counted(moves.length, "move")}: ${last}`] : [];
  return [...played, ...Object.entries(options).map((option) => option.join(" = ")), ...(start ? [`from ${start}`] : [])].join(" · ");
}

/** The first line that tells a text from the saved one. @param {string} text @param {string} saved */
function difference(text, saved) {
  const [lines, savedLines] = [text.split("\n"), saved.split("\n")];
  const [known, kept] = [new Set(savedLines), new Set(lines)];
  const [added, removed] = [lines.find((line) => !known.has(line)), savedLines.find((line) => !kept.has(line))];
  return added?.trim() || (removed ? `Without: ${removed.trim()}` : lines[0]);
}
