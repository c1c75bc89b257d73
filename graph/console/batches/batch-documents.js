/** What a batch's documents come to, how their mailing stands, and what can be done with them all. */

/** @import { BATCH_OUTCOME_batch as BatchOutcome } from "#api" */
/** @import { Batch, Viewer } from "../api/types.js" */
import { ask } from "../api/http.js";
import { creditDialog } from "../documents/dialogs/credit.js";
import { downloadBatch } from "../documents/dialogs/download.js";
import { sendDialog } from "../documents/dialogs/send.js";
import { voidDialog } from "../documents/dialogs/void.js";
import { INVOICE, isSendable, kindName } from "../documents/kinds.js";
import { printBatch } from "../documents/print.js";
import { BATCH_OUTCOME } from "../operations/batches.js";
import { hasRole } from "../shell/roles.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { capitalised, counted, money, number, plural } from "../ui/format.js";
import { figures } from "../ui/page.js";

/** @param {string} id @param {AbortSignal} [signal] */
export const loadOutcome = async (id, signal) => (await ask(BATCH_OUTCOME, { id }, signal)).batch;

/** @param {BatchOutcome} outcome @param {"documents" | "voidDocuments"} which */
export const countOf = ({ totals }, which) => totals.reduce((sum, total) => sum + total[which], 0);

/** One for each currency. @param {BatchOutcome} outcome @param {"netAmount" | "taxAmount" | "totalAmount"} amount */
const amounts = ({ totals }, amount) => totals.map((total) => money(total[amount], total.currency));

/** "3 invoices for £72.00". @param {Batch} batch @param {BatchOutcome} outcome */
export const standingText = ({ targetKind }, outcome) =>
  `${counted(countOf(outcome, "documents"), kindName(targetKind))} for ${amounts(outcome, "totalAmount").join(" and ")}`;

/** @param {BatchOutcome} outcome */
function remarks(outcome) {
  const { sent, waiting, failed } = outcome.mailCounts;
  const voided = countOf(outcome, "voidDocuments");
  const mails = sent + waiting + failed > 0 && [
    `E-mail: ${number(sent)} sent, ${number(waiting)} on the way, `,
    h("span", failed ? "bad" : "", `${number(failed)} failed`),
  ];
  const leftOut = voided > 0 && `These figures leave out ${counted(voided, "void document")}.`;
  return [mails, leftOut].map((remark) => remark && h("p", "muted", remark));
}

/**
 * @param {Batch} batch @param {BatchOutcome} outcome @param {Viewer} viewer
 * @param {string | undefined} printer the conversion that prints them @param {() => void} onChange
 */
export function documentsSummary(batch, outcome, viewer, printer, onChange) {
  const [standing, voided] = [countOf(outcome, "documents"), countOf(outcome, "voidDocuments")];
  if (!standing && !voided) return [];
  const mayChange = hasRole(viewer, "OPERATOR") && standing > 0 && batch.isFinished && !batch.isVoiding;
  /** @param {string} label @param {(subject: { batch: Batch }) => Promise<unknown>} open */
  const action = (label, open) => button(label, () => open({ batch }).then(onChange));
  /** @param {Parameters<typeof amounts>[1]} amount */
  const figure = (amount) => amounts(outcome, amount).map((text) => h("div", "", text));
  const actions = [
    button("Download", () => downloadBatch(batch)),
    printer && standing > 0 && button("Print", () => printBatch(printer, batch.id)),
    mayChange && isSendable(batch.targetKind) && action("Send", sendDialog),
    mayChange && batch.targetKind === INVOICE && action("Credit", creditDialog),
    mayChange && action("Void", voidDialog),
  ];
  const title = capitalised(plural(kindName(batch.targetKind)));
  return [
    h("div", "page-header", h("h2", "", title), h("div", "actions", actions)),
    figures({
      Valid: number(standing),
      Net: figure("netAmount"),
      Tax: figure("taxAmount"),
      Total: figure("totalAmount"),
    }),
    remarks(outcome),
  ];
}
