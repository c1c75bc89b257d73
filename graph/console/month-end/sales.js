/** A period's sales in one currency. */

/** @import { SALES_salesSummary as Sales, SALES_salesSummary_days as SalesDay } from "#api" */
/** @import { Column } from "../ui/tables/table.js" */
/** @import { Period } from "./period.js" */
import { taxTable } from "../documents/taxes.js";
import { h } from "../ui/dom.js";
import { day, money, number } from "../ui/format.js";
import { figures } from "../ui/page.js";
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
export function salesCard(sales, period) {
  const { currency, days } = sales;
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
        Total: money(sales.totalAmount, currency),
        Invoices: number(sales.invoices),
        "Credit notes": number(sales.creditNotes),
      }),
      h("h3", "", "Net by day"),
      salesChart(days, currency, period),
    ),
    h(
      "details",
      "",
      h("summary", "", "The days as a table"),
      table(`Sales by day in ${currency}`, dayColumns(currency), days),
    ),
    h("h3", "padded", "Tax by rate"),
    taxTable(sales.taxByRate, currency),
  );
}
