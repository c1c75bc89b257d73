/** Finding documents, and reading one. */

import { ACTIONS, DOCUMENT_HEAD, LINE, MAIL, PAGE, PAGE_INFO, TAX_BY_RATE } from "./parts.js";

const LISTED = `${DOCUMENT_HEAD} batchNumber invoiceFormat sentAt mail { status }
  postings { system externalId error inProgress recordedAt } ${ACTIONS}`;
const QUANTITIES = `quantities(conversion: $conversion) @include(if: $converts) {
  pending held convertedHere convertedElsewhere
}`;
const ROUTE = "$conversion: String!, $converts: Boolean!";
const RELATED = "{ quantity document { id number status } }";

export const DOCUMENTS = `query Documents(
  $kind: String!, $filter: DocumentFilter, $unsent: Boolean!, $orderBy: DocumentOrder, ${ROUTE},
  $first: Int!, $after: String
) {
  documents(kind: $kind, filter: $filter, unsent: $unsent, orderBy: $orderBy, first: $first, after: $after) {
    ${PAGE_INFO} nodes { ${LISTED} ${QUANTITIES} }
  }
}`;

export const DOCUMENT_COUNT = `query DocumentCount($kind: String!, $filter: DocumentFilter, $unsent: Boolean! = false) {
  documents(kind: $kind, filter: $filter, unsent: $unsent, first: 1) { totalCount }
}`;

export const DOCUMENT = `query Document($id: ID!) {
  document(id: $id) {
    ${LISTED} accountAddress accountPostalCode accountCity accountRegion accountCountry accountTaxId accountEmail
    dueDate deliveryDate dueAmount roundingAmount prepaid pricesIncludeTax exchangeRate taxExemptionReason note
    creditReason rebills voidReason voidedAt voidedBy { name } batch { id number } ${TAX_BY_RATE}
    adjustments { type reason netAmount orderNumber } mails(first: 100) { nodes { ${MAIL} } }
    statedTotal taxes { name } lines(first: 1000) { nodes { statedTaxPercent } }
  }
}`;

export const DOCUMENT_QUANTITIES = `query DocumentQuantities($id: ID!, ${ROUTE}) {
  document(id: $id) { id ${QUANTITIES} }
}`;

export const DOCUMENT_LINES = `query DocumentLines($id: ID!, ${ROUTE}, $first: Int!, $after: String) {
  document(id: $id) {
    lines(first: $first, after: $after) {
      ${PAGE}
      nodes { ${LINE} discountPercent statedTaxPercent netAmount ${QUANTITIES}
        sourceLine ${RELATED} targetLines ${RELATED} }
    }
  }
}`;
