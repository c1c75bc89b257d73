/** Confirming, dropping and restoring one document's lines, and reading its chain. */

import { ERRORS, LINE, PAGE_INFO } from "./parts.js";

const DROPS = "drops { fate undoStock backToSource reason }";

export const DOCUMENT_COURSE = `query DocumentCourse($id: ID!) {
  confirmingOffer(documentId: $id) {
    conversions { key displayName targetKind } ${DROPS}
  }
  documentChain(documentId: $id) {
    isComplete steps { quantity dropped document { id kind number status date sourceNumber reference } }
  }
}`;

export const DROP_CHOICES = `query DropChoices($id: ID!) { confirmingOffer(documentId: $id) { ${DROPS} } }`;

export const LINES_LEFT = `query LinesLeft($id: ID!, $conversion: String, $after: String) {
  document(id: $id) {
    lines(first: 1000, after: $after) {
      ${PAGE_INFO} nodes { ${LINE} quantities(conversion: $conversion) { available dropped } }
    }
  }
}`;

export const CONFIRMATION_TOKEN = `query ConfirmationToken($selection: SelectionInput!) {
  previewConversion(selection: $selection) { token }
}`;

export const CONFIRM = `mutation Confirm($input: SubmitConversionInput!) {
  payload: submitConversion(input: $input) {
    ${ERRORS} receipt { batches { id number } ignoredConfirmations { code message } }
  }
}`;

export const CONFIRMATION_OUTCOME = `query ConfirmationOutcome($id: ID!) {
  batch(id: $id) {
    whenFinished(seconds: 5) {
      isFinished errorMessage problems { example } resultDocuments(first: 5) { nodes { number } }
    }
  }
}`;

export const DROP_LINES = `mutation DropLines(
  $conversion: String, $lines: [LinePickInput!]!, $how: DropInput, $requestKey: String
) {
  payload: dropLines(conversion: $conversion, lines: $lines, how: $how, requestKey: $requestKey) { ${ERRORS} }
}`;

export const RESTORE_LINES = `mutation RestoreLines($conversion: String, $lineIds: [ID!]!) {
  payload: restoreLines(conversion: $conversion, lineIds: $lineIds) { ${ERRORS} }
}`;
