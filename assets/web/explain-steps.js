// Steps forward and back through HTML that holds them all, and reports the word that is chosen.
// The HTML comes with the data, or from a live view on every keystroke.

import * as connection from "./connection.js";
import { component, setText } from "./dom.js";

const SAVE_MS = 400;
const NEIGHBOURS = { ArrowLeft: "previousElementSibling", ArrowRight: "nextElementSibling" };

/** Scroll an element's own box, never the page. @param {HTMLElement | null} element */
function reveal(element) {
  const box = element?.closest(".scrolling, .words");
  if (!box) return;
  const [inner, outer] = [element, box].map((each) => each.getBoundingClientRect());
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    box.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 2;
  }
  if (inner.left < outer.left || inner.right > outer.right) box.scrollLeft += inner.left - outer.left;
}

export default component(({ root, trigger, data: { view } }) => {
  root.className = "explain";
  /** @type {number | null} Null is the last step. */
  let wanted = null;
  /** @type {number | undefined} A position that was chosen, and that the page has yet to note. */
  let at;
  let html, version, saving;
  const unconfirmed = [];
  const slider = () => root.querySelector('input[type="range"]');

  function showStep() {
    if (!slider()) return;
    const last = Number(slider().max);
    const step = Math.min(wanted ?? last, last);
    slider().value = step;
    setText(root.querySelector("output"), `Step ${step} of ${last}`);
    for (const each of root.querySelectorAll("[data-from]")) {
      const { from, until, lit } = each.dataset;
      each.classList.toggle("absent", step < Number(from) || step >= Number(until));
      each.classList.toggle("lit", lit?.split(" ").includes(String(step)) ?? false);
    }
    root.querySelectorAll(`.lit[data-from="${step}"]`).forEach(reveal);
  }

  function goTo(step) {
    wanted = Math.max(0, Math.min(step, Number(slider().max)));
    showStep();
    clearTimeout(saving);
    saving = setTimeout(save, SAVE_MS);
  }

  function save() {
    if (!saving) return;
    clearTimeout(saving);
    saving = undefined;
    unconfirmed.push(wanted);
    trigger("step", wanted);
  }

  function draw(fresh) {
    if (fresh === html) return;
    const hadFocus = root.querySelector(".words:focus-within");
    const scrolled = root.querySelector(".words")?.scrollTop ?? 0;
    root.innerHTML = html = fresh;
    root.querySelector(".words")?.scrollTo(0, scrolled);
    const chosen = root.querySelector('.words [aria-pressed="true"]');
    reveal(chosen);
    if (hadFocus) chosen?.focus({ preventScroll: true });
    showStep();
  }

  root.addEventListener("input", (event) => goTo(Number(event.target.value)));
  // Before a click elsewhere can copy a link or leave the page.
  root.addEventListener("focusout", (event) => root.contains(event.relatedTarget) || save());
  root.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (button?.dataset.move) goTo(Number(slider().value) + Number(button.dataset.move));
    if (!button?.dataset.at) return;
    clearTimeout(saving);
    saving = undefined;
    unconfirmed.length = 0;
    [at, wanted] = [Number(button.dataset.at), null];
    ask();
    trigger(button.closest(".words") ? "word" : "move", at);
  });
  root.addEventListener("keydown", (event) => {
    if (!event.target.closest(".words") || !NEIGHBOURS[event.key]) return;
    event.preventDefault();
    event.stopPropagation();
    event.target[NEIGHBOURS[event.key]]?.focus();
  });

  const ask = () => connection.request(view, { kind: "draw", at });
  function reply({ html: fresh, error }) {
    draw(error ? '<div class="notice error" role="alert"></div>' : fresh);
    if (error) setText(root.firstChild, error);
  }
  const stopListening = view && connection.listen(view, { changed: ask, reply });

  return {
    update(data) {
      // The echo of a step that was saved must not undo the steps taken since.
      const echoed = unconfirmed.splice(0, unconfirmed.indexOf(data.step) + 1).length;
      if (!echoed && !saving) wanted = data.step;
      if (!view) draw(data.html);
      else if (data.version !== version) {
        at = undefined;
        ask();
      }
      version = data.version;
      showStep();
    },
    close() {
      clearTimeout(saving);
      stopListening?.();
    },
  };
});
