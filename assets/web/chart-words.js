// A chart's words at points, such as a grid's figures. As a Plotly trace they take longer than
// all the rest of the chart, since it styles each twice and parses its colour and markup.

const SVG = "http://www.w3.org/2000/svg";
const GAPS = { start: "0.3em", middle: "0", end: "-0.45em" };

/** @typedef {[x: number, y: number, text: string, anchor: keyof GAPS, style: string, isAlwaysDrawn: boolean]} Word */

/** Write `words` on a drawn plot, touching only those that changed. @param {Word[]} words */
export function drawWords(plot, words) {
  const { xaxis, yaxis, font } = plot._fullLayout;
  const sheet = plot.querySelector(".main-svg");
  const layer = sheet.querySelector(".words") ?? sheet.appendChild(document.createElementNS(SVG, "g"));
  const look = `font: ${font.size}px ${font.family}; fill: ${font.color}; pointer-events: none`;
  change(layer, { class: "words", style: look });
  const pixel = (axis, value) => (axis._offset + axis.l2p(value)).toFixed(1);
  const nodes = [...layer.children];
  words.forEach(([x, y, text, anchor, style], at) => {
    const node = nodes[at] ?? layer.appendChild(document.createElementNS(SVG, "text"));
    change(node, { x: pixel(xaxis, x), y: pixel(yaxis, y), dx: GAPS[anchor], dy: "0.35em", "text-anchor": anchor, style });
    if (node.textContent !== text) node.textContent = text;
  });
  nodes.slice(words.length).forEach((node) => node.remove());
}

function change(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
}
