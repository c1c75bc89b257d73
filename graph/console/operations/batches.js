/** Reading, following and controlling batches. */

import { ACTIONS, DOCUMENT_HEAD, ERRORS, OPTION, PAGE, RUN } from "./parts.js";

const WHOLE_BATCH = `${RUN} canRetry canCancel canPause canResume errorMessage conversionKey actionName
  sourceKind targetKind pendingQuantityField processingMode submissionKey options payload
  documentDate priority chunkSize attemptCount maxAttempts leaseOwner leaseExpiresAt updatedAt
  hasDeletedLines voidMessage voidReason voidedBy { name }
  createdBy { name } modifiedBy { name } owner { name } problems { reason lines example }`;
const BATCH_LINE = `id sequence status sourceDocument { id } sourceDocumentNumber sourceLineNumber item
  requestedQuantity processedQuantity resultDocument { id number kind company status } reason validationMessage errorMessage
  attemptCount createdAt completedAt`;

export const RUNS = `query Runs($filter: BatchFilter, $first: Int!, $after: String) {
  batches(filter: $filter, first: $first, after: $after) { ${PAGE} nodes { ${RUN} } }
}`;

export const RUNS_CHANGED = `subscription RunsChanged($filter: BatchFilter) {
  batchesChanged(filter: $filter) { ${RUN} }
}`;

export const BATCH = `query Batch($id: ID!) {
  batch(id: $id) { ${WHOLE_BATCH} }
  conversions { key displayName type sourceKind checksStock options ${OPTION} }
}`;

export const BATCH_OUTCOME = `query BatchOutcome($id: ID!) {
  batch(id: $id) {
    totals { currency documents voidDocuments netAmount taxAmount totalAmount }
    mailCounts { sent waiting failed }
  }
}`;

export const BATCH_SHORTAGES = `query BatchShortages($id: ID!, $first: Int!, $after: String) {
  batch(id: $id) {
    shortages(first: $first, after: $after) { ${PAGE} nodes { item lines quantity onHand missingQuantity } }
  }
}`;

export const BATCH_PROGRESS = `subscription BatchProgress($id: ID!) {
  batchProgress(id: $id) { ${WHOLE_BATCH} }
}`;

export const BATCH_LINES = `query BatchLines(
  $id: ID!, $status: [LineStatus!], $reason: Reason, $first: Int!, $after: String
) {
  batch(id: $id) {
    lines(status: $status, reason: $reason, first: $first, after: $after) { ${PAGE} nodes { ${BATCH_LINE} } }
  }
}`;

export const BATCH_DOCUMENTS = `query BatchDocuments($id: ID!, $first: Int!, $after: String) {
  batch(id: $id) {
    resultDocuments(first: $first, after: $after) { ${PAGE} nodes { ${DOCUMENT_HEAD} invoiceFormat ${ACTIONS} } }
  }
}`;

export const ONE_BATCH_LINE = `query BatchLine($id: ID!) {
  batchLine(id: $id) { ${BATCH_LINE} batch { id number label } }
}`;

/** @param {string} field */
const control = (field) => `mutation Control($id: ID!) {
  payload: ${field}(batchId: $id) { ${ERRORS} batch { ${WHOLE_BATCH} } }
}`;

export const RETRY = control("retryFailedLines");
export const CANCEL = control("cancelBatch");
export const PAUSE = control("pauseBatch");
export const RESUME = control("resumeBatch");

export const DELETE_BATCH = `mutation DeleteBatch($id: ID!, $status: BatchStatus!, $version: Int) {
  payload: deleteBatch(batchId: $id, expectedStatus: $status, expectedVersion: $version) { ${ERRORS} }
}`;

export const DELETE_BATCH_LINE = `mutation DeleteBatchLine($id: ID!, $status: LineStatus!) {
  payload: deleteBatchLine(lineId: $id, recount: true, expectedStatus: $status) { ${ERRORS} }
}`;

export const JOB_RUNS = `query JobRuns($kind: JobKind, $status: JobStatus, $batchId: ID, $first: Int!, $after: String) {
  jobRuns(kind: $kind, status: $status, batchId: $batchId, first: $first, after: $after) {
    ${PAGE} nodes { id kind status subject batch { id } worker message startedAt finishedAt }
  }
}`;
