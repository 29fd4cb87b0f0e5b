// Brings the passage into view when a chart was clicked, since it lies below the charts.

import { component } from "./dom.js";

export default component(({ root, data }) => {
  let seen = data.clicks;
  return {
    update({ clicks }) {
      if (clicks !== seen) root.closest(".st-key-passage").scrollIntoView({ behavior: "smooth", block: "nearest" });
      seen = clicks;
    },
  };
});
