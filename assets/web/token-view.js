// Tokens beside their IDs. Python draws the cells; this places them and links the two panes.

import * as connection from "./connection.js";
import { component, copyText, flash, parts, setText } from "./dom.js";
import { COUNTS, showCounts, showHint, showToken } from "./token-facts.js";
import { Pane } from "./token-pane.js";

const SMALLEST_WINDOW = 240;
const LARGEST_WINDOW = 8000;
const SLOW_MS = 350;
const STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -10, ArrowDown: 10, Home: -Infinity, End: Infinity };

const pane = (name, label, classes) => `
  <div data-part="${name}" class="pane" tabindex="0" role="group" aria-label="${label}. Arrow keys choose a token."
  ><div class="sheet"><div class="${classes}"></div></div></div>`;

const MARKUP = `
  ${COUNTS}
  <div data-part="error" class="notice error" role="alert" hidden></div>
  <div class="panes">
    <div>
      <div class="bar">
        <div data-part="labels" class="switch" role="group" aria-label="Draw tokens as">
          <button value="text">Text</button><button value="pieces">Raw pieces</button><button value="ids">IDs</button>
        </div>
        <label><input data-part="whitespace" type="checkbox"> Show whitespace</label>
      </div>
      ${pane("text", "Tokens", "tokens")}
    </div>
    <div>
      <div class="bar"><b>Token IDs</b><button data-part="copy" type="button"></button></div>
      ${pane("ids", "Token IDs", "tokens ids")}
      <p data-part="noIds" class="no-ids" hidden>This tokenizer only splits text. It has no vocabulary, so there are no IDs.</p>
    </div>
  </div>
  <div data-part="inspector" class="inspector" data-testid="inspector" aria-live="polite"></div>`;

/** One entry for each cell: its token's chip, or a span of the chips of all its tokens. */
function idCells(cells) {
  const fragment = document.createDocumentFragment();
  const addChip = (parent, token, colour = "") => {
    const chip = parent.appendChild(document.createElement("span"));
    chip.className = `${token.className} ${colour}`;
    chip.textContent = `${token.dataset.id ?? ""} `;
  };
  for (const cell of cells.children) {
    if (cell.matches(".t")) addChip(fragment, cell);
    else {
      const entry = fragment.appendChild(document.createElement("span"));
      for (const token of cell.querySelectorAll(".t")) addChip(entry, token, cell.querySelector(".group")?.classList[1]);
    }
  }
  return fragment;
}

class TokenView {
  constructor({ root, trigger, data }) {
    root.className = "token-view";
    root.innerHTML = MARKUP;
    Object.assign(this, { root, trigger, data, slots: parts(root), style: data.style });
    this.panes = [new Pane(this.slots.text), new Pane(this.slots.ids)];
    this.window = { first: 0, size: SMALLEST_WINDOW };
    this.isFresh = true;
    this.share = 0;
    this.selected = this.hovered = this.caret = null;
    const stop = connection.listen(data.view, {
      changed: (caret) => this.data.followsText && this.draw(caret),
      status: (online) => online && this.draw(),
      reply: (reply) => this[`on_${reply.kind}`](reply),
    });
    this.wireControls();
    this.panes.forEach((each) => this.wirePane(each));
    const sizes = new ResizeObserver(() => this.settleSoon());
    for (const element of [this.slots.text, root.closest('[data-testid="stMainBlockContainer"]')]) sizes.observe(element);
    this.close = () => (stop(), sizes.disconnect());
  }

  update(data) {
    const { slots } = this;
    const restyled = JSON.stringify(data.style) !== JSON.stringify(this.data.style);
    const isStale = restyled || data.version !== this.version;
    if (restyled) this.style = data.style;
    [this.data, this.version] = [data, data.version];
    slots.ids.hidden = slots.labels.lastElementChild.disabled = !data.hasIds;
    slots.noIds.hidden = data.hasIds;
    slots.copy.textContent = slots.copy.dataset.label = data.hasIds ? "Copy IDs" : "Copy tokens";
    this.showStyle();
    if (isStale) this.draw();
  }

  showStyle() {
    for (const button of this.slots.labels.children) button.ariaPressed = button.value === this.style.label;
    this.slots.whitespace.checked = this.style.whitespace;
  }

  ask(kind, more) {
    return connection.request(this.data.view, { kind, ...more });
  }

  draw(caret = null) {
    // A later request may replace this one unanswered, so each repeats the caret until a reply.
    this.caret = caret ?? this.caret;
    this.awaited = this.ask("draw", { ...this.window, ...this.style, caret: this.caret, fresh: this.isFresh });
    this.root.ariaBusy = true;
    // Dimming costs a repaint, so only a slow answer is ever seen to be pending.
    this.slowness ??= setTimeout(() => this.root.classList.add("slow"), SLOW_MS);
  }

  on_draw({ serial, error, counts, asked, first, focus, keep, html }) {
    const { slots, panes } = this;
    if (serial === this.awaited) {
      this.root.ariaBusy = false;
      this.root.classList.toggle("slow", false);
      this.slowness = void clearTimeout(this.slowness);
      this.awaited = this.caret = null;
      this.window.first = asked ?? 0;
    }
    // A reply meant for this view's earlier life would patch cells that are not there.
    if (this.isFresh && keep?.some(Boolean)) return;
    this.isFresh = Boolean(error);
    if (slots.error.hidden !== !error) slots.error.hidden = !error;
    setText(slots.error, error ?? "");
    const template = document.createElement("template");
    template.innerHTML = html ?? "";
    const fragments = [template.content, idCells(template.content)];
    const total = counts?.tokens ?? 0;
    this.isNewText ||= Math.abs(total - panes[0].total) > 50;
    this.hasMoved ||= first !== panes[0].first || this.isNewText || !keep?.some(Boolean);
    panes.forEach((each, side) => {
      each.splice(...(keep ?? [0, 0]), fragments[side]);
      each.number(first ?? 0, total);
    });
    showCounts(slots, counts, this.data);
    this.focus = focus ?? this.focus;
    if (this.selected >= total) this.selected = null;
    this.settleSoon();
  }

