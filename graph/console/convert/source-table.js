/** What the records tab and the lines tab have in common. */

/** @import { Screen } from "./screen.js" */
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { emptyState } from "../ui/feedback.js";
import { plural } from "../ui/format.js";
import { ANY_DATE, SORT_FIELDS } from "./filters.js";

/** @param {string} label @param {(ticked: boolean) => void} onTick @param {string} [id] of its row */
export function tickBox(label, onTick, id) {
  const box = h("input", {
    type: "checkbox",
    "aria-label": label,
    value: id,
    onchange: () => onTick(box.checked),
  });
  return box;
}

/** @template T @param {HTMLElement} tickAll @param {(row: T) => HTMLElement} boxOf */
export const tickColumn = (tickAll, boxOf) => ({
  label: "",
  look: "tick",
  header: h("label", "", tickAll, h("span", "narrow-only", "All")),
  cell: (/** @type {T} */ row) => h("label", "", boxOf(row)),
});

/** @param {HTMLInputElement} box @param {string} coverage "whole", "part" or "none" */
export function showTick(box, coverage) {
  box.checked = coverage === "whole";
  box.indeterminate = coverage === "part";
}

/** @param {boolean[]} ticks */
export const coverageOf = (ticks) =>
  !ticks.includes(true) ? "none" : ticks.includes(false) ? "part" : "whole";

/** A column's heading, which sorts if the API can sort by its field. @param {Screen} screen @param {string} name @param {string} label */
export function heading({ filters, refilter }, name, label) {
  const sort = SORT_FIELDS[name];
  if (!sort) return { label };
  const { field, descending } = filters.orderBy;
  const onclick = () => refilter({ sort, descending: field === sort && !descending ? "1" : [] });
  return {
    label,
    header: h("button", { type: "button", name: `sort-${name}`, onclick }, label),
    sorted: field === sort ? (descending ? "descending" : "ascending") : undefined,
  };
}

/** @param {Screen} screen */
export function nothingMatches({ conversion, filters, noun, refilter }) {
  const canWiden = ![ANY_DATE, "LAST_30_DAYS"].includes(filters.dates);
  const canClear = filters.dates !== ANY_DATE || Object.keys(filters.cleared).length > 0;
  return emptyState(
    `No ${plural(noun)} to ${conversion.type === "PRINT" ? "print" : "convert"}`,
    canClear
      ? "Nothing that is still open matches these filters."
      : "New ones appear here once they are imported or saved.",
    canWiden && button("Show last 30 days", () => refilter({ date: "LAST_30_DAYS" })),
    canClear && button("Clear filters", () => refilter({ ...filters.cleared, date: ANY_DATE })),
  );
}
