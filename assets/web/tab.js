// Tells the server what this tab brings: a link, or its state from before a reload or a restart.

import * as connection from "./connection.js";
import { component } from "./dom.js";
// Listening from the start, so that a lesson's first press counts.
import "./lesson-keys.js";
import { present } from "./presenter.js";

// Fetched while the tokenizer loads.
import("./text-box.js");
import("./token-view.js");

const STORE = "tokenizer-playground";
const LINK = /^#s=(.+)$/;

/** Streamlit drops the fragment when it first writes the address, so read it as it was opened. */
const opened = performance.getEntriesByType("navigation")[0];
let link = LINK.exec(location.hash || (opened?.type === "navigate" ? new URL(opened.name).hash : ""))?.[1];
let kept = {};
let greeted = "";

try {
  kept = JSON.parse(sessionStorage.getItem(STORE)) ?? {};
  sessionStorage.removeItem(STORE);
} catch {
  // Storage is switched off, so a reload starts afresh.
}

const keep = () => ({ ...kept, text: connection.text ?? kept.text });

addEventListener("pagehide", () => {
  try {
    sessionStorage.setItem(STORE, JSON.stringify(keep()));
  } catch {
    // The text is larger than the browser will keep.
  }
});

function forgetLink() {
  link = undefined;
  if (location.hash) history.replaceState(history.state, "", location.pathname + location.search);
}

export default component(({ trigger }) => {
  const openLink = () => {
    if (!LINK.test(location.hash)) return;
    trigger("arrive", { link: LINK.exec(location.hash)[1] });
    forgetLink();
  };
  addEventListener("hashchange", openLink);
  // Streamlit reconnects to a restarted server, but runs the page only when something changes.
  const stop = connection.listen("tab", { forgotten: () => trigger("wake", Date.now()) });
  return {
    update({ handle, revision, state, launched, stage }) {
      // Panels open outside the app's element, and would not inherit its light or dark.
      document.documentElement.style.colorScheme = getComputedStyle(document.querySelector(".stApp")).colorScheme;
      if (state !== undefined) {
        kept = { ...kept, state, launched };
        connection.attach(handle, revision);
        present(stage);
      } else if (greeted !== handle) {
        greeted = handle;
        trigger("arrive", { ...keep(), link });
        forgetLink();
      }
    },
    close: () => (removeEventListener("hashchange", openLink), stop()),
  };
});