  /** Measuring forces a layout, so it waits for the frame that needs one anyway. */
  settleSoon() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      if (this.root.isConnected) this.settle();
    });
  }

  /** The panes take what is left of the window. */
  fitWindow() {
    const above = `${Math.round(this.slots.text.getBoundingClientRect().top + this.root.closest('[data-testid="stMain"]').scrollTop)}px`;
    if (above !== this.above) this.root.style.setProperty("--above", (this.above = above));
  }

  settle() {
    this.fitWindow();
    const panes = this.panes.filter((each) => !each.scroller.hidden);
    const [{ total, isWhole }] = panes;
    const { focus, hasMoved } = this;
    panes.forEach((each) => each.resize(this.isNewText));
    if (hasMoved && !isWhole) panes.forEach((each) => (this.isNewText && each.scrollTo(this.share), each.place(this.share)));
    if (focus != null && isWhole) panes.forEach((each) => each.reveal(focus));
    else if (focus != null && !panes.every((each) => each.shows(focus))) this.scrollTo(focus / Math.max(total - 1, 1));
    if (isWhole) this.share = panes[0].share;
    this.focus = this.isNewText = this.hasMoved = null;
    this.fillWindow();
    this.inspect();
  }

  scrollTo(share, leader) {
    this.share = share;
    for (const each of this.panes) {
      if (each !== leader) each.scrollTo(share);
      each.place(share);
    }
  }

  /** Ask for another window if this one does not cover the panes with some to spare. */
  fillWindow() {
    const [{ first, total, tokens, isWhole }] = this.panes;
    if (isWhole || this.awaited) return;
    const capacity = Math.min(Math.max(...this.panes.map((each) => each.capacity)), LARGEST_WINDOW / 3);
    const top = this.share * (total - capacity);
    const [from, to] = [Math.max(0, top - capacity / 4), Math.min(total, top + 1.25 * capacity)];
    if (first <= from && to <= first + tokens.length) return;
    const size = Math.max(SMALLEST_WINDOW, Math.ceil(2 * capacity));
    const wanted = { first: Math.max(0, Math.min(Math.round(top + (capacity - size) / 2), total - size)), size };
    if (wanted.first === this.window.first && size === this.window.size) return;
    this.window = wanted;
    this.draw();
  }

  inspect() {
    for (const marked of this.root.querySelectorAll(".hovered, .selected")) marked.classList.remove("hovered", "selected");
    for (const each of this.panes) {
      if (this.hovered !== null) each.token(this.hovered)?.classList.add("hovered");
      if (this.selected !== null) each.token(this.selected)?.classList.add("selected");
    }
    const index = this.hovered ?? this.selected;
    if (index === null) showHint(this.slots.inspector, this.panes[0].flow);
    else this.ask("token", { index });
  }

  on_token({ token }) {
    if (token?.index !== (this.hovered ?? this.selected)) return;
    const facts = JSON.stringify([token, this.selected]);
    // Drawing it again would take the focus from its button.
    if (facts === this.facts && !this.slots.inspector.hint) return;
    this.facts = facts;
    showToken(this.slots.inspector, token, this.data.canExplain && token.index === this.selected);
  }

  on_ids({ items }) {
    const list = `[${(items ?? []).map((item) => JSON.stringify(item)).join(", ")}]`;
    const say = (word) => () => flash(this.slots.copy, word);
    if (items) copyText(list).then(say("Copied"), say("Not allowed"));
  }

  wireControls() {
    const { labels, whitespace, copy, inspector } = this.slots;
    const restyle = (change) => {
      this.style = { ...this.style, ...change };
      this.showStyle();
      this.draw();
      this.trigger("restyle", this.style);
    };
    labels.onclick = ({ target }) => target.value && restyle({ label: target.value });
    whitespace.onchange = () => restyle({ whitespace: whitespace.checked });
    copy.onclick = () => this.ask("ids");
    inspector.onclick = ({ target }) => target.dataset.position && this.trigger("explain", +target.dataset.position);
  }

  wirePane(own) {
    const { scroller } = own;
    const indexAt = ({ target }) => (target.closest(".t") ?? target.closest(".group")?.querySelector(".t"))?.index ?? null;
    const set = (name, index) => this[name] !== index && ((this[name] = index), this.inspect());
    scroller.onpointermove = (event) => set("hovered", indexAt(event));
    scroller.onpointerleave = () => set("hovered", null);
    scroller.onclick = (event) => set("selected", indexAt(event));
    scroller.onscroll = () => {
      if (scroller.scrollTop === own.placedAt) return;
      own.placedAt = scroller.scrollTop;
      this.scrollTo(own.share, own);
      this.fillWindow();
    };
    scroller.onkeydown = (event) => {
      if (event.key === "Escape") return set("selected", null);
      if (event.key === "Enter") return this.slots.inspector.querySelector("button")?.click();
      if (!(event.key in STEPS) || !own.total) return;
      event.preventDefault();
      const step = STEPS[event.key];
      const from = this.selected ?? Math.round(this.share * own.total) - (Number.isFinite(step) ? step : 0);
      this.selected = this.focus = Math.max(0, Math.min(from + step, own.total - 1));
      this.hovered = null;
      this.settle();
    };
  }
}

export default component((mounted) => new TokenView(mounted));
