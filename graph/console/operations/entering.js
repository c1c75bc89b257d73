/** Typing and editing one document. */

import { ERRORS, FAULT, TAX_BY_RATE } from "./parts.js";

const FIGURES = `{
  accountName currency netAmount taxAmount totalAmount roundingAmount paidAmount dueAmount dueDate ${TAX_BY_RATE}
  lines { number amount taxPercent }
}`;

export const DOCUMENT_TO_EDIT = `query DocumentToEdit($id: ID!) {
  document(id: $id) { kind actions { name applies refusal { message } } }
}`;

export const EDITABLE_DOCUMENT = `query EditableDocument($id: ID!, $conversion: String) {
  editableDocument(id: $id, conversion: $conversion) { input inputByRates }
}`;

export const PREVIEW_DOCUMENT = `query PreviewDocument(
  $input: DocumentInput!, $expected: DocumentInput, $conversion: String
) {
  previewDocument(input: $input, expected: $expected, conversion: $conversion) {
    ${ERRORS} notes ${FAULT} obstacles ${FAULT} number document ${FIGURES} targets ${FIGURES}
  }
}`;

export const FORMER_BUYERS_FIELDS = `query FormerBuyersFields($input: DocumentInput!, $expected: DocumentInput!) {
  formerBuyersFields(input: $input, expected: $expected)
}`;

export const ENTER_DOCUMENT = `mutation EnterDocument(
  $input: DocumentInput!, $expected: DocumentInput, $requestKey: String
) {
  payload: enterDocument(input: $input, expected: $expected, requestKey: $requestKey) {
    ${ERRORS} notes ${FAULT} ignored ${FAULT} documents { id number }
  }
}`;

export const NAMED_PRICES = `query NamedPrices($filter: DocumentFilter) {
  invoices: documents(kind: "Invoice", filter: $filter, first: 1) { nodes { pricesIncludeTax } }
  orders: documents(kind: "SalesOrder", filter: $filter, first: 1) { nodes { pricesIncludeTax } }
}`;
