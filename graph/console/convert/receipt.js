/** What a submission did. */

/** @import { Batch } from "../api/types.js" */
/** @import { Screen } from "./screen.js" */
/** @import { Submitted } from "./submit.js" */
import { subscribe } from "../api/live.js";
import { batchLink } from "../batches/runs.js";
import { BATCH_PROGRESS } from "../operations/batches.js";
import { address } from "../shell/router.js";
import { dialog } from "../ui/dialogs/dialog.js";
import { draw, h } from "../ui/dom.js";
import { bullets, messageList, notice, toast } from "../ui/feedback.js";
import { counted, moment, number, place } from "../ui/format.js";
import { facts } from "../ui/page.js";
import { laterNotice } from "./bar/warnings.js";

/** @param {Submitted} receipt */
function title({ batches, stagingInBackground, recordsSubmitted }) {
  const subject = batches.length === 1 ? `Batch ${batches[0].number}` : counted(batches.length, "batch");
  if (!recordsSubmitted) return "Nothing was submitted";
  if (stagingInBackground) return `${subject} created`;
  return batches[0]?.runAt ? `${subject} scheduled` : `${subject} queued`;
}

/** @param {string} heading @param {{ message: string }[]} entries */
const listed = (heading, entries) =>
  entries.length > 0 && notice("warn", [h("b", "", heading), messageList(entries, 100)]);

/** @param {Submitted} receipt @param {Batch[]} staged */
function stagingOutcome({ linesPreviewed }, staged) {
  const queued = staged.reduce((sum, batch) => sum + batch.totalLines - batch.skippedLines, 0);
  const lost = linesPreviewed - queued;
  const skipped = staged
    .flatMap(({ problems }) => problems.filter(({ reason }) => reason === "SELECTION_CHANGED"))
    .map(({ lines, example }) => `${counted(lines, "line")} skipped. ${example}`);
  const shortfall = `${counted(lost, "line")} of ${number(linesPreviewed)}, which another batch took first or which changed.`;
  return { queued, leftOut: [...(lost > 0 ? [shortfall] : []), ...skipped].map((message) => ({ message })) };
}

/** Only once a worker has filled the batches is it known what they got. @param {Submitted} receipt @param {AbortSignal} signal */
function stagingReport(receipt, signal) {
  const waiting = `A worker is reserving ${counted(receipt.linesPreviewed, "line")}. Another batch may still get some first.`;
  const report = h("div", "stack", notice("busy", waiting));
  const done = new AbortController();
  /** @type {Map<string, Batch>} */
  const staged = new Map();
  for (const { id } of receipt.batches)
    subscribe(BATCH_PROGRESS, { id }, AbortSignal.any([signal, done.signal]), ({ batchProgress: batch }) => {
      if (batch.isFinished || batch.queuedAt || batch.status === "SCHEDULED") staged.set(id, batch);
      if (staged.size < receipt.batches.length) return;
      done.abort();
      const { queued, leftOut } = stagingOutcome(receipt, [...staged.values()]);
      draw(report, facts({ "Lines queued": number(queued) }, "ledger"), listed("Left out", leftOut));
      if (leftOut.length && !report.isConnected) toast(`Left out: ${leftOut[0].message}`, "bad");
    });
  return report;
}

/** @param {Screen} screen @param {Submitted} receipt */
export function showReceipt({ lineNames, signal }, receipt) {
  const { batches, recordsSubmitted, rejectedRecords } = receipt;
  if (!recordsSubmitted) return dialog(title(receipt), listed("Why", rejectedRecords), [{ label: "Close" }]);
  const runAt = moment(batches[0]?.runAt);
  const changed = receipt.changedLines.map(({ lineId, askedQuantity, takenQuantity }) => ({
    message: `${lineNames.get(lineId)}: ${number(takenQuantity)} was taken, not ${number(askedQuantity)}.`,
  }));
  const counts = {
    "Records submitted": number(recordsSubmitted),
    "Lines queued": number(receipt.linesQueued),
    "Excluded (pending or held)": number(receipt.linesExcluded),
    "Failed validation": number(receipt.failedValidation),
    "Total quantity": number(receipt.totalQuantity),
  };
  const body = [
    h(
      "p",
      "muted",
      runAt && `It starts on ${runAt}. `,
      "The work runs on the server, so you can close this page.",
    ),
    receipt.stagingInBackground ? stagingReport(receipt, signal) : facts(counts, "ledger"),
    batches.length > 1 && bullets(batches.map((batch) => [batchLink(batch), ` ${place(batch)}`])),
    listed("Changed since you loaded them", changed),
    laterNotice(receipt),
    listed("Not submitted", rejectedRecords),
  ];
  const open = { label: "Open batch", run: () => (location.hash = address("batches", batches[0].id)) };
  return dialog(title(receipt), body, [
    { label: "Close" },
    ...(batches.length === 1 ? [{ ...open, look: /** @type {const} */ ("primary") }] : []),
  ]);
}
