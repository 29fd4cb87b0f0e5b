// The batch grid. It asks Python for the rows and columns in view, and a few to spare.

import * as connection from "./connection.js";
import { component } from "./dom.js";

const SPARE_ROWS = 3;
const SPARE_COLUMNS = 10;

export default component(({ root, data: { view } }) => {
  root.className = "batch-grid";
  root.innerHTML = `<div class="frame" tabindex="0" role="group" aria-label="The batch, a row a sequence" data-testid="batch-grid"><div class="sheet"></div></div>`;
  const frame = root.firstChild;
  const sheet = frame.firstChild;
  let shape;
  let drawn;

  function draw(always = false) {
    if (!shape) return;
    const { width, height } = sheet.getBoundingClientRect();
    const within = (offset, extent, whole, count) => [
      Math.max(0, Math.floor((offset / whole) * count) - 2),
      Math.min(count, Math.ceil(((offset + extent) / whole) * count) + 1),
    ];
    const rows = within(frame.scrollTop, frame.clientHeight, height || 1, shape.rows);
    const columns = within(frame.scrollLeft, frame.clientWidth, width || 1, shape.columns);
    const covers = (outer, inner) => outer[0] <= inner[0] && inner[1] <= outer[1];
    if (!always && drawn && covers(drawn.rows, rows) && covers(drawn.columns, columns)) return;
    const widened = ([from, to], spare) => [Math.max(0, from - spare), to + spare];
    drawn = { rows: widened(rows, SPARE_ROWS), columns: widened(columns, SPARE_COLUMNS) };
    connection.request(view, { kind: "draw", ...drawn });
  }

  frame.onscroll = () => draw();
  new ResizeObserver(() => draw()).observe(frame);
  const close = connection.listen(view, {
    status: (online) => online && draw(true),
    reply: ({ html, error }) => (error ? (sheet.textContent = error) : (sheet.innerHTML = html)),
  });
  return {
    update(data) {
      if (data.version === shape?.version) return;
      shape = data;
      for (const name of ["rows", "columns", "layers"]) sheet.style.setProperty(`--all-${name}`, data[name]);
      draw(true);
    },
    close,
  };
});
