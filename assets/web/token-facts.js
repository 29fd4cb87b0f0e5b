// The words and figures around the token view: counts above, the inspector below.

import { formatCount, setText } from "./dom.js";

const percent = (share) => (share > 0 && share < 0.001 ? "<0.1%" : `${formatCount(+(100 * share).toFixed(1))}%`);
const plural = (count, noun) => (count === 1 ? noun : `${noun}s`);

export const COUNTS = `
  <div class="figures counts">
    <div class="headline"><b data-part="tokens" data-testid="token-count"></b> <span data-part="tokensLabel"></span></div>
    ${["characters", "bytes", "words", "ratio", "unknown", "used", "crlfs"]
      .map((name) => `<div hidden><b data-part="${name}"></b> <span data-part="${name}Label"></span></div>`)
      .join("")}
  </div>`;

/** @param {Record<string, HTMLElement>} slots @param {Record<string, number> | null} counts */
export function showCounts(slots, counts, { maxLength, hasIds }) {
  const show = (name, value, label, isAlarming = false) => {
    const figure = slots[name].parentElement;
    if (figure.hidden !== !value) figure.hidden = !value;
    figure.classList.toggle("alarming", isAlarming);
    setText(slots[name], value || "");
    setText(slots[`${name}Label`], label);
  };
  if (!counts) {
    for (const name in slots) if (slots[`${name}Label`]) show(name, "", "");
    return show("tokens", "–", "tokens");
  }
  const { tokens, special, unknown, characters, bytes, words, crlfs } = counts;
  show("tokens", formatCount(tokens), plural(tokens, "token") + (special ? `, ${formatCount(special)} special` : ""));
  show("characters", formatCount(characters), plural(characters, "character"));
  show("bytes", formatCount(bytes), plural(bytes, "byte"));
  show("words", formatCount(words), plural(words, "word"));
  show("ratio", tokens && (characters / tokens).toFixed(2), "characters a token");
  show("unknown", hasIds && percent(unknown / (tokens || 1)), "of tokens unknown", unknown > 0);
  show("used", maxLength && percent(tokens / maxLength), `of ${formatCount(maxLength)} max length`, tokens > maxLength);
  show("crlfs", crlfs && formatCount(crlfs), `${plural(crlfs, "CRLF")} kept`);
}

const LEGEND = {
  ".special": '<span class="t special">special</span>',
  ".unknown": '<span class="t unknown">unknown</span>',
  ".added": '<span class="t added c2">added</span>',
  ".changed": '<span class="t changed c0">changed by the tokenizer</span>',
  del: "<del>dropped</del>",
  ".template": '<span class="t template">template</span>',
  ".content": '<span class="t c1">content</span>',
  ".trained": '<span class="t trained c2">assistant mask</span>',
};

/** With no token chosen: what to do, and a key to the marks that are in view. */
export function showHint(inspector, flow) {
  const keys = Object.keys(LEGEND).filter((selector) => flow.querySelector(selector));
  const html = `<span class="hint">${flow.firstChild ? "Point at a token, or click it and use the arrow keys." : "Tokens appear here as you type."}</span>
    <span class="tokens legend">${keys.map((key) => LEGEND[key]).join(" ")}</span>`;
  if (inspector.hint !== html) inspector.innerHTML = inspector.hint = html;
}

/** `token.piece` is HTML that the server escaped; the other fields are numbers or hex. */
export function showToken(inspector, token, canExplain) {
  const facts = [
    ["Token", formatCount(token.index)],
    ["ID", token.id ?? "none"],
    ["Piece", `<span class="tokens">${token.piece}</span>`],
    ["Bytes", token.bytes],
    ["Offsets", `${token.start}–${token.end}`],
    ["Kind", token.kind + (token.inserted ? ", inserted" : "")],
  ];
  inspector.hint = "";
  inspector.innerHTML =
    facts.map(([name, value]) => `<span class="fact"><span>${name}</span> <b>${value}</b></span>`).join(" ") +
    (canExplain ? ` <button type="button" data-position="${token.position}">Why this token?</button>` : "");
}
