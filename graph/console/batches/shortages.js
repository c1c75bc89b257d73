/** The items that a batch lacked, and correcting their stock. */

/** @import { BATCH_SHORTAGES_batch_shortages_nodes as Shortage } from "#api" */
/** @import { Batch, Viewer } from "../api/types.js" */
/** @import { Column } from "../ui/tables/table.js" */
import { ask } from "../api/http.js";
import { seenWith } from "../api/seen.js";
import { BATCH_SHORTAGES } from "../operations/batches.js";
import { editLevel } from "../setup/stock-page.js";
import { hasRole } from "../shell/roles.js";
import { address } from "../shell/router.js";
import { h } from "../ui/dom.js";
import { emptyState } from "../ui/feedback.js";
import { number } from "../ui/format.js";
import { link } from "../ui/page.js";
import { PagedTable } from "../ui/tables/paged-table.js";
import { rowButton } from "../ui/tables/table.js";

/** @type {Column<Shortage>[]} */
const COLUMNS = [
  { label: "Item", look: "lead prose", cell: ({ item }) => item },
  { label: "Lines", look: "figure", cell: ({ lines }) => number(lines) },
  { label: "Needed", look: "figure", cell: ({ quantity }) => number(quantity) },
  {
    label: "On hand",
    look: "figure",
    cell: ({ onHand }) => (onHand === null ? "No record" : number(onHand)),
  },
  {
    label: "Missing",
    look: "figure",
    cell: ({ missingQuantity: missing }) =>
      Number(missing) ? h("b", "bad", number(missing)) : h("b", "good", "None"),
  },
];

/** @param {Batch} batch @param {Viewer} viewer @param {AbortSignal} signal */
export function shortagesTab({ id, company, branch, conversionKey }, viewer, signal) {
  const mayCorrect = hasRole(viewer, "OPERATOR") && company && branch;
  const columns = [...COLUMNS];
  if (mayCorrect)
    columns.push({
      label: "Actions",
      look: "figure span",
      cell: (row) =>
        rowButton("Correct stock", `Correct stock of ${row.item}`, async () => {
          const { item, onHand, quantity } = row;
          const need = `This batch needs ${number(quantity)}.`;
          await editLevel({ company, branch }, { item, onHand: onHand ?? "0" }, need, seenWith(row));
          list.refresh();
        }),
    });
  /** @type {PagedTable<Shortage>} */
  const list = new PagedTable({
    noun: "item",
    columns,
    load: async (page, signal) => (await ask(BATCH_SHORTAGES, { id, ...page }, signal)).batch?.shortages,
    empty: () => emptyState("Nothing is short", "Items that this batch's lines still need appear here."),
    holdsControls: true,
    signal,
  });
  const tools = mayCorrect && [
    h(
      "p",
      "muted",
      "Once the stock is there, retry the failed lines. The rest of a part-converted line waits under ",
      link(address("convert", conversionKey, { company, branch, date: "ANY" }), "Convert"),
      ".",
    ),
    h(
      "div",
      "actions",
      link(address("import", "", { of: "stock", company, branch }), "Import stock", "button"),
      hasRole(viewer, "ADMIN") && link(address("definitions", conversionKey), "Stock check", "button"),
    ),
  ];
  return { list, tools };
}
