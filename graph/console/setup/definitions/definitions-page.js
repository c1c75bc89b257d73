/** The list of conversion definitions. */

/** @import { Definition } from "../../api/types.js" */
/** @import { Visit } from "../../shell/router.js" */
/** @import { Column } from "../../ui/tables/table.js" */
import { ask } from "../../api/http.js";
import { DEFINITIONS, FIRST_BATCH } from "../../operations/setup.js";
import { address } from "../../shell/router.js";
import { notice, statusBadge } from "../../ui/feedback.js";
import { words } from "../../ui/format.js";
import { card, link, notFound, pageHeader } from "../../ui/page.js";
import { table, twoLines } from "../../ui/tables/table.js";
import { definitionForm } from "./definition-form.js";

/** @type {Column<Definition>[]} */
const COLUMNS = [
  {
    label: "Definition",
    look: "lead prose",
    cell: ({ key, displayName }) => twoLines(link(address("definitions", key), displayName), key),
  },
  {
    label: "Status",
    look: "aside",
    cell: ({ active, usable }) => statusBadge(usable ? "ACTIVE" : active ? "NOT_USABLE" : "INACTIVE"),
  },
  { label: "Type", cell: ({ type }) => words(type) },
  { label: "From", cell: ({ sourceKind }) => words(sourceKind) },
  { label: "To", cell: ({ targetKind }) => targetKind && words(targetKind) },
  { label: "Action", cell: ({ actionName }) => actionName },
];

/** @param {Visit} visit */
export async function definitionsPage({ id, query, signal }) {
  const { conversions, actions, stockTakenTwice } = await ask(DEFINITIONS, {}, signal);
  const chosen = conversions.find(({ key }) => key === id);
  const others = conversions.filter((each) => each !== chosen);
  if (chosen) {
    const { batches } = await ask(FIRST_BATCH, { key: id }, signal);
    return definitionForm(chosen, others, actions, batches.nodes.length > 0);
  }
  if (query.has("new")) return definitionForm(undefined, others, actions, false);
  if (id) return notFound("Definition");
  const create = link(address("definitions", "", { new: "1" }), "New definition", "button primary");
  return [
    pageHeader("Definitions", { below: "Which documents become which, and how.", actions: create }),
    stockTakenTwice.map(({ message }) => notice("bad", message)),
    card(table("Definitions", COLUMNS, conversions)),
  ];
}
