/** The ledger accounts that a company's journal is booked to. */

/** @import { RecordForm } from "../../ui/forms/record-form.js" */
import { h } from "../../ui/dom.js";
import { decimalInput, input, listEditor, select } from "../../ui/forms/inputs.js";
import { panel } from "../../ui/page.js";
import { countries, TAX_CATEGORIES } from "../choices.js";

/** @param {object} rate @param {string} name */
function rateControls(rate, name) {
  const named = (/** @type {string} */ text) => ({ placeholder: text, "aria-label": `${name}: ${text}` });
  return [
    decimalInput(rate, "percent", { ...named("Percent"), min: 0, max: 100 }),
    select(rate, "category", [["", "Any category"], ...TAX_CATEGORIES], {
      "aria-label": `${name}: Category`,
    }),
    select(rate, "country", [["", "Any country"], ...countries()], { "aria-label": `${name}: Country` }),
    input(rate, "name", named("Tax name")),
    input(rate, "revenueAccount", named("Revenue account")),
    input(rate, "taxAccount", named("Tax account")),
  ];
}

/** @param {RecordForm} form */
export const journalPanel = (form) =>
  panel(
    "Journal accounts",
    h("p", "muted", "The journal that you export at month end is booked to these."),
    h(
      "div",
      "fields",
      form.text("receivableAccount", "Receivables account", "", { placeholder: "Receivables" }),
      form.text("prepaidAccount", "Prepaid account", "", { placeholder: "As receivables" }),
      form.text("revenueAccount", "Revenue account", "", { placeholder: "Revenue" }),
      form.text("taxAccount", "Tax account", "", { placeholder: "Tax" }),
      form.text("collectedTaxAccount", "Marketplace tax account", "", {
        placeholder: "Collected tax",
      }),
      form.text("roundingAccount", "Rounding account", "", { placeholder: "Rounding" }),
    ),
    h("small", "", "A tax rate or a country can have accounts of its own. The first row that matches wins."),
    listEditor(form.draft.accountsByRate, "rate", () => ({}), rateControls),
  );
