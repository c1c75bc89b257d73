/** Reading, following and controlling batches. */

/** @import { Operations } from "#api" */
import { ACTIONS, DOCUMENT_HEAD, ERRORS, OPTION, PAGE, RUN } from "./parts.js";

const WHOLE_BATCH = `${RUN} canRetry canCancel canPause canResume errorMessage conversionKey actionName
  sourceKind targetKind pendingQuantityField processingMode submissionKey options payload
  documentDate priority chunkSize attemptCount maxAttempts leaseOwner leaseExpiresAt updatedAt
  hasDeletedLines voidMessage voidReason voidedBy { name }
  createdBy { name } modifiedBy { name } owner { name } problems { reason lines example }`;
const BATCH_LINE = `id sequence status sourceDocument { id } sourceDocumentNumber sourceLineNumber item
  requestedQuantity processedQuantity resultDocument { id number kind company status } reason validationMessage errorMessage
  attemptCount createdAt completedAt`;

/** @type {Operations["RUNS"]} */
export const RUNS = `query Runs($filter: BatchFilter, $first: Int!, $after: String) {
  batches(filter: $filter, first: $first, after: $after) { ${PAGE} nodes { ${RUN} } }
}`;

/** @type {Operations["RUNS_CHANGED"]} */
export const RUNS_CHANGED = `subscription RunsChanged($filter: BatchFilter) {
  batchesChanged(filter: $filter) { ${RUN} }
}`;

/** @type {Operations["BATCH"]} */
export const BATCH = `query Batch($id: ID!) {
  batch(id: $id) { ${WHOLE_BATCH} }
  conversions { key displayName type sourceKind checksStock options ${OPTION} }
}`;

/** @type {Operations["BATCH_OUTCOME"]} */
export const BATCH_OUTCOME = `query BatchOutcome($id: ID!) {
  batch(id: $id) {
    totals { currency documents voidDocuments netAmount taxAmount totalAmount }
    mailCounts { sent waiting failed }
  }
}`;

/** @type {Operations["BATCH_SHORTAGES"]} */
export const BATCH_SHORTAGES = `query BatchShortages($id: ID!, $first: Int!, $after: String) {
  batch(id: $id) {
    shortages(first: $first, after: $after) { ${PAGE} nodes { item lines quantity onHand missingQuantity } }
  }
}`;

/** @type {Operations["BATCH_PROGRESS"]} */
export const BATCH_PROGRESS = `subscription BatchProgress($id: ID!) {
  batchProgress(id: $id) { ${WHOLE_BATCH} }
}`;

/** @type {Operations["BATCH_LINES"]} */
export const BATCH_LINES = `query BatchLines(
  $id: ID!, $status: [LineStatus!], $reason: Reason, $first: Int!, $after: String
) {
  batch(id: $id) {
    lines(status: $status, reason: $reason, first: $first, after: $after) { ${PAGE} nodes { ${BATCH_LINE} } }
  }
}`;

/** @type {Operations["BATCH_DOCUMENTS"]} */
export const BATCH_DOCUMENTS = `query BatchDocuments($id: ID!, $first: Int!, $after: String) {
  batch(id: $id) {
    resultDocuments(first: $first, after: $after) { ${PAGE} nodes { ${DOCUMENT_HEAD} invoiceFormat ${ACTIONS} } }
  }
}`;

/** @type {Operations["ONE_BATCH_LINE"]} */
export const ONE_BATCH_LINE = `query BatchLine($id: ID!) {
  batchLine(id: $id) { ${BATCH_LINE} batch { id number label } }
}`;

/** @param {string} field */
const control = (field) => `mutation Control($id: ID!) {
  payload: ${field}(batchId: $id) { ${ERRORS} batch { ${WHOLE_BATCH} } }
}`;

/** @type {Operations["RETRY"]} */
export const RETRY = control("retryFailedLines");
/** @type {Operations["CANCEL"]} */
export const CANCEL = control("cancelBatch");
/** @type {Operations["PAUSE"]} */
export const PAUSE = control("pauseBatch");
/** @type {Operations["RESUME"]} */
export const RESUME = control("resumeBatch");

/** @type {Operations["DELETE_BATCH"]} */
export const DELETE_BATCH = `mutation DeleteBatch($id: ID!, $status: BatchStatus!, $version: Int) {
  payload: deleteBatch(batchId: $id, expectedStatus: $status, expectedVersion: $version) { ${ERRORS} }
}`;

/** @type {Operations["DELETE_BATCH_LINE"]} */
export const DELETE_BATCH_LINE = `mutation DeleteBatchLine($id: ID!, $status: LineStatus!) {
  payload: deleteBatchLine(lineId: $id, recount: true, expectedStatus: $status) { ${ERRORS} }
}`;

/** @type {Operations["JOB_RUNS"]} */
export const JOB_RUNS = `query JobRuns($kind: JobKind, $status: JobStatus, $batchId: ID, $first: Int!, $after: String) {
  jobRuns(kind: $kind, status: $status, batchId: $batchId, first: $first, after: $after) {
    ${PAGE} nodes { id kind status subject batch { id } worker message startedAt finishedAt }
  }
}`;
