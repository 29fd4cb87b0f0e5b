// Downloads a picture that Python drew, as PNG, SVG or a page of its own, light or dark.

import { component, download, parts } from "./dom.js";
import { pngOf, svgOf } from "./picture.js";

export default component(({ root }) => {
  root.className = "bar";
  root.innerHTML = `
    <button value="png">PNG</button><button value="svg">SVG</button><button value="html">HTML</button>
    <label><input data-part="dark" type="checkbox"> Dark</label>`;
  const { dark } = parts(root);
  dark.checked = getComputedStyle(document.querySelector(".stApp")).colorScheme === "dark";
  let picture;

  async function render(format) {
    const scheme = dark.checked ? "dark" : "light";
    const body = `<style>${picture.styles}</style><div class="picture slide" style="color-scheme:${scheme}">${picture.html}</div>`;
    if (format === "html") {
      const head = `<!doctype html><html lang="en" style="color-scheme:${scheme}"><meta charset="utf-8"><title>${picture.name}</title>`;
      return new Blob([head, body], { type: "text/html" });
    }
    const stage = document.body.appendChild(document.createElement("div"));
    stage.style.cssText = "position:fixed;top:0;left:0;width:20000px;opacity:0;pointer-events:none";
    const shadow = stage.attachShadow({ mode: "open" });
    shadow.innerHTML = body;
    const svg = svgOf(shadow.lastChild);
    stage.remove();
    return format === "svg" ? new Blob([svg], { type: "image/svg+xml" }) : pngOf(svg);
  }

  root.onclick = async ({ target }) => {
    if (target.matches("button")) download(await render(target.value), `${picture.name}.${target.value}`);
  };
  return { update: (data) => (picture = data) };
});
