/** Voiding, crediting, sending, holding and cancelling documents. */

/** @import { Operations } from "#api" */
import { ERRORS, LINE, MAIL, OPTION, PAGE_INFO } from "./parts.js";

/** @type {Operations["VOID_DOCUMENTS"]} */
export const VOID_DOCUMENTS = `mutation VoidDocuments($ids: [ID!]!, $holdSources: Boolean!, $reason: String) {
  payload: voidDocuments(documentIds: $ids, holdSources: $holdSources, reason: $reason) {
    ignored { message documentId } ${ERRORS}
  }
}`;

/** @type {Operations["VOID_BATCH_DOCUMENTS"]} */
export const VOID_BATCH_DOCUMENTS = `mutation VoidBatchDocuments($id: ID!, $holdSources: Boolean!, $reason: String) {
  payload: voidBatchDocuments(batchId: $id, holdSources: $holdSources, reason: $reason) { ${ERRORS} }
}`;

/** @type {Operations["CREDIT_ROUTES"]} */
export const CREDIT_ROUTES = `query CreditRoutes {
  conversions { key type sourceKind targetKind options ${OPTION} }
  tenant { canSendMail }
}`;

/** @type {Operations["CREDITABLE_LINES"]} */
export const CREDITABLE_LINES = `query CreditableLines($conversion: String!, $id: ID!, $after: String) {
  document(id: $id) {
    currency
    lines(first: 1000, after: $after) {
      ${PAGE_INFO} nodes { ${LINE} quantities(conversion: $conversion) { available } }
    }
  }
}`;

/** @type {Operations["MADE_NUMBERS"]} */
export const MADE_NUMBERS = `query MadeNumbers($id: ID!, $after: String) {
  batch(id: $id) { resultDocuments(first: 1000, after: $after) { ${PAGE_INFO} nodes { number company } } }
}`;

/** @type {Operations["CAN_SEND_MAIL"]} */
export const CAN_SEND_MAIL = `query CanSendMail { tenant { canSendMail } }`;

/** @type {Operations["MAILS_OF_DOCUMENT"]} */
export const MAILS_OF_DOCUMENT = `query MailsOfDocument($id: ID!) {
  document(id: $id) { mails(first: 100) { nodes { ${MAIL} } } }
}`;

/** @type {Operations["LATEST_MAILS"]} */
export const LATEST_MAILS = `query LatestMails($kind: String!, $filter: DocumentFilter) {
  documents(kind: $kind, filter: $filter, first: 1000) { nodes { id mail { ${MAIL} } } }
}`;

/** @type {Operations["MAILS_OF_BATCH"]} */
export const MAILS_OF_BATCH = `query MailsOfBatch($id: ID!, $first: Int!) {
  batch(id: $id) { mailCounts { sent waiting failed } mails(status: FAILED, first: $first) { nodes { ${MAIL} } } }
}`;

/** @type {Operations["SEND_DOCUMENTS"]} */
export const SEND_DOCUMENTS = `mutation SendDocuments($ids: [ID!]!, $resend: Boolean!, $recipients: [String!], $requestKey: String) {
  payload: sendDocuments(documentIds: $ids, resend: $resend, recipients: $recipients, requestKey: $requestKey) { ${ERRORS} }
}`;

/** @type {Operations["SEND_BATCH_DOCUMENTS"]} */
export const SEND_BATCH_DOCUMENTS = `mutation SendBatchDocuments($id: ID!, $resend: Boolean!, $requestKey: String!) {
  payload: sendBatchDocuments(batchId: $id, resend: $resend, requestKey: $requestKey) { ${ERRORS} }
}`;

/** @type {Operations["HOLD_DOCUMENTS"]} */
export const HOLD_DOCUMENTS = `mutation HoldDocuments($ids: [ID!]!, $onHold: Boolean!) {
  payload: holdDocuments(documentIds: $ids, onHold: $onHold) { ${ERRORS} }
}`;

/** @type {Operations["CANCEL_DOCUMENTS"]} */
export const CANCEL_DOCUMENTS = `mutation CancelDocuments($ids: [ID!]!) {
  payload: cancelDocuments(documentIds: $ids) { ${ERRORS} }
}`;

/** @type {Operations["REOPEN_DOCUMENTS"]} */
export const REOPEN_DOCUMENTS = `mutation ReopenDocuments($ids: [ID!]!) {
  payload: reopenDocuments(documentIds: $ids) { ${ERRORS} }
}`;
