// Steps through a lesson by buttons, arrow keys or a clicker.

import { component, parts } from "./dom.js";

const CLICKER = { PageDown: 1, PageUp: -1 };
const ARROWS = { ArrowRight: 1, ArrowLeft: -1 };
const REMINDER_MS = 300;

// A step to another page mounts the component anew, so quick presses add up out here.
let [shown, count] = [0, 0];
/** The step that was asked for and is not shown yet. @type {number | null} */
let wanted = null;
/** @type {((name: string, value: any) => void) | null} */
let tell = null;
let reminder;

function step(by) {
  const number = (wanted ?? shown) + by;
  if (number < 0 || number >= count) return;
  wanted = number;
  ask();
}

/** Streamlit drops what a page says while it is being left, so this is repeated until shown. */
function ask() {
  clearTimeout(reminder);
  if (wanted === null) return;
  tell?.("step", { number: wanted });
  const whenIdle = () => {
    if (document.querySelector('[data-test-script-state="notRunning"]')) tell ? ask() : (wanted = null);
    else reminder = setTimeout(whenIdle, REMINDER_MS);
  };
  reminder = setTimeout(whenIdle, REMINDER_MS);
}

addEventListener("keydown", (event) => {
  if (!tell && wanted === null) return;
  if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey || event.isComposing) return;
  // A clicker works even with the caret in the text, where the arrows must move the caret.
  const isTyping = event.target.closest?.("textarea, input:not([type=checkbox]), [role=slider], [role=radiogroup]");
  const by = CLICKER[event.key] ?? (isTyping ? 0 : ARROWS[event.key]);
  if (!by) return;
  event.preventDefault();
  step(by);
});

export default component(({ root, trigger }) => {
  root.className = "bar lesson-keys";
  root.innerHTML = `
    <button data-part="back" aria-label="Previous step">←</button>
    <button data-part="next" aria-label="Next step">→</button>
    <button data-part="leave" aria-label="Leave the lessons">✕</button>`;
  const { back, next, leave } = parts(root);
  back.onclick = () => step(-1);
  next.onclick = () => step(1);
  leave.onclick = () => ((wanted = null), trigger("leave", true));
  tell = trigger;
  return {
    update(data) {
      [shown, count] = [data.number, data.count];
      [back.disabled, next.disabled] = [shown === 0, shown === count - 1];
      if (wanted === shown || wanted >= count) wanted = null;
      ask();
    },
    close: () => tell === trigger && (tell = null),
  };
});
