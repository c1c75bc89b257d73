/** Finding documents, and reading one. */

import { ACTIONS, DOCUMENT_HEAD, LINE, MAIL, PAGE, PAGE_INFO, TAX_BY_RATE } from "./parts.js";

const LISTED = `${DOCUMENT_HEAD} batchNumber creditedAmount roundingAmount billedDifference invoiceFormat sentAt mail { status }
  hasUnsignedRest postings { system externalId error inProgress recordedAt } ${ACTIONS}`;
const QUANTITIES = `quantities(conversion: $conversion) @include(if: $converts) {
  pending held convertedHere convertedElsewhere dropped
}`;
const ROUTE = "$conversion: String!, $converts: Boolean!";
const NARROWING =
  "$unsent: Boolean! = false, $differs: Boolean! = false, $waits: Boolean! = false, $unsigned: Boolean! = false";
const NARROWED =
  "unsent: $unsent, hasBilledDifference: $differs, waitsForInvoice: $waits, hasUnsignedRest: $unsigned";
const CREDIT_NOTES = "creditNotes { id number date rebills creditReason sourceNumber totalAmount }";
const RELATED = "{ quantity document { id number status } }";

export const DOCUMENTS = `query Documents(
  $kind: String!, $filter: DocumentFilter, ${NARROWING}, $orderBy: DocumentOrder, ${ROUTE},
  $first: Int!, $after: String
) {
  documents(kind: $kind, filter: $filter, ${NARROWED}, orderBy: $orderBy, first: $first, after: $after) {
    ${PAGE_INFO} nodes { ${LISTED} ${QUANTITIES} }
  }
}`;

export const DOCUMENT_COUNT = `query DocumentCount($kind: String!, $filter: DocumentFilter, ${NARROWING}) {
  documents(kind: $kind, filter: $filter, ${NARROWED}, first: 1) { totalCount }
}`;

export const DOCUMENT = `query Document($id: ID!) {
  document(id: $id) {
    ${LISTED} accountAddress accountPostalCode accountCity accountRegion accountCountry accountTaxId accountEmail
    dueDate deliveryDate dueAmount prepaid pricesIncludeTax exchangeRate taxExemptionReason note
    creditReason rebills voidReason voidedAt voidedBy { name } batch { id number } ${TAX_BY_RATE}
    adjustments { type reason netAmount orderNumber } mails(first: 100) { nodes { ${MAIL} } }
    shipToName shipToAddress shipToPostalCode shipToCity shipToRegion shipToCountry taxCountry paidAmount
    deliveryStart orderNumber despatchNumber customerOrderNumber marketplace holdReason
    reference refundAllowance originalNumber original { id number kind } ${CREDIT_NOTES}
    billings {
      invoice { id number kind company date ${ACTIONS} } invoicedAmount creditedAmount leftAmount
      creditNotes { id number rebills }
    }
    statedTotal taxes { name } lines(first: 1000) { nodes { statedTaxPercent } }
  }
}`;

export const DOCUMENT_QUANTITIES = `query DocumentQuantities($id: ID!, ${ROUTE}) {
  document(id: $id) { id ${QUANTITIES} }
}`;

export const DOCUMENT_LINES = `query DocumentLines($id: ID!, ${ROUTE}, $pool: String, $first: Int!, $after: String) {
  document(id: $id) {
    lines(first: $first, after: $after) {
      ${PAGE}
      nodes { ${LINE} discountPercent statedTaxPercent deliveryDate netAmount ${QUANTITIES}
        dropped: quantities(conversion: $pool) { dropped } sourceLine ${RELATED} targetLines ${RELATED} }
    }
  }
}`;
