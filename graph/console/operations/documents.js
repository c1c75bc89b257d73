/** Finding documents, and reading one. */

/** @import { DocumentHead, Line, Numbered, Operation, Page, User } from "../api/types.js" */
/** @import { Mail } from "./document-actions.js" */
import { DOCUMENT_HEAD, LINE, MAIL, PAGE, PAGE_INFO, TAX_BY_RATE } from "./parts.js";

/**
 * @typedef {{ pending: string, held: string, convertedHere: string, convertedElsewhere: string }} Quantities
 * @typedef {{ system: string, externalId: string | null, error: string | null, inProgress: boolean,
 *   recordedAt: string }} Posting
 * @typedef {{ category: string, name: string | null, percent: string, netAmount: string, taxAmount: string }} Tax
 * @typedef {DocumentHead & { batchNumber: string | null, invoiceFormat: string | null, sentAt: string | null,
 *   mail: { status: string } | null, postings: Posting[], quantities?: Quantities }} Listed
 * @typedef {Listed & { accountAddress: string | null, accountPostalCode: string | null, accountCity: string | null,
 *   accountRegion: string | null, accountCountry: string | null, accountTaxId: string | null,
 *   accountEmail: string | null, dueDate: string | null, deliveryDate: string | null, dueAmount: string,
 *   roundingAmount: string, prepaid: boolean, pricesIncludeTax: boolean, exchangeRate: string | null,
 *   taxExemptionReason: string | null, note: string | null, creditReason: string | null, rebills: boolean,
 *   voidReason: string | null, voidedAt: string | null, voidedBy: User | null, batch: Numbered | null,
 *   adjustments: { type: string, reason: string, netAmount: string, orderNumber: string | null }[],
 *   taxByRate: Tax[], mails: { nodes: Mail[] }, statedTotal: string | null, taxes: unknown[] | null,
 *   lines: { nodes: { statedTaxPercent: string | null }[] } }} WholeDocument
 * @typedef {{ quantity: string, document: Numbered & { status: string } }} RelatedLine
 * @typedef {Line & { discountPercent: string, statedTaxPercent: string | null, netAmount: string,
 *   quantities?: Quantities, sourceLine: RelatedLine | null, targetLines: RelatedLine[] }} DocumentLine
 */

const LISTED = `${DOCUMENT_HEAD} batchNumber invoiceFormat sentAt mail { status }
  postings { system externalId error inProgress recordedAt }`;
const QUANTITIES = `quantities(conversion: $conversion) @include(if: $converts) {
  pending held convertedHere convertedElsewhere
}`;
const ROUTE = "$conversion: String!, $converts: Boolean!";
const RELATED = "{ quantity document { id number status } }";

/** @type {Operation<{ documents: Page<Listed> }>} */
export const DOCUMENTS = `query Documents(
  $kind: String!, $filter: DocumentFilter, $unsent: Boolean!, $orderBy: DocumentOrder, ${ROUTE},
  $first: Int!, $after: String
) {
  documents(kind: $kind, filter: $filter, unsent: $unsent, orderBy: $orderBy, first: $first, after: $after) {
    ${PAGE_INFO} nodes { ${LISTED} ${QUANTITIES} }
  }
}`;

/** @type {Operation<{ documents: { totalCount: number } }>} */
export const DOCUMENT_COUNT = `query DocumentCount($kind: String!, $filter: DocumentFilter, $unsent: Boolean! = false) {
  documents(kind: $kind, filter: $filter, unsent: $unsent, first: 1) { totalCount }
}`;

/** @type {Operation<{ document: WholeDocument | null }>} */
export const DOCUMENT = `query Document($id: ID!) {
  document(id: $id) {
    ${LISTED} accountAddress accountPostalCode accountCity accountRegion accountCountry accountTaxId accountEmail
    dueDate deliveryDate dueAmount roundingAmount prepaid pricesIncludeTax exchangeRate taxExemptionReason note
    creditReason rebills voidReason voidedAt voidedBy { name } batch { id number } ${TAX_BY_RATE}
    adjustments { type reason netAmount orderNumber } mails(first: 100) { nodes { ${MAIL} } }
    statedTotal taxes { name } lines(first: 1000) { nodes { statedTaxPercent } }
  }
}`;

/** @type {Operation<{ document: { quantities?: Quantities } | null }>} */
export const DOCUMENT_QUANTITIES = `query DocumentQuantities($id: ID!, ${ROUTE}) {
  document(id: $id) { id ${QUANTITIES} }
}`;

/** @type {Operation<{ document: { lines: Page<DocumentLine> } | null }>} */
export const DOCUMENT_LINES = `query DocumentLines($id: ID!, ${ROUTE}, $first: Int!, $after: String) {
  document(id: $id) {
    lines(first: $first, after: $after) {
      ${PAGE}
      nodes { ${LINE} discountPercent statedTaxPercent netAmount ${QUANTITIES}
        sourceLine ${RELATED} targetLines ${RELATED} }
    }
  }
}`;
