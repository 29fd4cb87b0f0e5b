// A Plotly chart with its download buttons. `st.plotly_chart` would build it anew on every
// change, and draw it twice each time.

import { headingOf, themed } from "./chart-theme.js";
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

/** Charts that stand side by side, this one too. They leave equal room for their headings. */
function rowOf(plot) {
  const top = (each) => each.getBoundingClientRect().top;
  const near = plot.closest('[data-testid="stHorizontalBlock"]')?.querySelectorAll(".plot") ?? [plot];
  return [...near].filter((each) => each.clientWidth && top(each) === top(plot));
}

function drawRow(changed) {
  const row = rowOf(changed);
  const headings = row.map((plot) => headingOf(plot.chart, plot));
  const room = Math.max(...headings.map((each) => each.room));
  row.forEach((plot, at) => {
    const { chart, source } = plot;
    const wanted = [source, plot.clientWidth, plot.clientHeight, room, getComputedStyle(plot).color].join();
    if (wanted === plot.drawn) return;
    Plotly.react(plot, chart.traces, themed(chart, plot, { ...headings[at], room }), { displayModeBar: false, doubleClick: false });
    plot.removeAllListeners("plotly_click");
    if (chart.isClickable) plot.on("plotly_click", ({ points }) => plot.pick(points.at(-1).pointIndex));
    plot.drawn = wanted;
  });
}

export default component(({ root, trigger, data }) => {
  root.className = "chart";
  root.innerHTML = MARKUP;
  const earlier = kept.get(data.name);
  if (earlier?.source === data.chart) parts(root).plot.replaceWith(earlier);
  else if (earlier) Plotly.purge(earlier);
  const { plot, buttons } = parts(root);
  kept.set(data.name, plot);
  const draw = () => drawRow(plot);

  buttons.onclick = async ({ target: { value: format } }) => {
    if (!format) return;
    const chart = JSON.parse(plot.source);
    const layout = themed(chart, plot, headingOf(chart, plot, true));
    const address = await Plotly.toImage({ data: chart.traces, layout }, { format: "svg", width: plot.clientWidth, height: plot.clientHeight });
    const svg = decodeURIComponent(address.slice(address.indexOf(",") + 1));
    download(format === "svg" ? new Blob([svg], { type: "image/svg+xml" }) : await pngOf(svg), `${data.name}.${format}`);
  };
  const sizes = new ResizeObserver(draw);
  // Observing draws it for the first time, once the page is laid out anyway.
  sizes.observe(plot);
  plot.ontransitionend = draw;
  plot.pick = (index) => trigger("pick", index);
  return {
    update({ chart: source, height, leastWidth, label }) {
      if (source !== plot.source) {
        if (plot.source) requestAnimationFrame(draw);
        Object.assign(plot, { source, chart: JSON.parse(source) });
      }
      plot.style.height = `${height / 16}rem`;
      plot.style.minWidth = `${leastWidth}px`;
      plot.ariaLabel = label;
    },
    close: () => (sizes.disconnect(), plot.data && Plotly.Fx.unhover(plot)),
  };
});
