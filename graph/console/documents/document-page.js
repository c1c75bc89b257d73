/** One document, with links to what it was made from and what was made of it. */

/** @import { DocumentLine } from "../api/types.js" */
/** @import { Visit } from "../shell/router.js" */
/** @import { Column } from "../ui/table.js" */
import { ask } from "../api/http.js";
import { batchLink } from "../batches/runs.js";
import { DOCUMENT, DOCUMENT_LINES } from "../operations/documents.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { badge, emptyState } from "../ui/feedback.js";
import { day, money, number, place, words } from "../ui/format.js";
import { facts, figures, notFound, pageHeader } from "../ui/page.js";
import { PagedTable } from "../ui/paged-table.js";
import { documentLink, jsonText } from "./fields.js";
import { printDocuments, printerOf } from "./print.js";

/** @param {DocumentLine} line */
const related = ({ sourceLine, targetLines }) =>
  h(
    "span",
    "links",
    sourceLine && h("span", "", "from ", documentLink(sourceLine.document)),
    targetLines.map((target) => h("span", "", "to ", documentLink(target.document))),
  );

/** @param {string} currency @returns {Column<DocumentLine>[]} */
const columns = (currency) => [
  { label: "Line", look: "minor", cell: (line) => line.number },
  {
    label: "Item",
    look: "prose lead",
    cell: (line) => [line.item, " ", h("span", "muted", line.description)],
  },
  { label: "Quantity", look: "figure", cell: (line) => `${number(line.quantity)} ${line.unit ?? ""}` },
  { label: "Price", look: "figure", cell: (line) => money(line.unitPrice, currency) },
  { label: "Discount", look: "figure minor", cell: (line) => `${number(line.discountPercent)}%` },
  { label: "Tax", look: "figure minor", cell: (line) => `${number(line.taxPercent)}%` },
  { label: "Net", look: "figure", cell: (line) => money(line.netAmount, currency) },
  { label: "Converted", look: "prose span", cell: related },
];

/** @param {Visit} visit */
export async function documentPage({ id, signal }) {
  const { document: shown, conversions } = await ask(DOCUMENT, { id }, signal);
  if (!shown) return notFound("Document");
  const { currency } = shown;
  const printer = printerOf(conversions, shown.kind);
  const lines = new PagedTable({
    noun: "line",
    columns: columns(currency),
    load: async (page, signal) => (await ask(DOCUMENT_LINES, { id, ...page }, signal)).document?.lines,
    empty: () => emptyState("No lines", "This document has no lines."),
    signal,
  });
  const attributes = Object.entries(shown.attributes).map(([name, value]) => [words(name), jsonText(value)]);
  const adjustments = shown.adjustments.map(
    ({ type, reason, netAmount }) =>
      `${reason} ${type === "ALLOWANCE" ? "−" : "+"}${money(netAmount, currency)}`,
  );
  return [
    pageHeader(shown.number, {
      beside: badge(shown.status),
      below: `${words(shown.kind)} · ${place(shown)}`,
      actions: printer && button("Print", () => printDocuments(printer, [id])),
    }),
    h(
      "section",
      "card padded stack document-head",
      figures({
        Net: money(shown.netAmount, currency),
        Tax: money(shown.taxAmount, currency),
        Total: money(shown.totalAmount, currency),
        ...(shown.dueAmount !== shown.totalAmount && { "To pay": money(shown.dueAmount, currency) }),
      }),
      facts({
        Date: day(shown.date),
        Due: day(shown.dueDate),
        Account: [shown.accountName, shown.account].filter(Boolean).join(" · "),
        Address: [shown.accountAddress, shown.accountPostalCode, shown.accountCity, shown.accountCountry]
          .filter(Boolean)
          .join(", "),
        "Tax id": shown.accountTaxId,
        "Buyer's reference": shown.buyerReference,
        "Made by": shown.batch && batchLink(shown.batch),
        ...(shown.pricesIncludeTax && { Prices: "Include tax" }),
        ...(shown.taxExemptionReason && { "Tax exemption": shown.taxExemptionReason }),
        ...(shown.creditReason && { Reason: shown.creditReason }),
        ...(adjustments.length > 0 && { "Allowances and charges": adjustments.join(" · ") }),
        ...Object.fromEntries(attributes),
      }),
    ),
    h("section", "card", lines.element),
  ];
}
