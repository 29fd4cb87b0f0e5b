// One passage's tokens in two languages. It lies below the charts, so a click on one scrolls here.

import { component } from "./dom.js";

export default component(({ root, data }) => {
  root.className = "passages";
  let [seen, drawn] = [data.clicks, ""];
  return {
    update({ clicks, html }) {
      if (html !== drawn) root.innerHTML = drawn = html;
      if (clicks !== seen) root.closest(".st-key-passage").scrollIntoView({ behavior: "smooth", block: "nearest" });
      seen = clicks;
    },
  };
});
