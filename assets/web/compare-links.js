// A table whose buttons tell the page which row was clicked.

import { component } from "./dom.js";

export default component(({ root, trigger }) => {
  let shown;
  root.onclick = ({ target }) => {
    const button = target.closest("button");
    if (button) trigger("open", Number(button.value));
  };
  return {
    update({ html }) {
      if (html !== shown) root.innerHTML = shown = html;
    },
  };
});
