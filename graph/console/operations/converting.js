/** Finding sources and submitting them. */

import { CONVERSION, DOCUMENT_HEAD, ERRORS, FAULT, LINE, OPTION, PAGE_INFO, RUN } from "./parts.js";

const CHANGED_LINES = "changedLines { lineId askedQuantity takenQuantity }";
const OPEN_LINE = "id number quantities(conversion: $conversion) { available }";

export const CONVERSIONS = `query Conversions {
  conversions { ${CONVERSION} options ${OPTION} }
  companies { code name branches }
  tenant { canSendMail }
}`;

export const FILTER_VALUES = `query FilterValues(
  $conversion: String!, $field: String!, $filter: DocumentFilter, $search: String, $first: Int!
) {
  filterValues(conversion: $conversion, field: $field, filter: $filter, search: $search, first: $first) {
    value label records
  }
}`;

export const SOURCE_RECORDS = `query SourceRecords(
  $conversion: String!, $filter: DocumentFilter, $orderBy: DocumentOrder, $prints: Boolean!,
  $first: Int!, $after: String
) {
  sourceDocuments(conversion: $conversion, filter: $filter, orderBy: $orderBy, first: $first, after: $after) {
    ${PAGE_INFO}
    nodes {
      ${DOCUMENT_HEAD}
      ... @skip(if: $prints) {
        quantities(conversion: $conversion) { available pending convertedHere convertedElsewhere }
        lines(first: 50) { nodes { ${OPEN_LINE} } }
      }
    }
  }
}`;

export const SOURCE_LINES = `query SourceLines(
  $conversion: String!, $filter: DocumentFilter, $orderBy: DocumentOrder, $search: String,
  $first: Int!, $after: String
) {
  sourceLines(
    conversion: $conversion, filter: $filter, orderBy: $orderBy, search: $search, first: $first, after: $after
  ) {
    ${PAGE_INFO}
    nodes {
      ${LINE} document { id number account shownAccountName currency }
      quantities(conversion: $conversion) { pending held available }
    }
  }
}`;

export const LISTED_LINES = `query ListedLines(
  $conversion: String!, $filter: DocumentFilter, $search: String, $first: Int!, $after: String
) {
  sourceLines(conversion: $conversion, filter: $filter, search: $search, first: $first, after: $after) {
    ${PAGE_INFO} nodes { id document { id } }
  }
}`;

export const RECORD_COUNT = `query RecordCount($conversion: String!, $filter: DocumentFilter) {
  sourceDocuments(conversion: $conversion, filter: $filter, first: 1) { totalCount }
}`;

export const LINE_COUNT = `query LineCount($conversion: String!, $filter: DocumentFilter, $search: String) {
  sourceLines(conversion: $conversion, filter: $filter, search: $search, first: 1) { totalCount }
}`;

export const OPEN_LINES = `query OpenLines($conversion: String!, $id: ID!, $after: String) {
  document(id: $id) { lines(first: 1000, after: $after) { ${PAGE_INFO} nodes { ${OPEN_LINE} } } }
}`;

export const PREVIEW = `query Preview($selection: SelectionInput!) {
  previewConversion(selection: $selection) {
    token records lines documents quantity value { amount currency } total { amount currency } documentDate
    leftForLater ${CHANGED_LINES} movedLines { documentId lineId availableQuantity message }
    unavailableLines ${FAULT} shortOfStock ${FAULT} beyondStock ${FAULT} rejectedRecords ${FAULT} notes ${FAULT}
  }
}`;

export const SUBMITTED_BATCHES = `query SubmittedBatches($key: String!) {
  receipt(submissionKey: $key) { stagingInBackground linesQueued linesExcluded batches { id number } }
}`;

export const SUBMIT = `mutation Submit($input: SubmitConversionInput!) {
  payload: submitConversion(input: $input) {
    ${ERRORS}
    receipt {
      batches { ${RUN} } stagingInBackground recordsSubmitted linesQueued linesExcluded failedValidation
      leftForLater totalQuantity ${CHANGED_LINES} rejectedRecords ${FAULT}
    }
  }
}`;

export const SAVED_TOTALS = `query SavedTotals($selection: SelectionInput!) {
  savedTotals(selection: $selection) { currency records netAmount }
}`;
