/** A choice of one among a few, each with a line of explanation. */

/** @import { Draft } from "./forms.js" */
import { h, uniqueId } from "./dom.js";

/** @param {string} label @param {Draft} draft @param {string} key @param {[value: string, title: string, detail: string][]} choices */
export function radioCards(label, draft, key, choices) {
  const name = uniqueId();
  const cards = choices.map(([value, title, detail]) =>
    h(
      "label",
      "choice",
      h("input", { type: "radio", name, checked: draft[key] === value, oninput: () => (draft[key] = value) }),
      h("span", "", h("b", "", title), h("small", "", detail)),
    ),
  );
  return h("div", { class: "choices", role: "radiogroup", "aria-label": label }, cards);
}
