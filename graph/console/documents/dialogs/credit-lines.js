/** Choosing between all of an invoice and some of its quantities. */

/** @import { CREDITABLE_LINES_document_lines_nodes as CreditableLine } from "#api" */
/** @import { CREDITABLE_creditable_refundedLines as Refunded } from "#api" */
/** @import { Child } from "../../ui/dom.js" */
/** @import { Column } from "../../ui/tables/table.js" */
import { ask, everyNode } from "../../api/http.js";
import { CREDITABLE_LINES } from "../../operations/document-actions.js";
import { draw, h } from "../../ui/dom.js";
import { money, number } from "../../ui/format.js";
import { decimalInput, radioCards } from "../../ui/forms/inputs.js";
import { table } from "../../ui/tables/table.js";
import { itemText } from "../fields.js";

/** The invoice's lines of which something is left. @param {string} conversion @param {string} id */
export async function openLines(conversion, id) {
  const lines = await everyNode(async (after) => {
    const { document: invoice } = await ask(CREDITABLE_LINES, { conversion, id, after });
    return invoice?.lines;
  });
  return lines.filter(({ quantities }) => Number(quantities.available) > 0);
}

/**
 * @param {CreditableLine[]} open @param {string} currency @param {Refunded[]} refunded
 * @param {Child} [more] what else goes with some of it
 */
export function linePicker(open, currency, refunded, more) {
  /** By the line's id. @type {Record<string, string | null>} */
  const quantities = {};
  const draft = { extent: "whole" };
  const list = h("div", "stack");

  /** @type {Column<CreditableLine>} */
  const byTheShop = {
    label: "Refunded by the shop",
    look: "figure",
    cell(line) {
      const own = refunded.find(({ lineId }) => lineId === line.id);
      return own && `${money(own.amount, currency)} by ${own.creditNoteNumbers.join(", ")}`;
    },
  };
  /** @type {Column<CreditableLine>[]} */
  const columns = [
    {
      label: "Item",
      look: "lead prose",
      cell: itemText,
    },
    { label: "Price", look: "figure", cell: (line) => money(line.unitPrice, currency) },
    { label: "Not credited", look: "figure", cell: (line) => number(line.quantities.available) },
    ...(refunded.length ? [byTheShop] : []),
    {
      label: "Credit",
      look: "figure",
      cell: (line) =>
        decimalInput(quantities, line.id, {
          min: 0,
          max: line.quantities.available,
          "aria-label": `Quantity to credit of line ${line.number}`,
        }),
    },
  ];
  const extents = radioCards("How much", draft, "extent", [
    ["whole", "All of it", "Everything that is not yet credited"],
    ["part", "Some of it", "Chosen lines and quantities"],
  ]);
  extents.addEventListener("input", () =>
    draw(list, draft.extent === "part" && [h("div", "card", table("Lines", columns, open)), more]),
  );

  return {
    element: open.length > 0 && h("div", "stack", h("h3", "", "How much?"), extents, list),
    /** The part of a SelectionInput. Null stands for all of it. */
    picks() {
      if (draft.extent === "whole") return null;
      const typed = open.filter((line) => Number(quantities[line.id]) > 0);
      return {
        lines: typed.map((line) => ({ lineId: line.id, quantity: quantities[line.id] })),
        expectedAvailable: typed.map((line) => ({ lineId: line.id, quantity: line.quantities.available })),
      };
    },
  };
}
