/** Tables, which become cards on a narrow screen. */

/** @import { Child } from "../dom.js" */
import { button } from "../controls.js";
import { h } from "../dom.js";

/**
 * @template T
 * @typedef {object} Column
 * @property {string} label
 * @property {(row: T) => Child} cell
 * @property {string} [look] classes: figure, prose, tick, lead, aside, span or minor (see tables.css)
 * @property {Child} [header] in place of the label
 * @property {string} [sorted] its aria-sort
 */

/** @template T @param {Column<T>[]} columns @param {T[]} rows */
export const tableRows = (columns, rows) =>
  rows.map((row) =>
    h(
      "tr",
      "",
      columns.map(({ label, cell, look }) => h("td", { class: look, "data-label": label }, cell(row))),
    ),
  );

/** @template T @param {string} name @param {Column<T>[]} columns @param {T[]} rows */
export function table(name, columns, rows) {
  const headers = columns.map(({ label, header, look, sorted }) =>
    h("th", { scope: "col", class: look, "aria-sort": sorted }, header ?? label),
  );
  return h(
    "div",
    { class: "table", role: "group", "aria-label": name, tabindex: 0 },
    h(
      "table",
      { "aria-label": name },
      h("thead", "", h("tr", "", headers)),
      h("tbody", "", tableRows(columns, rows)),
    ),
  );
}

/** A cell's main text, with a quieter one below it. @param {Child} main @param {Child} detail */
export const twoLines = (main, detail) => [main, detail && h("small", "", detail)];

/** A row's button. Its name says which row, for those who cannot see that. @param {string} label @param {string} name @param {() => unknown} work */
export const rowButton = (label, name, work) => button(label, work, { class: "quiet", "aria-label": name });
