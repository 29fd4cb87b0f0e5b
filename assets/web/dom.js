// Small DOM helpers that the components share.

/**
 * Build a component's own state once, however often Streamlit calls it again.
 * @template T
 * @param {(component: any) => T & {update(data: any): void, close?(): void}} create
 */
export function component(create) {
  const mounted = new WeakMap();
  return (streamlit) => {
    const parent = streamlit.parentElement;
    if (!mounted.has(parent)) {
      const root = parent.appendChild(document.createElement("div"));
      const entry = { root, streamlit };
      const trigger = (name, value) => entry.streamlit.setTriggerValue(name, value);
      entry.instance = create({ root, trigger, data: streamlit.data });
      mounted.set(parent, entry);
    }
    const entry = mounted.get(parent);
    entry.streamlit = streamlit;
    entry.instance.update(streamlit.data);
    return () => {
      entry.instance.close?.();
      entry.root.remove();
      mounted.delete(parent);
    };
  };
}

/** The elements under `root` that have a `data-part`, by that name. @param {Element} root */
export function parts(root) {
  return Object.fromEntries([...root.querySelectorAll("[data-part]")].map((e) => [e.dataset.part, e]));
}

/** Writing the same text again would still cost a layout. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export const formatCount = new Intl.NumberFormat("en-US").format;

/** @param {string} text */
export async function copyText(text) {
  // The clipboard API exists only on HTTPS and localhost, and a class may be served on neither.
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  const holder = document.body.appendChild(document.createElement("textarea"));
  holder.value = text;
  holder.select();
  const copied = document.execCommand("copy");
  holder.remove();
  if (!copied) throw new Error("The browser refused to copy.");
}

/** Show a word on a button for a moment. */
export function flash(button, word) {
  button.dataset.label ??= button.textContent;
  button.textContent = word;
  setTimeout(() => (button.textContent = button.dataset.label), 1400);
}

/** @param {Blob} blob @param {string} name */
export function download(blob, name) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
}
