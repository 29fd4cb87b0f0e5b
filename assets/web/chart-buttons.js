// Downloads the chart above it, on the page's own background so that its text stays legible.

import { component, download } from "./dom.js";
import { pngOf } from "./picture.js";

export default component(({ root, data }) => {
  root.className = "bar chart-buttons";
  root.innerHTML = '<button value="png" aria-label="Download the chart as PNG">PNG</button><button value="svg" aria-label="Download the chart as SVG">SVG</button>';
  root.onclick = async ({ target: { value: format } }) => {
    if (!format) return;
    const chart = root.closest('[class*="st-key-chart-"]').querySelector(".js-plotly-plot");
    const { clientWidth: width, clientHeight: height } = chart;
    const address = await window.Plotly.toImage(chart, { format: "svg", width, height });
    const paper = getComputedStyle(root.closest(".stApp")).backgroundColor;
    const svg = decodeURIComponent(address.slice(address.indexOf(",") + 1)).replace(
      /<svg[^>]*>/,
      `$&<rect width="100%" height="100%" fill="${paper}"/>`,
    );
    download(format === "svg" ? new Blob([svg], { type: "image/svg+xml" }) : await pngOf(svg), `${data.name}.${format}`);
  };
  return { update() {} };
});
