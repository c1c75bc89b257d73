/** What a schedule takes: its filter, to edit and in words. */

/** @import { Company, Filter, Schedule } from "../api/types.js" */
/** @import { Choices } from "../ui/forms/inputs.js" */
import { DATE_PRESETS } from "../convert/filters.js";
import { draw, h } from "../ui/dom.js";
import { place, words } from "../ui/format.js";
import { conditionsEditor, conditionText } from "../ui/forms/conditions.js";
import { field, input, listInput, select, verbatim, worded } from "../ui/forms/inputs.js";

/** @param {Schedule} schedule */
export const filterText = ({ filter, scopes }) =>
  [
    place(filter) || (!scopes && "Every company and branch"),
    scopes && !(filter.company && filter.branch) && `Only ${scopes.map(place).join(", ")}`,
    filter.datePreset && `Dated ${words(filter.datePreset).toLowerCase()}`,
    ...filter.where.map(conditionText),
    filter.search && `Contains “${filter.search}”`,
    filter.numbers && `Number is ${filter.numbers.join(", ")}`,
    filter.notPostedTo && `Not posted to ${filter.notPostedTo}`,
  ]
    .filter(Boolean)
    .join(" · ");

/** The present value stays a choice. @param {string} all @param {string[]} codes @param {string | null} [present] @returns {Choices} */
const choices = (all, codes, present) => [
  ["", all],
  ...verbatim([...new Set(present ? [...codes, present] : codes)]),
];

/** @param {Filter} filter @param {Company[]} companies */
export function filterEditor(filter, companies) {
  const [branch, conditions] = [h("div", "contents"), h("div")];

  function drawBranch() {
    const covered = companies.filter(({ code }) => !filter.company || code === filter.company);
    const codes = covered.flatMap(({ branches }) => branches);
    draw(branch, field("Branch", select(filter, "branch", choices("Every branch", codes, filter.branch))));
  }
  const drawConditions = () => draw(conditions, conditionsEditor(filter.where, "condition"));

  const codes = companies.map(({ code }) => code);
  const company = select(filter, "company", choices("Every company", codes, filter.company));
  company.addEventListener("input", () => {
    filter.branch = null;
    drawBranch();
  });
  const numbers = filter.numbers && listInput(filter, "numbers", { placeholder: "Any" });
  numbers?.addEventListener("input", () => filter.numbers?.length || (filter.numbers = null));
  drawBranch();
  drawConditions();
  const element = h(
    "fieldset",
    "stack",
    h("legend", "", "What it takes"),
    h(
      "div",
      "fields pairs",
      field("Company", company),
      branch,
      field("Dated", select(filter, "datePreset", [["", "Any day up to the run"], ...worded(DATE_PRESETS)])),
      field("Contains", input(filter, "search", { placeholder: "A number, account or reference" })),
      numbers && field("Numbers", numbers),
      filter.notPostedTo && field("Not posted to", input(filter, "notPostedTo")),
    ),
    conditions,
  );

  /** @param {string} name a field, as in a condition */
  function requireValue(name) {
    filter.where.push({ field: name, operator: "IS_SET", values: [] });
    drawConditions();
    element.dispatchEvent(new Event("input", { bubbles: true }));
  }
  return { element, requireValue };
}
