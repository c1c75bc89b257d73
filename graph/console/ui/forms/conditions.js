/** Editing and wording conditions, of which criteria and filter rules are made. */

/** @import { Condition } from "../../api/types.js" */
/** @import { Child } from "../dom.js" */
import { h, uniqueId } from "../dom.js";
import { words } from "../format.js";
import { input, listEditor, listInput, select } from "./inputs.js";

/** @type {Record<string, string>} */
const OPERATORS = {
  IN: "is",
  NOT_IN: "is not",
  AT_LEAST: "is at least",
  AT_MOST: "is at most",
  IS_SET: "has a value",
  IS_EMPTY: "is empty",
};
const FIELDS = `number status company branch date account accountName buyerReference currency netAmount
  taxAmount totalAmount deliveryDate prepaid accountCountry shipToCountry attributes.route
  attributes.salesExecutive`.split(/\s+/);
const [DATES, COUNTRIES] = ["Such as today or today+1", "Codes such as DE, FR"];
/** What the values look like, by field. @type {Record<string, string>} */
const HINTS = {
  date: DATES,
  deliveryDate: DATES,
  prepaid: "true or false",
  accountCountry: COUNTRIES,
  shipToCountry: COUNTRIES,
};

/** @param {string} field */
export const fieldName = (field) => words(field.replace(/^attributes\./, ""));

/** @param {Condition} condition */
export const conditionText = ({ field, operator, values }) =>
  `${fieldName(field)} ${OPERATORS[operator]} ${values.join(", ")}`.trim();

/** @param {{ field: string }} draft @param {string} name */
export function fieldInput(draft, name) {
  const known = h(
    "datalist",
    { id: uniqueId() },
    FIELDS.map((value) => h("option", { value, label: fieldName(value) })),
  );
  const attributes = { "aria-label": `${name} field`, placeholder: "Field", required: true, list: known.id };
  return [input(draft, "field", attributes), known];
}

/** @param {Condition[]} conditions @param {string} noun @param {(condition: Condition) => Child} [remark] */
export const conditionsEditor = (conditions, noun, remark) =>
  listEditor(
    conditions,
    noun,
    () => /** @type {Condition} */ ({ field: "", operator: "IN", values: [] }),
    (condition, name) => {
      const values = listInput(condition, "values", { "aria-label": `${name} values` });
      const fitValues = () => {
        values.placeholder = HINTS[condition.field] ?? "Values, with commas";
        values.disabled = condition.operator.startsWith("IS_");
        if (values.disabled) [values.value, condition.values] = ["", []];
      };
      const operator = select(condition, "operator", Object.entries(OPERATORS), {
        "aria-label": `${name} test`,
      });
      operator.addEventListener("input", fitValues);
      const named = fieldInput(condition, name);
      named[0].addEventListener("input", fitValues);
      fitValues();
      return [named, operator, values, remark?.(condition)];
    },
  );
