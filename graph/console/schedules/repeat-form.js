/** The fields of a repeating schedule, for making one and for changing one. */

/** @import { Condition, Conversion, Filter } from "../api/types.js" */
import { conditionText } from "../ui/conditions.js";
import { h } from "../ui/dom.js";
import { place } from "../ui/format.js";
import { cronEditor } from "./cron-builder.js";
import { rulesEditor } from "./rules-editor.js";

/** @param {Filter} filter */
export const filterText = (filter) =>
  [
    place(filter) || "Every company and branch",
    ...filter.where.map(conditionText),
    filter.search && `Contains “${filter.search}”`,
    filter.numbers && `Number is ${filter.numbers.join(", ")}`,
  ]
    .filter(Boolean)
    .join(" · ");

/**
 * @param {{ cron: string, timeZone: string, filterRules: Condition[] | null }} draft
 * @param {Pick<Conversion, "key" | "filterRules">} conversion @param {Filter} filter
 * @param {{ label: string, cron: string }[]} presets
 */
export const repeatFields = (draft, conversion, filter, presets) => [
  h("p", "", "Each run takes whatever is ready then, of any date: ", h("b", "", filterText(filter)), "."),
  cronEditor(draft, presets),
  rulesEditor(
    draft,
    conversion,
    filter,
    "Each run applies these as well. Changes hold for this schedule only.",
  ),
];
