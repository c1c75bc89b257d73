/** Form controls, which write straight into a draft object. */

/** @import { Attributes, Child } from "./dom.js" */
import { button } from "./controls.js";
import { draw, h, uniqueId } from "./dom.js";
import { words } from "./format.js";

/** @typedef {Record<string, any>} Draft */
/** @typedef {[value: string, text: string][]} Choices */

/** @param {string[]} codes @returns {Choices} */
export const worded = (codes) => codes.map((code) => [code, words(code)]);

/** @param {string[]} values @returns {Choices} */
export const verbatim = (values) => values.map((value) => [value, value]);

/** @param {string} label @param {HTMLElement} control @param {string} [hint] */
export function field(label, control, hint) {
  control.id = uniqueId();
  const help = hint && h("small", { id: uniqueId() }, hint);
  if (help) control.setAttribute("aria-describedby", help.id);
  return h("div", "field", h("label", { for: control.id }, label), control, help);
}

/** An empty box gives null. @param {Draft} draft @param {string} key @param {Attributes} [attributes] */
export function input(draft, key, attributes = {}) {
  const box = h("input", { autocomplete: "off", value: draft[key], ...attributes });
  box.addEventListener("input", () => {
    draft[key] = box.value === "" ? null : box.type === "number" ? box.valueAsNumber : box.value;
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
 * Edits a list in place. Adding and removing fire "input", as typing does.
 * @template T
 * @param {T[]} items @param {string} noun @param {() => T} blank
 * @param {(item: T, name: string) => Child} controls `name` is such as "Rule 2"
 */
export function listEditor(items, noun, blank, controls) {
  const rows = h("div", "rows");
  const add = button(`Add ${noun}`, () => {
    items.push(blank());
    changed();
    rows.lastElementChild?.querySelector("input")?.focus();
  });

  function drawRows() {
    const row = (/** @type {T} */ item, /** @type {number} */ index) => {
      const remove = () => {
        items.splice(index, 1);
        changed();
        add.focus();
      };
      const attributes = { class: "quiet", "aria-label": `Remove ${noun} ${index + 1}` };
      return h(
        "div",
        "row",
        controls(item, `${words(noun)} ${index + 1}`),
        button("Remove", remove, attributes),
      );
    };
    draw(rows, items.map(row));
  }

  function changed() {
    drawRows();
    rows.dispatchEvent(new Event("input", { bubbles: true }));
  }

  drawRows();
  return h("div", "list-editor", rows, add);
}
