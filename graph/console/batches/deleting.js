/** Deleting a batch or one of its lines, after saying what stays. */

/** @import { ONE_BATCH_LINE_batchLine as PlacedBatchLine } from "#api" */
/** @import { Batch } from "../api/types.js" */
/** @import { Subject } from "../documents/dialogs/subject.js" */
/** @import { Choice } from "../ui/dialogs/dialog.js" */
import { deleteOnce } from "../api/change-once.js";
import { voidDialog } from "../documents/dialogs/void.js";
import { DELETE_BATCH, DELETE_BATCH_LINE } from "../operations/batches.js";
import { address } from "../shell/router.js";
import { dialog } from "../ui/dialogs/dialog.js";
import { h } from "../ui/dom.js";
import { notice, toast } from "../ui/feedback.js";
import { counted } from "../ui/format.js";
import { countOf, loadOutcome, standingText } from "./batch-documents.js";
import { lineName } from "./batch-tabs.js";

const VOID_FIRST = "Void first";

/**
 * Resolves to whether it was deleted.
 * @param {string} question @param {string} gone @param {string | false | null} stays
 * @param {Subject | false | null} voidable @param {Choice} deletion
 */
async function askToDelete(question, gone, stays, voidable, deletion) {
  const body = [h("p", "", gone), stays && notice("warn", stays)];
  const choices = [{ label: "Go back" }, ...(voidable ? [{ label: VOID_FIRST }] : [])];
  const answer = await dialog(question, body, [...choices, { ...deletion, look: "danger" }]);
  if (answer === VOID_FIRST && voidable) await voidDialog(voidable);
  return answer === deletion.label;
}

/** @param {Batch} batch */
export async function deleteBatch(batch) {
  const { id, number, status, version, isFinished, pendingLines } = batch;
  const outcome = await loadOutcome(id);
  const stays =
    outcome &&
    countOf(outcome, "documents") > 0 &&
    `Deleting does not undo what it made: ${standingText(batch, outcome)} will stay valid, and can then no longer be voided as a batch.`;
  const gone = isFinished
    ? "The batch and the record of its lines are removed."
    : `The batch stops and is removed, and ${counted(pendingLines, "waiting line")} can be converted again. What it makes until then stays.`;

  async function run() {
    // One that is running changes all the time, and the dialog says so.
    await deleteOnce(DELETE_BATCH, { id, status, version: isFinished ? version : null });
    toast(`${number} was deleted.`);
    location.replace(address("runs"));
  }
  await askToDelete(`Delete ${number}?`, gone, stays, Boolean(stays) && isFinished && { batch }, {
    label: "Delete batch",
    run,
  });
}

/** Resolves to whether it was deleted. @param {PlacedBatchLine} line */
export function deleteLine(line) {
  const { id, status, batch, resultDocument } = line;
  const made = resultDocument?.status === "VOID" ? null : resultDocument;
  /** @type {Partial<Record<typeof status, string>>} */
  const effects = {
    PENDING: "What it holds is released. To stop all the work, cancel the batch instead.",
    FAILED: `A retry then no longer covers it. ${line.sourceDocumentNumber} stays as it is, and can be converted again.`,
  };
  const gone = `The line is removed from the batch and its counts. ${effects[status] ?? ""}`;
  const stays =
    made && `Deleting does not undo what it made: ${made.number} will stay valid, with this line on it.`;

  async function run() {
    await deleteOnce(DELETE_BATCH_LINE, { id, status });
    location.replace(address("batches", batch.id));
  }
  const question = `Delete ${lineName(line)} from ${batch.number}?`;
  return askToDelete(question, gone, stays, made && { documents: [made] }, { label: "Delete line", run });
}
