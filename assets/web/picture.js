// Turns laid-out HTML into plain SVG shapes and text, which slide programs can open, and into PNG.

const XML = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
/** One control character makes an SVG unreadable. */
export const legalXml = (text) => text.replace(/[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g, "");
const escape = (text) => legalXml(text.replace(/[&<>"]/g, (c) => XML[c]));
const round = (number) => Math.round(number * 10) / 10;
const graphemes = new Intl.Segmenter();
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u;
// An Arabic letter that joins the next one, and a letter that can be joined.
const JOINS_ON = /(?![ء-إاةد-زوٱ-ٳڈ-ڙۄ-ۋےۓە])(?=\p{L})\p{scx=Arabic}\p{M}*$/u;
const JOINABLE = /^(?!ء)(?=\p{L})\p{scx=Arabic}/u;

/** A text node's stretches that each lie on one line in one direction, with their boxes. */
function stretches(node) {
  const range = document.createRange();
  const found = [];
  for (const { segment, index } of graphemes.segment(node.data)) {
    range.setStart(node, index);
    range.setEnd(node, index + segment.length);
    const { left, right, top, bottom } = range.getBoundingClientRect();
    const last = found.at(-1);
    if (!segment.trim()) found.push({ text: "", top: NaN });
    else if (last?.top === top && left < last.right + 1.5 && right > last.left - 1.5) {
      Object.assign(last, { text: last.text + segment, left: Math.min(last.left, left), right: Math.max(last.right, right) });
    } else found.push({ text: segment, left, right, top, bottom });
  }
  return found;
}

/** @param {HTMLElement} picture An element that is in the page and laid out. */
export function svgOf(picture) {
  const frame = picture.getBoundingClientRect();
  const shapes = [];
  const texts = [];

  function addBoxes(element, style) {
    const stroke = parseFloat(style.borderTopWidth) ? style.borderTopColor : parseFloat(style.outlineWidth) && style.outlineStyle !== "none" ? style.outlineColor : "none";
    const dashes = [style.borderTopStyle, style.outlineStyle].includes("dashed") ? ' stroke-dasharray="4 3"' : "";
    const isClear = style.backgroundColor === "rgba(0, 0, 0, 0)";
    for (const { left, top, width, height } of element.getClientRects()) {
      const [x, y] = [round(left - frame.left), round(top - frame.top)];
      if (!isClear || stroke !== "none") {
        const radius = Math.min(parseFloat(style.borderTopLeftRadius), height / 2);
        shapes.push(`<rect x="${x}" y="${y}" width="${round(Math.max(0, element === picture ? width + 1 : width - 1))}" height="${round(height)}" rx="${radius}" fill="${isClear ? "none" : style.backgroundColor}" stroke="${stroke}"${dashes}/>`);
      }
      if (element.matches(".space")) shapes.push(`<circle cx="${round(x + width / 2)}" cy="${round(y + height / 2)}" r="1.5" fill="${style.color}"/>`);
      if (element.matches("del, .changed")) {
        const level = element.matches("del") ? 0.5 : 0.95;
        shapes.push(`<path d="M${x} ${round(y + height * level)}h${round(width)}" stroke="${style.color}" stroke-dasharray="${level < 0.9 ? 0 : 2}"/>`);
      }
    }
  }

  function visit(node) {
    if (node.nodeType === Node.TEXT_NODE) {
      const style = getComputedStyle(node.parentElement);
      return texts.push(...stretches(node).map((stretch) => ({ ...stretch, style })));
    }
    const style = getComputedStyle(node);
    if (style.display === "none" || style.fontSize === "0px") return;
    addBoxes(node, style);
    const { left, right, top, bottom } = node.getBoundingClientRect();
    if (node.dataset.name) texts.push({ text: node.dataset.name, left, right, top, bottom, style });
    node.childNodes.forEach(visit);
    const under = getComputedStyle(node, "::after");
    if (node.dataset.id && under.display === "block") {
      texts.push({ text: node.dataset.id, left, right, top: bottom - parseFloat(under.lineHeight), bottom, style: under });
    }
  }

  visit(picture);
  const joins = (a, b) => (a && b && JOINS_ON.test(a.text) && JOINABLE.test(b.text) ? "\u200d" : "");
  const words = texts.map(({ text, left, right, top, bottom, style }, at) => {
    if (!text || right - left < 0.5) return "";
    const shaped = joins(texts[at - 1], texts[at]) + text + joins(texts[at], texts[at + 1]);
    const baseline = (top + bottom) / 2 - frame.top + 0.35 * parseFloat(style.fontSize);
    return `<text x="${round((left + right) / 2 - frame.left)}" y="${round(baseline)}" font-family="${escape(style.fontFamily)}" font-size="${style.fontSize}" font-weight="${style.fontWeight}" fill="${style.color}"${RIGHT_TO_LEFT.test(text) ? ' direction="rtl"' : ""}>${escape(shaped)}</text>`;
  });
  const [width, height] = [Math.ceil(frame.width), Math.ceil(frame.height)];
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" text-anchor="middle">${shapes.join("")}${words.join("")}</svg>`;
}

/** At twice the size, or as near to that as a canvas allows. @returns {Promise<Blob>} */
export async function pngOf(svg) {
  const image = new Image();
  image.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg.toWellFormed())}`;
  await image.decode();
  const scale = Math.min(2, 16_000 / Math.max(image.width, image.height));
  const canvas = new OffscreenCanvas(image.width * scale, image.height * scale);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
