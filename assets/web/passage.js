// One passage's tokens in two languages. It lies below the charts, so a click on one scrolls here.

import { component } from "./dom.js";

export default component(({ root, data }) => {
  root.className = "passages away";
  root.innerHTML = "<div></div><div></div>";
  // Its layout costs as much as the charts'. `content-visibility: auto` spares only what is far off.
  const nearness = new IntersectionObserver((seen) => root.classList.toggle("away", !seen.at(-1).isIntersecting));
  nearness.observe(root.closest(".st-key-passage"));
  let [seen, drawn] = [data.clicks, []];
  return {
    update({ clicks, sides }) {
      sides.forEach((html, side) => html !== drawn[side] && (root.children[side].innerHTML = html));
      drawn = sides;
      if (clicks === seen) return;
      seen = clicks;
      root.classList.remove("away");
      root.closest(".st-key-passage").scrollIntoView({ behavior: "smooth", block: "nearest" });
    },
    close: () => nearness.disconnect(),
  };
});
