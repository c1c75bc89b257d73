/** A choice of one among a few, each with a line of explanation. */

/** @import { Draft } from "./inputs.js" */
import { h, uniqueId } from "../dom.js";

/**
 * @param {string} label @param {Draft} draft @param {string} key
 * @param {[value: string, title: string, detail: string, disabled?: boolean][]} choices
 */
export function radioCards(label, draft, key, choices) {
  const name = uniqueId();
  const cards = choices.map(([value, title, detail, disabled]) =>
    h(
      "label",
      "choice",
      h("input", {
        type: "radio",
        name,
        disabled,
        checked: draft[key] === value,
        oninput: () => (draft[key] = value),
      }),
      h("span", "", h("b", "", title), h("small", "", detail)),
    ),
  );
  return h("div", { class: "choices", role: "radiogroup", "aria-label": label }, cards);
}
