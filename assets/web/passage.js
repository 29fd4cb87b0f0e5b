// One passage's tokens in two languages. It lies below the charts, so a click on one scrolls here.

import { component } from "./dom.js";

export default component(({ root, data }) => {
  root.className = "passages";
  root.innerHTML = "<div></div><div></div>";
  let [seen, drawn] = [data.clicks, []];
  return {
    update({ clicks, sides }) {
      sides.forEach((html, side) => html !== drawn[side] && (root.children[side].innerHTML = html));
      drawn = sides;
      if (clicks !== seen) root.closest(".st-key-passage").scrollIntoView({ behavior: "smooth", block: "nearest" });
      seen = clicks;
    },
  };
});
