// Shows the HTML that a page's Python makes of the text, on every keystroke.

import * as connection from "./connection.js";
import { component } from "./dom.js";

/** A component for `live_html`. `enhance(root)` runs once, to add delegated event handlers. */
export function liveHtml(enhance = () => {}) {
  return component(({ root, data: { view } }) => {
    const draw = () => connection.request(view, { kind: "draw" });
    let version;
    const close = connection.listen(view, {
      changed: draw,
      reply({ html, error }) {
        root.innerHTML = error ? '<div class="notice error" role="alert"></div>' : html;
        if (error) root.firstChild.textContent = error;
      },
    });
    enhance(root);
    return {
      update(data) {
        if (data.version !== version) draw();
        version = data.version;
      },
      close,
    };
  });
}

export default liveHtml();
