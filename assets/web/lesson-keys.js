// Steps through a lesson by buttons, arrow keys or a clicker.

import { component, parts } from "./dom.js";

const CLICKER = { PageDown: 1, PageUp: -1 };
const ARROWS = { ArrowRight: 1, ArrowLeft: -1 };
const LOOK_MS = 30;
const STARTING_MS = 200;
const REPEAT_MS = 500;
const PATIENCE_MS = 2000;

// A step to another page mounts the component anew, so quick presses add up out here.
/** The step that was asked for and is not shown yet. @type {number | null} */
let wanted = null;
/** @type {{number: number, count: number, isOnItsPage: boolean, trigger: Function} | null} */
let mounted = null;
/** Presses made while nothing was mounted. @type {number[]} */
const early = [];
let isAsking = false;

const isInLesson = () => Boolean(document.querySelector('[data-testid="lesson"]'));
const isShown = () => wanted === mounted?.number && mounted.isOnItsPage;
const isIdle = () => Boolean(document.querySelector('[data-test-script-state="notRunning"]'));

async function until(isDone, mostMs) {
  const end = performance.now() + mostMs;
  while (!isDone() && performance.now() < end) await new Promise((wake) => setTimeout(wake, LOOK_MS));
}

function step(by) {
  if (!mounted) return early.push(by);
  wanted = Math.max(0, Math.min((wanted ?? mounted.number) + by, mounted.count - 1));
  if (!isAsking) ask();
}

/**
 * One step at a time: Streamlit would run two page changes at once, and show parts of each. Only
 * a slow step is cut short. What a page says while it is being left is dropped, so this repeats.
 */
async function ask() {
  isAsking = true;
  for (let asked; ; ) {
    await until(() => isIdle() && mounted, PATIENCE_MS);
    if (wanted === null || isShown() || (isIdle() && !isInLesson())) break;
    if (wanted === asked) {
      // A page change is two runs, and can look idle between them.
      await until(() => isShown() || !isIdle(), REPEAT_MS);
      if (wanted === null || isShown() || !isIdle()) continue;
    }
    mounted?.trigger("step", { number: (asked = wanted) });
    await until(() => !isIdle(), STARTING_MS);
  }
  [wanted, isAsking] = [null, false];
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
    update({ number, count, isOnItsPage }) {
      mounted = { number, count, isOnItsPage, trigger };
      [back.disabled, next.disabled] = [number === 0, number === count - 1];
      if (wanted >= count) wanted = null;
      early.splice(0).forEach(step);
    },
    close: () => mounted?.trigger === trigger && (mounted = null),
  };
});
