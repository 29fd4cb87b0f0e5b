// A Plotly chart with its download buttons. `st.plotly_chart` would build it anew on every
// change, and draw it twice each time.

import { rowsInView, within } from "./chart-rows.js";
import { headingOf, themed } from "./chart-theme.js";
import { drawWords } from "./chart-words.js";
import { component, download, parts } from "./dom.js";
import { legalXml, pngOf } from "./picture.js";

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

function drawOn(target, { traces, words }, layout) {
  const finished = Plotly.react(target, traces, layout, { displayModeBar: false, doubleClick: false });
  drawWords(target, words);
  return finished;
}

/** The whole chart as a file's text, with every row. */
async function svgOf(plot) {
  const chart = JSON.parse(plot.source);
  const copy = document.body.appendChild(document.createElement("div"));
  copy.style.cssText = "position: fixed; right: 100%";
  try {
    await drawOn(copy, chart, themed(chart, plot, headingOf(chart, plot, true)));
    return legalXml(Plotly.Snapshot.toSVG(copy, "svg"));
  } finally {
    Plotly.purge(copy);
    copy.remove();
  }
}

function drawRow(changed) {
  const row = rowOf(changed);
  const headings = row.map((plot) => headingOf(plot.chart, plot));
  const room = Math.max(...headings.map((each) => each.room));
  // Everything is measured before anything is drawn, so that the page is laid out once.
  const plans = row.map((plot, at) => ({ plot, rows: rowsInView(plot), layout: themed(plot.chart, plot, { ...headings[at], room }) }));
  for (const { plot, rows, layout } of plans) {
    const wanted = [rows, layout.width, layout.height, room, layout.title.font.color, plot.source].join();
    if (wanted === plot.drawn) continue;
    drawOn(plot, within(plot.chart, rows), layout);
    plot.removeAllListeners("plotly_click");
    if (plot.chart.isClickable) plot.on("plotly_click", ({ points: [point] }) => plot.pick(point.customdata ?? point.pointIndex));
    Object.assign(plot, { drawn: wanted, rows: `${rows}` });
  }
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
    const svg = await svgOf(plot);
    download(format === "svg" ? new Blob([svg], { type: "image/svg+xml" }) : await pngOf(svg), `${data.name}.${format}`);
  };
  const sizes = new ResizeObserver(draw);
  // Observing draws it for the first time, once the page is laid out anyway.
  sizes.observe(plot);
  plot.ontransitionend = draw;
  const listening = new AbortController();
  const drawNewRows = () => `${rowsInView(plot)}` !== plot.rows && draw();
  for (const event of ["scroll", "resize"]) addEventListener(event, drawNewRows, { capture: true, signal: listening.signal });
  plot.pick = (index) => trigger("pick", index);
  return {
    update({ chart: source, height, leastWidth, label }) {
      if (source !== plot.source) {
        if (plot.source) requestAnimationFrame(draw);
        Object.assign(plot, { source, chart: JSON.parse(source) });
      }
      plot.style.height = `${height / 16}rem`;
      plot.style.minWidth = `${leastWidth / 16}rem`;
      // So that the keyboard can scroll it.
      if (plot.chart.isLong) plot.tabIndex = 0;
      else plot.removeAttribute("tabindex");
      plot.ariaLabel = label;
    },
    close: () => (sizes.disconnect(), listening.abort(), plot.data && Plotly.Fx.unhover(plot)),
  };
});
