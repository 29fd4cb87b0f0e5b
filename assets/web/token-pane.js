// A scrolling pane that holds only a window of the tokens.
//
// The scrollbar stands for the whole text: at a share `f` of its range, the token at `f` of the
// text sits at `f` of the pane's height. No line ever has to be measured to get there.

const TALLEST = 8_000_000;

export class Pane {
  /** @param {HTMLElement} scroller */
  constructor(scroller) {
    this.scroller = scroller;
    this.sheet = scroller.firstElementChild;
    this.flow = this.sheet.firstElementChild;
    /** @type {HTMLElement[]} */
    this.tokens = [];
    this.first = 0;
    this.total = 0;
    this.pixelsPerToken = 0;
    this.placedAt = 0;
  }

  get isWhole() {
    return this.tokens.length === this.total;
  }

  get share() {
    const { scrollTop, scrollHeight, clientHeight } = this.scroller;
    const range = scrollHeight - clientHeight;
    return range <= 0 ? 0 : scrollTop >= range - 1 ? 1 : scrollTop / range;
  }

  /** How many tokens fill the pane, going by those that it holds. */
  get capacity() {
    return Math.ceil((this.scroller.clientHeight * this.tokens.length) / Math.max(this.flow.offsetHeight, 1));
  }

  /** Swap the cells between the first `front` and the last `back` for new ones. */
  splice(front, back, fragment) {
    const cells = this.flow.children;
    const next = back ? cells[cells.length - back] : null;
    if (!front && !back) this.flow.replaceChildren();
    while (cells.length > front + back) cells[front].remove();
    this.flow.insertBefore(fragment, next);
  }

  number(first, total) {
    [this.first, this.total] = [first, total];
    this.tokens = [...this.flow.querySelectorAll(".t")];
    this.tokens.forEach((token, offset) => {
      if (token.index !== first + offset) token.setAttribute("data-index", (token.index = first + offset));
    });
  }

  token(index) {
    return this.tokens[index - this.first];
  }

  /** Give the scrollbar the whole text's length. Its scale is kept while only the window moves. */
  resize(isNewText) {
    this.sheet.classList.toggle("windowed", !this.isWhole);
    if (this.isWhole) {
      this.sheet.style.height = this.flow.style.top = "";
      this.pixelsPerToken = 0;
      return;
    }
    if (isNewText || !this.pixelsPerToken) this.pixelsPerToken = this.flow.offsetHeight / this.tokens.length;
    const height = Math.max(this.total * this.pixelsPerToken, 2 * this.scroller.clientHeight);
    this.sheet.style.height = `${Math.min(height, TALLEST)}px`;
  }

  scrollTo(share) {
    const { scroller } = this;
    scroller.scrollTop = share * (scroller.scrollHeight - scroller.clientHeight);
    this.placedAt = scroller.scrollTop;
  }

  /** Put the window where `share` says. A window that is elsewhere stays in view meanwhile. */
  place(share) {
    if (this.isWhole || !this.tokens.length) return;
    const { scroller, flow } = this;
    const exact = share * this.total - this.first;
    const index = Math.max(0, Math.min(Math.floor(exact), this.tokens.length - 1));
    const origin = flow.getBoundingClientRect();
    const box = this.tokens[index].getClientRects()[0] ?? origin;
    const line = parseFloat(getComputedStyle(flow).lineHeight);
    const within = box.top - origin.top + (line * (box.left - origin.left)) / origin.width;
    const lowest = Math.min(0, scroller.clientHeight - origin.height);
    // Half a line down at the start, so that the first line keeps its padding.
    const aim = share * scroller.clientHeight + ((1 - share) * line) / 2;
    const top = share === 1 ? lowest : Math.min(0, Math.max(lowest, aim - within));
    flow.style.top = `${scroller.scrollTop + top}px`;
  }

  shows(index) {
    const box = this.token(index)?.getBoundingClientRect();
    const frame = this.scroller.getBoundingClientRect();
    return Boolean(box) && box.top >= frame.top && box.bottom <= frame.bottom;
  }

  /** Bring a token into view in a pane that holds every token. */
  reveal(index) {
    if (this.shows(index) || !this.token(index)) return;
    const [box, frame] = [this.token(index), this.scroller].map((e) => e.getBoundingClientRect());
    this.scroller.scrollTop += box.top - frame.top - frame.height / 2;
    this.placedAt = this.scroller.scrollTop;
  }
}
