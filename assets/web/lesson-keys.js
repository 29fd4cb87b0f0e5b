// Steps through a lesson by buttons, arrow keys or a clicker.

import { component, parts } from "./dom.js";

const CLICKER = { PageDown: 1, PageUp: -1 };
const ARROWS = { ArrowRight: 1, ArrowLeft: -1 };

export default component(({ root, trigger }) => {
  root.className = "bar lesson-keys";
  root.innerHTML = `
    <button data-part="back" aria-label="Previous step">←</button>
    <button data-part="next" aria-label="Next step">→</button>
    <button data-part="leave" aria-label="Leave the lessons">✕</button>`;
  const { back, next, leave } = parts(root);
  let number, count, shown;

  // Counting here lets quick presses add up before the page has caught up.
  function step(by) {
    if (number + by < 0 || number + by >= count) return;
    number += by;
    trigger("step", { number });
  }

  function onKey(event) {
    if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey || event.isComposing) return;
    // A clicker works even with the caret in the text, where the arrows must move the caret.
    const isTyping = event.target.closest?.("textarea, input:not([type=checkbox]), [role=slider], [role=radiogroup]");
    const by = CLICKER[event.key] ?? (isTyping ? 0 : ARROWS[event.key]);
    if (!by) return;
    event.preventDefault();
    step(by);
  }

  back.onclick = () => step(-1);
  next.onclick = () => step(1);
  leave.onclick = () => trigger("leave", true);
  addEventListener("keydown", onKey);
  return {
    update(data) {
      if (data.number !== shown) number = shown = data.number;
      count = data.count;
      back.disabled = shown === 0;
      next.disabled = shown === count - 1;
    },
    close: () => removeEventListener("keydown", onKey),
  };
});
