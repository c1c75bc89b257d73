/** Tax by country and rate, of a document or of a period. */

/** @import { SALES_salesSummary_taxByRate as Tax } from "#api" */
/** @import { Column } from "../ui/tables/table.js" */
import { countryName, money, number, words } from "../ui/format.js";
import { table, twoLines } from "../ui/tables/table.js";

/** @param {Tax} tax */
export function rateName({ name, category, percent, isEffective }) {
  if (isEffective) return `${name ?? "Taxes"} without a rate`;
  return category === "STANDARD" ? `${name ?? "Standard"} ${number(percent)}%` : words(category);
}

/** @param {Tax} tax */
const rateText = (tax) => twoLines(rateName(tax), tax.collectedBy && `Collected by ${tax.collectedBy}`);

/** Those without one come last. @param {Tax} one @param {Tax} other */
const byCountry = (one, other) =>
  Number(!one.country) - Number(!other.country) ||
  (countryName(one.country) ?? "").localeCompare(countryName(other.country) ?? "");

/** @type {Column<Tax>} */
const COUNTRY = {
  label: "Country",
  look: "prose",
  cell: ({ country }) => countryName(country) ?? "Not stated",
};

/** @param {Tax[]} taxes @param {string} currency @param {{ withCountries?: boolean }} [options] */
export const taxTable = (taxes, currency, { withCountries } = {}) =>
  table(
    `Tax by rate in ${currency}`,
    [
      ...(withCountries ? [COUNTRY] : []),
      { label: "Rate", look: "lead prose", cell: rateText },
      { label: "Net", look: "figure", cell: ({ netAmount }) => money(netAmount, currency) },
      { label: "Tax", look: "figure", cell: ({ taxAmount }) => money(taxAmount, currency) },
    ],
    taxes.toSorted(byCountry),
  );
