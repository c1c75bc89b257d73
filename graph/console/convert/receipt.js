/** What a submission did. */

/** @import { Receipt } from "../api/types.js" */
/** @import { Screen } from "./screen.js" */
import { batchLink } from "../batches/runs.js";
import { address } from "../shell/router.js";
import { dialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { messageList } from "../ui/feedback.js";
import { counted, moment, number, place } from "../ui/format.js";
import { facts } from "../ui/page.js";

/** @param {Receipt} receipt @param {boolean} ofAllMatching */
function title({ batches, stagingInBackground, recordsSubmitted }, ofAllMatching) {
  const subject = batches.length === 1 ? `Batch ${batches[0].number}` : counted(batches.length, "batch");
  if (ofAllMatching) return recordsSubmitted ? "Staging every matching record" : "Nothing matched";
  if (stagingInBackground) return `${subject} created, staging in the background`;
  return batches[0]?.runAt ? `${subject} scheduled` : `${subject} queued`;
}

/** @param {string} heading @param {{ message: string }[]} entries */
const listed = (heading, entries) =>
  entries.length > 0 && h("div", "", h("h3", "", heading), messageList(entries, 100));

/** @param {Screen} screen @param {Receipt} receipt @param {boolean} ofAllMatching */
export function showReceipt({ lineNames }, receipt, ofAllMatching) {
  const { batches, stagingInBackground } = receipt;
  const runAt = moment(batches[0]?.runAt);
  const changed = receipt.changedLines.map(({ lineId, askedQuantity, takenQuantity }) => ({
    message: `${lineNames.get(lineId)}: ${number(takenQuantity)} was taken, not ${number(askedQuantity)}.`,
  }));
  const lineCounts = !stagingInBackground && {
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
    facts({ "Records submitted": number(receipt.recordsSubmitted), ...lineCounts }, "ledger"),
    (batches.length > 1 || ofAllMatching) &&
      h(
        "ul",
        "messages",
        batches.map((batch) => h("li", "", batchLink(batch), ` ${place(batch)}`)),
      ),
    listed("Changed since you loaded them", changed),
    listed("Rejected records", receipt.rejectedRecords),
  ];
  const open = { label: "Open batch", run: () => (location.hash = address("batches", batches[0].id)) };
  dialog(title(receipt, ofAllMatching), body, [
    { label: "Close" },
    ...(batches.length === 1 ? [{ ...open, look: /** @type {const} */ ("primary") }] : []),
  ]);
}
