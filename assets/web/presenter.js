// Presenter mode's size. Everything is in `rem`, so the root's size is the one thing to change.

/** Long enough for Streamlit to send the click, so that the server works while the page grows. */
const SENDING_MS = 20;

let stage = { isOn: false, percent: 100, showsControls: false };

/** @param {Partial<typeof stage>} [changes] */
export function present(changes) {
  const { isOn, percent, showsControls } = (stage = { ...stage, ...changes });
  const fitting = Math.max(1.25, Math.min(innerWidth / 1060, innerHeight / 600));
  const root = document.documentElement;
  root.style.setProperty("--scale", isOn ? Math.round(fitting * percent) / 100 : 1);
  root.classList.toggle("presenting", isOn);
  root.classList.toggle("tucking", isOn && !showsControls);
}

addEventListener("resize", () => present());
addEventListener("click", ({ target }) => {
  const toggle = target.closest(".st-key-stage-present label")?.control;
  if (toggle) setTimeout(() => present({ isOn: toggle.checked }), SENDING_MS);
}, { capture: true });
