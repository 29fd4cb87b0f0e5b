// The text box. The browser keeps the caret, undo and input methods; we only forward changes.

import * as connection from "./connection.js";
import { component, formatCount, parts, setText } from "./dom.js";

const PAUSE_MS = 600;
const CHUNK = 4096;
const LARGEST_FILE = 20_000_002;

const RIGHT_TO_LEFT = /[\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\ud802\ud803\ud83a\ud83b]/;

const MARKUP = `
  <textarea data-part="box" data-testid="text-input" aria-label="Text to tokenize"
    placeholder="Type or paste any text" spellcheck="false" autocomplete="off" autocapitalize="off"></textarea>
  <div class="bar">
    <div data-part="samples" class="samples" role="group" aria-label="Samples"><span>Try</span></div>
    <span data-part="status" class="status" role="status"></span>
    <button data-part="open" type="button">Open file</button>
    <button data-part="clear" type="button">Clear</button>
    <input data-part="file" type="file" aria-label="Open a text file" hidden>
  </div>`;

/** A text box holds every line end as LF. @param {string} text */
const asShown = (text) => text.replace(/\r\n?/g, "\n");
const isTrail = (text, at) => (text.charCodeAt(at) & 0xfc00) === 0xdc00;

/** How many units two texts share at the start and at the end, never half a character. */
function shared(old, now) {
  const most = Math.min(old.length, now.length);
  let front = 0;
  while (front + CHUNK <= most && old.slice(front, front + CHUNK) === now.slice(front, front + CHUNK)) front += CHUNK;
  while (front < most && old[front] === now[front]) front++;
  if (front && (isTrail(old, front) || isTrail(now, front))) front--;
  let back = 0;
  const tail = (text) => text.slice(text.length - back - CHUNK, text.length - back);
  while (back + CHUNK <= most - front && tail(old) === tail(now)) back += CHUNK;
  while (back < most - front && old[old.length - back - 1] === now[now.length - back - 1]) back++;
  if (back && isTrail(old, old.length - back)) back--;
  return [front, back];
}

/** The place in the text of a place in the box: each CRLF before it adds one. */
function inText(text, position) {
  for (let at = text.indexOf("\r\n"); at >= 0 && at < position; at = text.indexOf("\r\n", at + 2)) position++;
  return position;
}

export default component(({ root, trigger, data }) => {
  root.className = "text-box";
  root.innerHTML = MARKUP;
  const { box, samples, status, open, clear, file } = parts(root);
  let shown = "";
  let replaced = "";
  let pause;
  let opening = "";

  function adopt() {
    box.readOnly = connection.text === null;
    box.value = shown = asShown(connection.text ?? "");
    allowDirection(shown);
  }

  /** Finding each line's direction doubles the layout of a long text, so it waits for a need. */
  function allowDirection(added) {
    if (!box.dir && RIGHT_TO_LEFT.test(added)) box.dir = "auto";
  }

  function say(message, isError = false) {
    setText(status, message);
    status.classList.toggle("error", isError);
  }

  function change(start, end, inserted, caret) {
    connection.edit(start, end, inserted, caret);
    allowDirection(inserted);
    awaitPause();
  }

  function awaitPause() {
    clearTimeout(pause);
    pause = setTimeout(() => trigger("paused", Date.now()), PAUSE_MS);
  }

  /** Through the browser's own editing where that is quick, so that undo brings the old text back. */
  function replaceAll(text) {
    if (connection.text === null) return;
    replaced = connection.text;
    shown = asShown(text);
    if (text.length < 50_000) {
      box.select();
      box.focus();
      document.execCommand(text ? "insertText" : "delete", false, shown);
    }
    if (box.value !== shown) box.value = shown;
    box.setSelectionRange(0, 0);
    box.scrollTop = 0;
    say("");
    change(0, connection.text.length, text, 0);
  }

  /** Forward the replacing of `shown` from `from` to `to`. */
  function forward(from, to, typed) {
    const { text } = connection;
    // A file with CRLFs keeps them on its new lines too.
    const keepsCrlf = to - from < shown.length && typed.includes("\n") && text.includes("\r\n");
    const inserted = keepsCrlf ? typed.replaceAll("\n", "\r\n") : typed;
    const [start, end] = [inText(text, from), inText(text, to)];
    shown = shown.slice(0, from) + typed + shown.slice(to);
    // After a paste, show where it starts.
    change(start, end, inserted, inserted.length > 200 ? start : start + inserted.length);
    say("");
  }

  box.addEventListener("input", ({ inputType }) => {
    const now = box.value;
    if (now === shown) return awaitPause();
    if (now.length > data.limit && connection.codePoints(now) > data.limit) return adopt(), refuse(now.length);
    // The box cannot give back the CRLFs of a text that was replaced whole.
    if (inputType === "historyUndo" && now === asShown(replaced)) return (shown = now), change(0, connection.text.length, replaced, 0);
    const [front, back] = shared(shown, now);
    forward(front, shown.length - back, now.slice(front, now.length - back));
  });

  const refuse = (length) =>
    say(`That makes ${formatCount(length)} characters; the limit is ${formatCount(data.limit)}.`, true);

  // Sent before the browser lays the text out, so that the server works meanwhile. Should the
  // browser do otherwise than foreseen, the input event mends it.
  box.addEventListener("beforeinput", (event) => {
    if (!event.data || box.readOnly || !["insertText", "insertFromPaste"].includes(event.inputType)) return;
    const [from, to, typed] = [box.selectionStart, box.selectionEnd, asShown(event.data)];
    if (shown.length - (to - from) + typed.length > data.limit) {
      const length = connection.codePoints(shown.slice(0, from) + typed + shown.slice(to));
      if (length > data.limit) return event.preventDefault(), refuse(length);
    }
    forward(from, to, typed);
  });

  for (const [name, sample] of Object.entries(data.samples)) {
    const button = samples.appendChild(document.createElement("button"));
    button.textContent = name;
    button.onclick = () => replaceAll(sample);
  }
  clear.onclick = () => replaceAll("");
  open.onclick = () => file.click();
  file.onchange = () => {
    const [chosen] = file.files;
    file.value = "";
    if (!chosen) return;
    if (chosen.size > LARGEST_FILE) return say(`${chosen.name} is over the limit of ${formatCount(data.limit)} characters.`, true);
    const reader = new FileReader();
    opening = chosen.name;
    reader.onload = () => connection.request("text-box", { kind: "file", name: opening, data: reader.result.split(",")[1] ?? "" });
    reader.readAsDataURL(chosen);
  };

  const stop = connection.listen("text-box", {
    replaced: adopt,
    status: (online) => say(online ? "" : "Reconnecting. Your text is kept.", !online),
    reply({ error, content, encoding }) {
      if (error) return say(error, true);
      replaceAll(content);
      say(`${opening}, read as ${encoding}`);
    },
  });
  adopt();
  return {
    update: ({ rows }) => (box.rows = rows),
    close: () => (clearTimeout(pause), stop()),
  };
});
