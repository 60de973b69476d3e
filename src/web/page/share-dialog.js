/** @import {Session} from "./session.js" */
/** @import {RuleFile} from "./rule-file.js" */
/** @import {Host} from "./types.js" */
import { ask } from "./api.js";
import { copyText, download, find, part, say, wire } from "./dom.js";
import { noteEdition } from "./recent-links.js";
import { linkTo } from "./route.js";
import { browserStore } from "./storage.js";

/** Some chat programs cut a longer message. */
const SAFE_LENGTH = 2000;

/** A link to the game as it stands, and the game as one page. @param {Host} host @param {Session} session @param {RuleFile} file */
export function showShareDialog(host, session, file) {
  const [dialog, field, site] = [find("sharing", HTMLDialogElement), find("link", HTMLInputElement), find("link-site", HTMLInputElement)];
  const here = location.href.replace(/[?#].*/, "");
  const isLocal = ["127.0.0.1", "localhost", "[::1]"].includes(location.hostname);
  part("link-elsewhere").hidden = !isLocal;
  site.value = isLocal ? (browserStore.recall("site") ?? "") : "";
  let text = "";
  /** @type {string[]} */
  let notices = [];

  function draw() {
    const typed = site.value.trim();
    field.value = text && linkTo(typed ? typed.replace(/^(?!https?:\/\/)/i, "https://") : here, text);
    const length = field.value.length > SAFE_LENGTH ? [`The link has ${field.value.length.toLocaleString("en")} characters, and some chat programs take only ${SAFE_LENGTH.toLocaleString("en")}.`] : [];
    say("link-notes", [...notices, ...length].join(" "));
    part("link-row").hidden = !text;
  }

  async function copy() {
    field.select();
    say("link-state", (await copyText(field.value)) ? "The link is copied." : "Copy the link from this box.");
  }

  /** @param {boolean} isPage */
  async function share(isPage) {
    // The text may have been typed only just now.
    await file.check();
    const { levels } = session;
    // Between two people, the board faces the one who is to answer.
    const isBetweenTwo = !isPage && levels.length === 2 && levels.every((level) => level === null);
    const reply = await ask("share", { table: session.table, levels, flipped: isBetweenTwo ? session.view?.mover === 1 : session.kept.flipped, is_page: isPage });
    const isBehind = session.kept.good?.text !== file.text;
    return { ...reply, notices: [...reply.notices, ...(isBehind ? ["The text in the editor has errors, so this has the last rules that loaded."] : [])] };
  }

  /** @param {() => Promise<void>} action */
  const attempt = (action) => (say("share-fault", ""), action().catch((error) => say("share-fault", error.message)));

  const opener = wire("share", () => {
    [text, notices] = ["", []];
    draw();
    for (const id of ["link-state", "link-files"]) say(id, "");
    dialog.showModal();
    return attempt(async () => {
      const address = site.value;
      const link = await share(false);
      [text, notices] = [link.text, link.notices];
      noteEdition(session.stem, link.edition);
      say("link-files", link.files.length > 0 ? `It holds ${link.files.join(", ")}.` : "");
      draw();
      // Copying would take the focus from someone who is typing an address.
      if (site.value === address) await copy();
    });
  });
  session.listen(() => (opener.hidden = !session.view));
  wire("copy-link", copy);
  wire("unshare", () => dialog.close());
  site.oninput = () => {
    browserStore.remember("site", site.value);
    say("link-state", "");
    draw();
  };
  wire("download-page", () =>
    attempt(async () => {
      const page = await share(true);
      download(`${session.stem}.html`, (await host.pageOf?.(page.text, session.rules?.title ?? session.stem)) ?? "");
      say("link-state", ["The page is downloaded.", ...page.notices].join(" "));
    }),
  );
}
