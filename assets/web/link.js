// Copies the link as soon as it is asked for, and shows it for copying by hand.

import { component, copyText, parts } from "./dom.js";

export default component(({ root }) => {
  root.className = "link";
  root.innerHTML = '<b data-part="outcome" role="status"></b><input data-part="box" aria-label="Link" readonly>';
  const { outcome, box } = parts(root);
  box.onfocus = () => box.select();
  return {
    update({ fragment }) {
      const link = `${location.origin}${location.pathname}#s=${fragment}`;
      if (box.value === link) return;
      box.value = link;
      const say = (words) => () => (outcome.textContent = words);
      copyText(link).then(say("Link copied"), say("Copy this link"));
    },
  };
});
