/** Voiding, crediting, sending, printing, holding and cancelling documents. */

import { ERRORS, LINE, MAIL, OPTION, PAGE_INFO } from "./parts.js";

export const VOID_DOCUMENTS = `mutation VoidDocuments($ids: [ID!]!, $holdSources: Boolean!, $reason: String) {
  payload: voidDocuments(documentIds: $ids, holdSources: $holdSources, reason: $reason) {
    ignored { message documentId } ${ERRORS}
  }
}`;

export const VOID_BATCH_DOCUMENTS = `mutation VoidBatchDocuments($id: ID!, $holdSources: Boolean!, $reason: String) {
  payload: voidBatchDocuments(batchId: $id, holdSources: $holdSources, reason: $reason) { ${ERRORS} }
}`;

export const CREDIT_ROUTES = `query CreditRoutes {
  conversions { key type sourceKind targetKind options ${OPTION} }
  tenant { canSendMail }
}`;

export const CREDITABLE_LINES = `query CreditableLines($conversion: String!, $id: ID!, $after: String) {
  document(id: $id) {
    currency
    lines(first: 1000, after: $after) {
      ${PAGE_INFO} nodes { ${LINE} quantities(conversion: $conversion) { available } }
    }
  }
}`;

export const MADE_NUMBERS = `query MadeNumbers($id: ID!, $after: String) {
  batch(id: $id) { resultDocuments(first: 1000, after: $after) { ${PAGE_INFO} nodes { number company } } }
}`;

export const CAN_SEND_MAIL = `query CanSendMail { tenant { canSendMail } }`;

export const MAILS_OF_DOCUMENT = `query MailsOfDocument($id: ID!) {
  document(id: $id) { mails(first: 100) { nodes { ${MAIL} } } }
}`;

export const LATEST_MAILS = `query LatestMails($kind: String!, $filter: DocumentFilter) {
  documents(kind: $kind, filter: $filter, first: 1000) { nodes { id mail { ${MAIL} } } }
}`;

export const MAILS_OF_BATCH = `query MailsOfBatch($id: ID!, $first: Int!) {
  batch(id: $id) { mailCounts { sent waiting failed } mails(status: FAILED, first: $first) { nodes { ${MAIL} } } }
}`;

export const SEND_DOCUMENTS = `mutation SendDocuments($ids: [ID!]!, $resend: Boolean!, $recipients: [String!], $requestKey: String) {
  payload: sendDocuments(documentIds: $ids, resend: $resend, recipients: $recipients, requestKey: $requestKey) { ${ERRORS} }
}`;

export const SEND_BATCH_DOCUMENTS = `mutation SendBatchDocuments($id: ID!, $resend: Boolean!, $requestKey: String!) {
  payload: sendBatchDocuments(batchId: $id, resend: $resend, requestKey: $requestKey) { ${ERRORS} }
}`;

export const HOLD_DOCUMENTS = `mutation HoldDocuments($ids: [ID!]!, $onHold: Boolean!) {
  payload: holdDocuments(documentIds: $ids, onHold: $onHold) { ${ERRORS} }
}`;

export const CANCEL_DOCUMENTS = `mutation CancelDocuments($ids: [ID!]!) {
  payload: cancelDocuments(documentIds: $ids) { notes { message } ${ERRORS} }
}`;

export const REOPEN_DOCUMENTS = `mutation ReopenDocuments($ids: [ID!]!) {
  payload: reopenDocuments(documentIds: $ids) { notes { message } ${ERRORS} }
}`;

const PRINTED = `${ERRORS} url fileName documents totalParts leftOut leftOutExamples`;

export const PRINT = `mutation Print($conversion: String!, $documentIds: [ID!]!) {
  payload: printDocuments(conversion: $conversion, documentIds: $documentIds) { ${PRINTED} }
}`;

export const PRINT_BATCH = `mutation PrintBatch($conversion: String!, $batchId: ID!, $part: Int!) {
  payload: printBatchDocuments(conversion: $conversion, batchId: $batchId, part: $part) { ${PRINTED} }
}`;

export const PRINT_PROGRESS = `query PrintProgress($url: String!) { printProgress(url: $url) { done } }`;
