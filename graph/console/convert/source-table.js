/** What the records tab and the lines tab have in common. */

/** @import { Screen } from "./screen.js" */
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { emptyState } from "../ui/feedback.js";
import { plural } from "../ui/format.js";
import { ANY_DATE, SORT_FIELDS } from "./filters.js";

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
