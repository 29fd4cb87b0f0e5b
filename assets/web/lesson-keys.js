// Steps through a lesson by buttons, arrow keys or a clicker.

import { component, parts } from "./dom.js";

const CLICKER = { PageDown: 1, PageUp: -1 };
const ARROWS = { ArrowRight: 1, ArrowLeft: -1 };
const REMINDER_MS = 300;

// A step to another page mounts the component anew, so quick presses add up out here.
/** The step that was asked for and is not shown yet. @type {number | null} */
let wanted = null;
/** @type {{number: number, count: number, trigger: Function} | null} */
let mounted = null;
/** Presses made while nothing was mounted. @type {number[]} */
const early = [];
let reminder;

const isInLesson = () => Boolean(document.querySelector('[data-testid="lesson"]'));

function step(by) {
  if (!mounted) return early.push(by);
  wanted = Math.max(0, Math.min((wanted ?? mounted.number) + by, mounted.count - 1));
  ask();
}

/** Streamlit drops what a page says while it is being left, so this is repeated until shown. */
function ask() {
  clearTimeout(reminder);
  if (wanted === null) return;
  mounted?.trigger("step", { number: wanted });
  const whenIdle = () => {
    if (!document.querySelector('[data-test-script-state="notRunning"]')) reminder = setTimeout(whenIdle, REMINDER_MS);
    else if (isInLesson() && wanted !== mounted?.number) ask();
    else wanted = null;
  };
  reminder = setTimeout(whenIdle, REMINDER_MS);
}

addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey || event.isComposing) return;
  // A clicker works even with the caret in the text, where the arrows must move the caret.
  const isTyping = event.target.closest?.("textarea, input:not([type=checkbox]), [role=slider], [role=radiogroup]");
  const by = CLICKER[event.key] ?? (isTyping ? 0 : ARROWS[event.key]);
  if (!by || !(isInLesson() || wanted !== null)) return;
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
  return {
    update({ number, count }) {
      mounted = { number, count, trigger };
      [back.disabled, next.disabled] = [number === 0, number === count - 1];
      if (wanted === number || wanted >= count) wanted = null;
      early.splice(0).forEach(step);
      ask();
    },
    close: () => mounted?.trigger === trigger && (mounted = null),
  };
});
