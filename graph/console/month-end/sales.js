/** A period's sales in one currency. */

/** @import { SALES_salesSummary as Sales, SALES_salesSummary_days as SalesDay } from "#api" */
/** @import { Column } from "../ui/tables/table.js" */
/** @import { Period } from "./period.js" */
import { taxTable } from "../documents/taxes.js";
import { address } from "../shell/router.js";
import { h } from "../ui/dom.js";
import { notice } from "../ui/feedback.js";
import { counted, day, money, number } from "../ui/format.js";
import { figures, link } from "../ui/page.js";
import { table } from "../ui/tables/table.js";
import { salesChart } from "./chart.js";

/** @param {string} currency @returns {Column<SalesDay>[]} */
const dayColumns = (currency) => [
  { label: "Day", look: "lead", cell: ({ date }) => day(date) },
  { label: "Invoices", look: "figure", cell: ({ invoices }) => number(invoices) },
  { label: "Credit notes", look: "figure", cell: ({ creditNotes }) => number(creditNotes) },
  { label: "Net", look: "figure", cell: ({ netAmount }) => money(netAmount, currency) },
  { label: "Tax", look: "figure", cell: ({ taxAmount }) => money(taxAmount, currency) },
  { label: "Total", look: "figure", cell: ({ totalAmount }) => money(totalAmount, currency) },
];

/** @param {Sales} sales @param {Period} period */
const exchangeNotice = ({ withoutExchangeRate: count }, { company }) =>
  count > 0 &&
  notice(
    "warn",
    [
      h("b", "", `${counted(count, "document")} without an exchange rate.`),
      " The journal has no amounts in the company's currency for those. A rate that is added now serves later ones.",
    ],
    link(address("exchange-rates", "", { company }), "Exchange rates", "button"),
  );

/** @param {Sales} sales @param {Period} period */
export function salesCard(sales, period) {
  const { currency, days } = sales;
  const withCountries = sales.taxByRate.some(({ country }) => country);
  return h(
    "section",
    "card sales",
    h(
      "div",
      "padded stack",
      h(
        "div",
        "",
        h("h2", "", `Sales in ${currency}`),
        h("small", "", "Invoices less credit notes, without void ones."),
      ),
      figures({
        Net: money(sales.netAmount, currency),
        Tax: money(sales.taxAmount, currency),
        ...(Number(sales.collectedTaxAmount) !== 0 && {
          "Tax that marketplaces owe": money(sales.collectedTaxAmount, currency),
        }),
        Total: money(sales.totalAmount, currency),
        Invoices: number(sales.invoices),
        "Credit notes": number(sales.creditNotes),
      }),
      exchangeNotice(sales, period),
      h("h3", "", "Net by day"),
      salesChart(days, currency, period),
    ),
    h(
      "details",
      "",
      h("summary", "", "The days as a table"),
      table(`Sales by day in ${currency}`, dayColumns(currency), days),
    ),
    h("h3", "padded", withCountries ? "Tax by country and rate" : "Tax by rate"),
    taxTable(sales.taxByRate, currency, { withCountries }),
  );
}
