/** A document's way from order to credit note: the steps so far, and confirming the next. */

/** @import { DOCUMENT_COURSE_confirmingOffer as Offer, DOCUMENT_COURSE_documentChain as Chain } from "#api" */
/** @import { DOCUMENT_COURSE_documentChain_steps as Step } from "#api" */
/** @import { WholeDocument } from "../../api/types.js" */
/** @import { Column } from "../../ui/tables/table.js" */
import { button } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { notice, statusBadge } from "../../ui/feedback.js";
import { day, number, words } from "../../ui/format.js";
import { table, twoLines } from "../../ui/tables/table.js";
import { documentLink } from "../fields.js";
import { listPanel } from "../one/panels.js";
import { confirmDialog, confirmLabel } from "./confirm.js";

/** @param {WholeDocument} shown @param {Offer | null} offer @param {() => unknown} reload */
export const confirmButton = (shown, offer, reload) =>
  offer &&
  offer.conversions.length > 0 &&
  button(confirmLabel(shown.kind), () => confirmDialog(shown, offer).then(reload), "touch");

/** @param {WholeDocument} shown */
export const unsignedNotice = ({ hasUnsignedRest }) =>
  hasUnsignedRest &&
  notice("warn", [
    h("b", "", "The customer has not signed for all of it."),
    h("p", "", "No schedule or select-all invoices the rest. Confirm it, or drop it."),
  ]);

/** @param {WholeDocument} shown @param {Chain | null} chain */
export function chainPanel(shown, chain) {
  if (!chain || (chain.isComplete && chain.steps.length < 2)) return null;
  /** @param {Step} step */
  const name = ({ document: each }) => [
    each.id === shown.id ? h("b", { "aria-current": "page" }, each.number) : documentLink(each),
    each.status === "VOID" && [" ", statusBadge(each.status)],
  ];
  /** @type {Column<Step>[]} */
  const columns = [
    { label: "Document", look: "lead", cell: (step) => twoLines(name(step), words(step.document.kind)) },
    { label: "Date", cell: (step) => day(step.document.date) },
    { label: "Made from", cell: (step) => step.document.sourceNumber ?? "–" },
    { label: "Reference", look: "prose", cell: (step) => step.document.reference ?? "–" },
    { label: "Units", look: "figure", cell: ({ quantity }) => (quantity ? number(quantity) : "Money only") },
    { label: "Dropped", look: "figure", cell: ({ dropped }) => (Number(dropped) ? number(dropped) : "–") },
  ];
  return listPanel("Chain", [
    chain.steps.length > 0 && table("Chain", columns, chain.steps),
    !chain.isComplete && h("p", "padded muted", "This chain is too long to show in full."),
  ]);
}
