// The one look of every chart. Sizes follow `rem`, and colours the page's light or dark.

const ruler = new OffscreenCanvas(0, 0).getContext("2d");

/** The width of a line of Plotly's markup, whose user text the server has escaped. */
function widthOf(line, font) {
  ruler.font = font;
  return ruler.measureText(line.replace(/<[^>]*>/g, "").replace(/&[#\w]+;/g, "&")).width;
}

/** Plotly never wraps a title. */
function wrapped(text, font, width) {
  const lines = [];
  for (const word of text.split(" ").filter(Boolean)) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length && widthOf(longer, font) <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

/** Room for the axes' words. Plotly would find it too, but by drawing the chart twice. */
function axisMargins({ traces, layout: { xaxis = {}, yaxis = {}, showlegend } }, size, family) {
  const linesOf = (label) => label.split("<br>");
  const widest = (lines) => Math.max(0, ...lines.map((line) => widthOf(line, `${line.includes("<b>") ? "bold " : ""}${size}px ${family}`)));
  const left = yaxis.ticktext?.flatMap(linesOf) ?? (yaxis.title ? ["00,000"] : []);
  const linesBelow = Math.max(1, ...(xaxis.ticktext ?? []).map((label) => linesOf(label).length));
  return {
    l: widest(left) + size * (yaxis.title ? 3.6 : 1.2),
    r: showlegend ? widest(traces.map(({ name }) => name ?? "")) + 6 * size : 0,
    t: 0,
    b: xaxis.side === "top" ? 0 : size * (1.2 + 1.3 * linesBelow + (xaxis.title ? 2.1 : 0)),
  };
}

/** The heading's font, lines and height. A file is seen whole, and cannot carry the page's font. */
export function headingOf({ title, subtitle }, plot, isForFile = false) {
  const { fontFamily, fontSize } = getComputedStyle(plot);
  const family = isForFile ? 'Arial, "Liberation Sans", Helvetica, sans-serif' : fontFamily;
  const seenWidth = (isForFile ? plot : plot.parentElement).clientWidth;
  const size = parseFloat(fontSize);
  const titleLines = wrapped(title, `bold ${1.25 * size}px ${family}`, seenWidth - size);
  const subtitleLines = wrapped(subtitle, `${size - 1}px ${family}`, seenWidth - size);
  return { family, size, titleLines, subtitleLines, room: size * (2 + 1.65 * titleLines.length + 1.4 * subtitleLines.length) };
}

/** The server's layout, dressed for the element that it is drawn in. See `.chart .plot`. */
export function themed(chart, plot, { family, size, titleLines, subtitleLines, room }) {
  const { layout } = chart;
  const { color: quiet, caretColor: ink, borderColor: line, backgroundColor: paper } = getComputedStyle(plot);
  const { clientWidth: width, clientHeight: height } = plot;
  const needed = axisMargins(chart, size, family);
  // Beside a narrow plot, the legend would leave it no room.
  const isLegendBelow = needed.r > 0.35 * width;
  if (isLegendBelow) needed.r = 0;
  const below = { x: 0, xref: "container", xanchor: "left", y: 0, yref: "container", yanchor: "bottom", orientation: "h", maxheight: 0.5, tracegroupgap: 0 };
  const margin = (side) => Math.max(Math.min(needed[side], width / 2), ((layout.margin?.[side] ?? 0) * size) / 14);
  // Their margins are known, and Plotly's own search would draw them twice on a change of size.
  const hasNamedRows = Boolean(layout.yaxis?.ticktext) && needed.l < width / 2;
  const axis = { ticks: "", linecolor: line, gridcolor: line, zerolinecolor: line, title: { font: { size }, standoff: size } };
  return {
    ...layout,
    width,
    height,
    margin: { t: room + margin("t"), r: margin("r"), l: margin("l"), b: margin("b"), pad: 6 },
    title: {
      text: `<b>${titleLines.join(" <br>")}</b>`,
      font: { size: 1.25 * size, color: ink },
      subtitle: { text: subtitleLines.join(" <br>"), font: { size: size - 1, color: quiet } },
      ...{ x: 0, xanchor: "left", y: 1, yanchor: "top", yref: "container", pad: { t: 1.5 * size, l: 4 } },
    },
    legend: { font: { color: ink }, ...(isLegendBelow && below), ...layout.legend },
    template: {
      layout: {
        font: { family, size, color: quiet },
        paper_bgcolor: paper,
        plot_bgcolor: paper,
        dragmode: false,
        hoverlabel: { bgcolor: paper, bordercolor: line, font: { family, size, color: ink } },
        xaxis: { ...axis, showgrid: false, zeroline: false, automargin: !hasNamedRows || Boolean(layout.xaxis?.ticktext) },
        yaxis: { ...axis, automargin: !hasNamedRows },
      },
    },
  };
}
