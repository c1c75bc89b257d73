/** Form controls, which write straight into a draft object. */

/** @import { Attributes, Child } from "../dom.js" */
import { button } from "../controls.js";
import { draw, h, uniqueId } from "../dom.js";
import { number, readNumber, typedNumber, words } from "../format.js";
import { debounced } from "../timing.js";

const MOST_DECIMALS = 6;

/** @typedef {Record<string, any>} Draft */
/** @typedef {[value: string, text: string][]} Choices */

/** @param {string[]} codes @returns {Choices} */
export const worded = (codes) => codes.map((code) => [code, words(code)]);

/** @param {string[]} values @returns {Choices} */
export const verbatim = (values) => values.map((value) => [value, value]);

/** Browsers list only one name for each zone, and the present one may be another. @param {string | null} [present] */
export const timeZones = (present) =>
  verbatim([...new Set([present ?? "UTC", "UTC", ...Intl.supportedValuesOf("timeZone")])]);

/** @param {string} label @param {HTMLElement} control @param {string} [hint] */
export function field(label, control, hint) {
  control.id = uniqueId();
  const help = hint && h("small", { id: uniqueId() }, hint);
  if (help) control.setAttribute("aria-describedby", help.id);
  return h("div", "field", h("label", { for: control.id }, label), control, help);
}

/**
 * An empty box gives null. The type "number" gives a JavaScript number: see `decimalInput` for its limits.
 * @param {Draft} draft @param {string} key @param {Attributes} [attributes]
 */
export function input(draft, key, attributes = {}) {
  if (attributes.type === "number") return decimalInput(draft, key, { step: 1, ...attributes }, Number);
  const box = h("input", { autocomplete: "off", value: draft[key], ...attributes });
  box.addEventListener("input", () => (draft[key] = box.value || null));
  return box;
}

/** @param {string | null} decimal @param {Attributes} limits @returns {string} "" if nothing is wrong */
function numberProblem(decimal, { min, max, step }) {
  if (decimal === null) return `Type a number such as ${typedNumber(1234.5)}, with no mark for thousands.`;
  const decimals = decimal.split(".")[1]?.replace(/0+$/, "") ?? "";
  if (step === 1 && decimals) return "Type a whole number.";
  if (decimals.length > MOST_DECIMALS) return `Type ${MOST_DECIMALS} decimals at most.`;
  if (Number(decimal) < Number(min ?? -Infinity)) return `Type ${number(String(min))} or more.`;
  if (Number(decimal) > Number(max ?? Infinity)) return `Type ${number(String(max))} or less.`;
  return "";
}

/**
 * Gives an exact decimal string. What it cannot read gives null, and keeps its form from being sent. It is a
 * text box, since a browser's number box drops a foreign decimal mark and makes 25 of 2,5.
 * @param {Draft} draft @param {string} key
 * @param {Attributes} [attributes] with `min` and `max`, and `step: 1` for whole numbers
 * @param {(decimal: string) => unknown} [toValue]
 */
export function decimalInput(draft, key, { min, max, step, ...attributes } = {}, toValue = String) {
  const box = h("input", {
    autocomplete: "off",
    value: typedNumber(draft[key] ?? ""),
    ...attributes,
    type: "text",
    inputmode: step === 1 ? "numeric" : "decimal",
  });
  box.addEventListener("input", () => {
    const decimal = readNumber(box.value);
    box.setCustomValidity(box.value.trim() && numberProblem(decimal, { min, max, step }));
    draft[key] = decimal === null || box.validationMessage ? null : toValue(decimal);
  });
  return box;
}

/** Values with commas between them. @param {Draft} draft @param {string} key @param {Attributes} attributes */
export function listInput(draft, key, attributes) {
  const box = h("input", { autocomplete: "off", value: draft[key].join(", "), ...attributes });
  box.addEventListener("input", () => {
    draft[key] = box.value
      .split(",")
      .map((value) => value.trim())
      .filter(Boolean);
  });
  return box;
}

/**
 * Narrows a list once the typing has paused.
 * @param {string} label @param {string | null} value @param {(text: string | null) => void} onSearch
 */
export function searchBox(label, value, onSearch, placeholder = label) {
  const oninput = debounced(() => box.isConnected && onSearch(box.value.trim() || null));
  const attributes = { type: "search", class: "search", placeholder, "aria-label": label };
  const box = h("input", { ...attributes, maxlength: 100, value, oninput });
  return box;
}

/** @param {Draft} draft @param {string} key @param {Choices} choices @param {Attributes} [attributes] */
export function select(draft, key, choices, attributes = {}) {
  const options = choices.map(([value, text]) =>
    h("option", { value, selected: value === (draft[key] ?? "") }, text),
  );
  const box = h("select", attributes, options);
  box.addEventListener("input", () => (draft[key] = box.value || null));
  return box;
}

/** @param {Draft} draft @param {string} key @param {Child} label */
export function checkbox(draft, key, label) {
  const box = h("input", { type: "checkbox", checked: Boolean(draft[key]) });
  box.addEventListener("input", () => (draft[key] = box.checked));
  return h("label", "check", box, label);
}

/**
 * One checkbox for each choice.
 * @param {Set<string>} ticked @param {[value: string, label: Child][]} choices
 */
export const checkboxes = (ticked, choices) =>
  choices.map(([value, label]) => {
    const oninput = () => ticked.delete(value) || ticked.add(value);
    return h("label", "check", h("input", { type: "checkbox", checked: ticked.has(value), oninput }), label);
  });

/**
 * A choice of one among a few, each with a line of explanation.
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

/**
 * Edits a list in place. Adding and removing fire "input", as typing does.
 * @template T
 * @param {T[]} items @param {string} noun @param {() => T} blank
 * @param {(item: T, name: string) => Child} controls `name` is such as "Rule 2"
 * @param {(item: T, index: number) => number} [numberOf] for items that have numbers of their own
 */
export function listEditor(items, noun, blank, controls, numberOf = (_, index) => index + 1) {
  const rows = h("div", "rows");
  const changed = () => rows.dispatchEvent(new Event("input", { bubbles: true }));
  const add = button(`Add ${noun}`, () => {
    const item = blank();
    rows.append(row(item, items.push(item) - 1));
    changed();
    rows.lastElementChild?.querySelector("input")?.focus();
  });

  /** @param {T} item @param {number} index */
  function row(item, index) {
    const remove = () => {
      items.splice(index, 1);
      draw(rows, items.map(row));
      changed();
      // In a long list, the keyboard stays where the row was.
      (rows.children[index]?.querySelector("input") ?? add).focus();
    };
    const attributes = { class: "quiet", "aria-label": `Remove ${noun} ${numberOf(item, index)}` };
    return h(
      "div",
      "row",
      controls(item, `${words(noun)} ${numberOf(item, index)}`),
      button("Remove", remove, attributes),
    );
  }

  draw(rows, items.map(row));
  return h("div", "list-editor", rows, add);
}
