/** Crediting one invoice, and correcting it. */

import { ERRORS, FAULT, TAX_BY_RATE } from "./parts.js";

export const CREDITABLE = `query Creditable($id: ID!) {
  creditable(invoiceId: $id) {
    version invoicedAmount creditedAmount leftAmount rates { percent amount } charges { reason amount }
    refundedLines { lineId amount creditNoteNumbers } returns { id number }
  }
  document(id: $id) { currency batchNumber }
}`;

export const PREVIEW_CREDIT = `query PreviewCredit($input: CreditInvoiceInput!) {
  previewCredit(input: $input) {
    ${ERRORS} notes ${FAULT} documentDate creditNote { currency totalAmount roundingAmount ${TAX_BY_RATE} }
  }
}`;

export const CREDIT_INVOICE = `mutation CreditInvoice($input: CreditInvoiceInput!, $submissionKey: String!) {
  payload: creditInvoice(input: $input, submissionKey: $submissionKey) { ${ERRORS} receipt { batches { id } } }
}`;

export const BATCH_WHEN_FINISHED = `query BatchWhenFinished($id: ID!) {
  batch(id: $id) { whenFinished { isFinished status } }
}`;

export const SOURCES = `query Sources($id: ID!) {
  document(id: $id) { sources { id number } }
}`;

export const REBILL_CREDIT_NOTES = `mutation RebillCreditNotes($ids: [ID!]!) {
  payload: rebillCreditNotes(documentIds: $ids) { ${ERRORS} }
}`;

export const DISMISS_DIFFERENCES = `mutation DismissDifferences($ids: [ID!]!) {
  payload: dismissBilledDifferences(documentIds: $ids) { ${ERRORS} }
}`;
