/** The lists and details under a batch's summary. */

/** @import { BATCH_LINES_batch_lines_nodes as BatchLine } from "#api" */
/** @import { BATCH_DOCUMENTS_batch_resultDocuments_nodes as MadeDocument } from "#api" */
/** @import { Batch, Option, Viewer } from "../api/types.js" */
/** @import { Column } from "../ui/tables/table.js" */
import { ask } from "../api/http.js";
import { creditDialog } from "../documents/dialogs/credit.js";
import { downloadDocument } from "../documents/dialogs/download.js";
import { documentLink, fieldColumn } from "../documents/fields.js";
import { BATCH_DOCUMENTS, BATCH_LINES } from "../operations/batches.js";
import { address } from "../shell/router.js";
import { h } from "../ui/dom.js";
import { emptyState, statusBadge } from "../ui/feedback.js";
import { day, moment, number, words } from "../ui/format.js";
import { conditionText } from "../ui/forms/conditions.js";
import { optionsText } from "../ui/forms/options.js";
import { facts, link } from "../ui/page.js";
import { PagedTable } from "../ui/tables/paged-table.js";
import { rowButton } from "../ui/tables/table.js";

/** @type {Record<string, string[]>} */
const LINE_STATUSES = {
  pending: ["PENDING", "PROCESSING"],
  succeeded: ["SUCCEEDED"],
  failed: ["FAILED"],
  skipped: ["SKIPPED"],
  cancelled: ["CANCELLED"],
};
const DOCUMENT_FIELDS = {
  number: "Number",
  status: "Status",
  date: "Date",
  account: "Account",
  netAmount: "Net",
  taxAmount: "Tax",
  totalAmount: "Total",
};

export const LINE_GROUPS = {
  "": "All",
  ...Object.fromEntries(Object.keys(LINE_STATUSES).map((name) => [name, words(name)])),
};

/** @param {BatchLine} line */
export const lineName = (line) => `${line.sourceDocumentNumber} line ${line.sourceLineNumber}`;

/** @param {BatchLine} line */
export const resultOf = ({ resultDocument: made }) =>
  made && [documentLink(made), made.status === "VOID" && [" ", statusBadge("VOID")]];

/** @type {Column<BatchLine>[]} */
const LINE_COLUMNS = [
  { label: "No.", look: "figure minor", cell: (line) => number(line.sequence) },
  { label: "Source", look: "lead", cell: (line) => link(address("lines", line.id), lineName(line)) },
  { label: "Status", look: "aside", cell: (line) => statusBadge(line.status) },
  { label: "Item", cell: (line) => line.item },
  { label: "Requested", look: "figure", cell: (line) => number(line.requestedQuantity) },
  { label: "Processed", look: "figure", cell: (line) => number(line.processedQuantity) },
  { label: "Result", cell: resultOf },
  {
    label: "Message",
    look: "prose span message",
    cell: (line) => line.errorMessage ?? line.validationMessage,
  },
];

/** @param {string} id @param {string} group @param {string | null} reason @param {AbortSignal} signal */
export const linesTable = (id, group, reason, signal) =>
  new PagedTable({
    noun: "line",
    columns: LINE_COLUMNS,
    load: async (page, signal) =>
      (await ask(BATCH_LINES, { id, status: LINE_STATUSES[group], reason, ...page }, signal)).batch?.lines,
    empty: () =>
      emptyState(
        "No lines here",
        group || reason ? "Choose All to see the batch's other lines." : "Nothing is staged in this batch.",
      ),
    signal,
  });

/** @param {MadeDocument} made @param {Viewer} viewer */
function documentActions(made, viewer) {
  /** @param {string} label @param {() => unknown} open */
  const action = (label, open) => rowButton(label, `${label} ${made.number}`, open);
  const credit = made.actions.find(({ name, applies, refusal }) => name === "CREDIT" && applies && !refusal);
  return [
    action("Download", () => downloadDocument(made, viewer)),
    credit && action("Credit", () => creditDialog({ documents: [made] }, credit.conversion)),
  ];
}

/** @param {string} id @param {Viewer} viewer @param {AbortSignal} signal */
export const documentsTable = (id, viewer, signal) =>
  new PagedTable({
    noun: "document",
    columns: [
      ...Object.entries(DOCUMENT_FIELDS).map(([field, label]) => ({ label, ...fieldColumn(field) })),
      {
        label: "Actions",
        look: "figure span",
        cell: (/** @type {MadeDocument} */ made) => documentActions(made, viewer),
      },
    ],
    load: async (page, signal) =>
      (await ask(BATCH_DOCUMENTS, { id, ...page }, signal)).batch?.resultDocuments,
    empty: () => emptyState("No documents yet", "The documents that this batch makes appear here."),
    holdsControls: true,
    signal,
  });

/** A summary of a selection, such as "All matching: Branch: NORTH". @param {unknown} value @returns {string} */
function inWords(value) {
  if (Array.isArray(value)) return value.map(conditionText).join(", ");
  if (typeof value !== "object" || !value) return String(value);
  const given = Object.entries(value).filter(([name, each]) => each && name !== "conversion");
  return given.map(([name, each]) => `${words(name)}: ${inWords(each) || "everything"}`).join("\n");
}

/** @param {string} title @param {Parameters<typeof facts>[0]} entries */
const group = (title, entries) => h("section", "stack", h("h2", "", title), facts(entries));

/** @param {Batch} batch @param {{ displayName: string, options: Option[] }} [conversion] */
export const details = (batch, conversion) =>
  h(
    "div",
    "padded stack loose",
    group("Conversion", {
      Definition: link(
        address("convert", batch.conversionKey),
        conversion?.displayName ?? batch.conversionKey,
      ),
      From: words(batch.sourceKind),
      To: words(batch.targetKind),
      Action: batch.actionName,
      "Document date": day(batch.documentDate),
      "Processing mode": words(batch.processingMode),
      Uses: words(batch.pendingQuantityField),
      "Requested quantity": number(batch.requestedQuantity),
      "Processed quantity": number(batch.processedQuantity),
    }),
    group("Timeline", {
      Submitted: `${moment(batch.createdAt)} by ${batch.createdBy.name}`,
      "Scheduled for": moment(batch.runAt),
      Queued: moment(batch.queuedAt),
      Started: moment(batch.startedAt),
      Completed: moment(batch.completedAt),
      "Last moved": moment(batch.updatedAt),
      "Last controlled by": batch.modifiedBy.name,
      Owner: batch.owner.name,
    }),
    group("Running", {
      Priority: number(batch.priority),
      "Chunk size": number(batch.chunkSize),
      Attempts: `${batch.attemptCount} of ${batch.maxAttempts}`,
      "Next attempt": moment(batch.nextAttemptAt),
      Worker: batch.leaseOwner,
      "Lease expires": moment(batch.leaseExpiresAt),
      "Job runs": link(address("jobs", "", { batch: batch.id }), "Show this batch's jobs"),
    }),
    group("Submission", {
      "Submission key": h("code", "", batch.submissionKey),
      Options: optionsText(conversion?.options ?? [], /** @type {Record<string, unknown>} */ (batch.options)),
      Selection: inWords(batch.payload),
    }),
  );
