/** A document's lines, with what they were made from and what has become of them. */

/** @import { DOCUMENT_LINES_document_lines_nodes as DocumentLine } from "#api" */
/** @import { DOCUMENT_LINES_document_lines_nodes_targetLines as RelatedLine } from "#api" */
/** @import { Route, WholeDocument } from "../../api/types.js" */
/** @import { Column } from "../../ui/tables/table.js" */
import { ask } from "../../api/http.js";
import { DOCUMENT_LINES } from "../../operations/documents.js";
import { h } from "../../ui/dom.js";
import { emptyState } from "../../ui/feedback.js";
import { capitalised, day, money, number } from "../../ui/format.js";
import { PagedTable } from "../../ui/tables/paged-table.js";
import { twoLines } from "../../ui/tables/table.js";
import { documentLink, itemText } from "../fields.js";
import { doneWord, isBooked } from "../kinds.js";
import { routeVariables } from "../state.js";

/** @param {RelatedLine} line */
const target = ({ quantity, document: made }) =>
  made.status === "VOID"
    ? h("span", "", h("s", "", `${number(quantity)} to `, documentLink(made)), " ", h("span", "bad", "void"))
    : h("span", "", `${number(quantity)} to `, documentLink(made));

/** @param {DocumentLine} line */
const related = ({ sourceLine, targetLines }) =>
  h(
    "span",
    "links",
    sourceLine && h("span", "", "from ", documentLink(sourceLine.document)),
    targetLines.map(target),
  );

/** @param {string} prefix @param {string | undefined} quantity @param {string} suffix */
const unlessZero = (prefix, quantity, suffix) =>
  Number(quantity) > 0 && `${prefix}${number(quantity ?? 0)} ${suffix}`;

/** @type {Column<DocumentLine>} */
const RATE = {
  label: "Tax",
  look: "figure",
  cell: ({ statedTaxPercent: rate }) => (rate === null ? "–" : `${number(rate)}%`),
};

/** @type {Column<DocumentLine>} */
const DELIVERED = { label: "Delivered", cell: ({ deliveryDate }) => day(deliveryDate) };

/** @param {Route} route @returns {Column<DocumentLine>[]} */
const quantityColumns = (route) => [
  {
    label: capitalised(doneWord(route)),
    look: "figure",
    cell: ({ quantities }) =>
      twoLines(
        number(quantities?.convertedHere ?? 0),
        unlessZero("and ", quantities?.convertedElsewhere, "elsewhere"),
      ),
  },
  {
    label: "Open",
    look: "figure",
    cell: ({ quantities }) =>
      twoLines(number(quantities?.pending ?? 0), unlessZero("", quantities?.held, "in a batch")),
  },
];

/** @type {Column<DocumentLine>} */
const DROPPED = { label: "Dropped", look: "figure", cell: ({ dropped }) => number(dropped.dropped) };

/** @param {WholeDocument} shown @param {Route | undefined} route @param {AbortSignal} signal */
export function linesTable(shown, route, signal) {
  const { id, kind, currency, quantities, taxes, lines, deliveryStart, actions } = shown;
  const hasDropped =
    Number(quantities?.dropped) > 0 || actions.some((x) => x.name === "RESTORE" && x.applies);
  const progress = route ? quantityColumns(route) : [];
  const showsRates = !taxes.length || lines.nodes.some(({ statedTaxPercent }) => statedTaxPercent !== null);
  const isCredited = Number(quantities?.convertedHere) > 0;
  /** @type {Column<DocumentLine>[]} */
  const columns = [
    { label: "Line", look: "minor", cell: (line) => line.number },
    {
      label: "Item",
      look: "prose lead",
      cell: itemText,
    },
    ...(deliveryStart ? [DELIVERED] : []),
    { label: "Quantity", look: "figure", cell: (line) => `${number(line.quantity)} ${line.unit ?? ""}` },
    ...(isBooked(kind) ? progress.slice(0, Number(isCredited)) : progress),
    ...(hasDropped ? [DROPPED] : []),
    { label: "Price", look: "figure", cell: (line) => money(line.unitPrice, currency) },
    { label: "Discount", look: "figure", cell: (line) => `${number(line.discountPercent)}%` },
    ...(showsRates ? [RATE] : []),
    { label: "Net", look: "figure", cell: (line) => money(line.netAmount, currency) },
    { label: "Documents", look: "prose span", cell: related },
  ];
  return new PagedTable({
    noun: "line",
    columns,
    load: async (page, signal) =>
      (await ask(DOCUMENT_LINES, { id, ...routeVariables(route), pool: route?.key, ...page }, signal))
        .document?.lines,
    empty: () => emptyState("No lines", "This document has no lines."),
    signal,
  });
}
