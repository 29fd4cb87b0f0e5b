// A Plotly chart with its download buttons. `st.plotly_chart` would build it anew on every
// change, and draw it twice each time.

import { themed } from "./chart-theme.js";
import { component, download, parts } from "./dom.js";
import { pngOf } from "./picture.js";

await new Promise((onload, onerror) => {
  const src = new URL("../plotly/plotly.min.js", import.meta.url);
  document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
});

const MARKUP = `
  <div class="frame"><div data-part="plot" class="plot" role="figure"></div></div>
  <div data-part="buttons" class="bar chart-buttons">
    <button value="png" aria-label="Download the chart as PNG">PNG</button>
    <button value="svg" aria-label="Download the chart as SVG">SVG</button>
  </div>`;

/** Each chart's last drawing, by name, so that going back to a view draws nothing anew. */
const kept = new Map();

export default component(({ root, trigger, data: { name, chart: first } }) => {
  root.className = "chart";
  root.innerHTML = MARKUP;
  const earlier = kept.get(name);
  if (earlier?.drawn?.startsWith(first)) parts(root).plot.replaceWith(earlier);
  else if (earlier) Plotly.purge(earlier);
  const { plot, buttons } = parts(root);
  kept.set(name, plot);
  let source, isLaidOut;

  function draw() {
    const wanted = [source, plot.clientWidth, plot.clientHeight, getComputedStyle(plot).color].join();
    isLaidOut = plot.clientWidth > 0;
    if (wanted === plot.drawn || !isLaidOut) return;
    const chart = JSON.parse(source);
    Plotly.react(plot, chart.traces, themed(chart, plot), { displayModeBar: false, doubleClick: false });
    plot.removeAllListeners("plotly_click");
    if (chart.isClickable) plot.on("plotly_click", ({ points }) => plot.pick(points.at(-1).pointIndex));
    plot.drawn = wanted;
  }

  buttons.onclick = async ({ target: { value: format } }) => {
    if (!format) return;
    const chart = JSON.parse(source);
    const address = await Plotly.toImage({ data: chart.traces, layout: themed(chart, plot, true) }, { format: "svg", width: plot.clientWidth, height: plot.clientHeight });
    const svg = decodeURIComponent(address.slice(address.indexOf(",") + 1));
    download(format === "svg" ? new Blob([svg], { type: "image/svg+xml" }) : await pngOf(svg), `${name}.${format}`);
  };
  const sizes = new ResizeObserver(draw);
  // Observing draws it for the first time, once the page is laid out anyway.
  sizes.observe(plot);
  plot.ontransitionend = draw;
  plot.pick = (index) => trigger("pick", index);
  return {
    update({ chart, height, leastWidth, label }) {
      source = chart;
      plot.style.height = `${height / 16}rem`;
      plot.style.minWidth = `${leastWidth}px`;
      plot.ariaLabel = label;
      if (isLaidOut) draw();
    },
    close: () => (sizes.disconnect(), plot.data && Plotly.Fx.unhover(plot)),
  };
});
