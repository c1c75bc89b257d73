/** Tax by rate, of a document or of a period. */

/** @import { SALES_salesSummary_taxByRate as Tax } from "#api" */
import { money, number, words } from "../ui/format.js";
import { table } from "../ui/tables/table.js";

/** @param {Tax} tax */
const rateName = ({ name, category, percent }) =>
  category === "STANDARD" ? `${name ?? "Standard"} ${number(percent)}%` : words(category);

/** @param {Tax[]} taxes @param {string} currency */
export const taxTable = (taxes, currency) =>
  table(
    `Tax by rate in ${currency}`,
    [
      { label: "Rate", look: "lead prose", cell: rateName },
      { label: "Net", look: "figure", cell: ({ netAmount }) => money(netAmount, currency) },
      { label: "Tax", look: "figure", cell: ({ taxAmount }) => money(taxAmount, currency) },
    ],
    taxes,
  );
