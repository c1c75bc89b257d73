/** Reading documents. */

/** @import { DocumentLine, Operation, Page, WholeDocument } from "../api/types.js" */
import { DOCUMENT_HEAD, LINE, PAGE } from "./parts.js";

/**
 * @type {Operation<{ document: WholeDocument | null,
 *   conversions: { key: string, type: string, sourceKind: string }[] }>}
 */
export const DOCUMENT = `query Document($id: ID!) {
  document(id: $id) {
    ${DOCUMENT_HEAD} accountAddress accountPostalCode accountCity accountCountry accountTaxId dueDate dueAmount
    pricesIncludeTax taxExemptionReason creditReason adjustments { type reason netAmount } batch { id number }
  }
  conversions { key type sourceKind }
}`;

/** @type {Operation<{ document: { lines: Page<DocumentLine> } | null }>} */
export const DOCUMENT_LINES = `query DocumentLines($id: ID!, $first: Int!, $after: String) {
  document(id: $id) {
    lines(first: $first, after: $after) {
      ${PAGE}
      nodes {
        ${LINE} discountPercent taxPercent netAmount
        sourceLine { document { id number } } targetLines { document { id number } }
      }
    }
  }
}`;
