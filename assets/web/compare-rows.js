// The aligned rows of Compare. Python lays out the cells; this pages, labels and lights them.

import * as connection from "./connection.js";
import { component, parts, setText } from "./dom.js";

const MARKUP = `
  <div data-part="pane" class="pane" tabindex="0" role="group"
    aria-label="Tokens aligned on the text. The left and right arrow keys step through them.">
    <div class="score"><div data-part="labels" class="labels"></div><div data-part="flow" class="flow tokens"></div></div>
  </div>
  <div class="bar">
    <span data-part="summary" class="summary"></span>
    <span data-part="readout" class="readout" role="status"></span>
    <button data-part="earlier" type="button">Earlier</button>
    <button data-part="later" type="button">Later</button>
  </div>`;
const HINT = "Point at a token to light the same text in every row.";

/** Where each block starts in the text. @type {WeakMap<Element, number>} */
const origins = new WeakMap();

/** @param {HTMLElement} cell */
function spanOf(cell) {
  const origin = origins.get(cell.parentElement.parentElement);
  return [origin + Number(cell.dataset.start), origin + Number(cell.dataset.end)];
}

/** Replace only the children that differ. @param {Element} flow @param {string[]} old @param {string[]} now */
function patch(flow, old, now) {
  const most = Math.min(old.length, now.length);
  let [front, back] = [0, 0];
  while (front < most && old[front] === now[front]) front++;
  while (back < most - front && old.at(-1 - back) === now.at(-1 - back)) back++;
  for (const child of [...flow.children].slice(front, old.length - back)) child.remove();
  const html = now.slice(front, now.length - back).join("");
  if (front) flow.children[front - 1].insertAdjacentHTML("afterend", html);
  else flow.insertAdjacentHTML("afterbegin", html);
}

export default component(({ root, data: { view } }) => {
  root.className = "aligned";
  root.innerHTML = MARKUP;
  const { pane, labels, flow, summary, readout, earlier, later } = parts(root);
  let [page, version, caret, labelsHtml, pointed] = [0, null, null, "", null];
  let [labelled, blocks] = ["", []];
  const draw = () => connection.request(view, { kind: "draw", page, caret });
  const cells = (selector = "") => [...flow.querySelectorAll(`.cell${selector}`)];

  /** Lines wrap as the browser sees fit, and each gets the rows' names. */
  function labelLines() {
    const lines = Math.round(flow.offsetHeight / (flow.querySelector(".block")?.offsetHeight || Infinity));
    const html = `<div class="line">${labelsHtml}</div>`.repeat(lines);
    if (html !== labelled) labels.innerHTML = labelled = html;
  }

  function light(cell) {
    pointed = cell;
    const [start, end] = cell ? spanOf(cell) : [0, 0];
    for (const each of cells(cell ? "" : ".lit")) {
      const [from, to] = spanOf(each);
      each.classList.toggle("lit", from < end && to > start);
    }
    const counts = [...(labels.firstChild?.children ?? [])].map((label, row) => {
      const tokens = cells(`.lit.r${row}:not(.goes-back)`).reduce((sum, each) => sum + Number(each.dataset.tokens), 0);
      return `${label.firstChild.textContent} ${tokens}`;
    });
    setText(readout, cell ? `Tokens here: ${counts.join(" · ")}` : HINT);
  }

  function reveal(cell) {
    const [block, frame] = [cell.parentElement.getBoundingClientRect(), pane.getBoundingClientRect()];
    if (block.top < frame.top || block.bottom > frame.bottom) pane.scrollTop += block.top - frame.top;
  }

  function turn(step) {
    [page, caret, pane.scrollTop] = [page + step, null, 0];
    draw();
  }

  flow.onpointerover = ({ target }) => light(target.closest(".cell"));
  flow.onpointerleave = () => light(null);
  earlier.onclick = () => turn(-1);
  later.onclick = () => turn(1);
  pane.onkeydown = (event) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    event.stopPropagation();
    const row = cells(".r0:not(.goes-back)");
    const next = row[row.indexOf(pointed) + step];
    if (next) light(next), reveal(next);
  };

  const stop = connection.listen(view, {
    changed(position) {
      caret = position;
      draw();
    },
    reply(reply) {
      root.hidden = !reply.blocks && !reply.error;
      patch(flow, blocks, (blocks = reply.blocks ?? []));
      [...flow.children].forEach((block, index) => origins.set(block, reply.origins[index]));
      flow.dir = reply.rtl ? "rtl" : "ltr";
      labelsHtml = reply.labels ?? "";
      page = reply.page ?? 0;
      root.style.setProperty("--rows", reply.colours?.length ?? 1);
      reply.colours?.forEach((colour, row) => root.style.setProperty(`--r${row}`, colour));
      setText(summary, reply.error ?? reply.summary ?? "");
      earlier.hidden = later.hidden = !(reply.pages > 1);
      [earlier.disabled, later.disabled] = [page === 0, page === reply.pages - 1];
      labelLines();
      light(null);
      const typed = caret !== null && cells(".r0").find((cell) => spanOf(cell)[1] >= caret);
      if (typed) reveal(typed);
    },
  });
  const resizes = new ResizeObserver(labelLines);
  resizes.observe(flow);
  return {
    update(data) {
      root.classList.toggle("tall", data.tall);
      if (data.version !== version) draw();
      version = data.version;
    },
    close: () => (stop(), resizes.disconnect()),
  };
});
