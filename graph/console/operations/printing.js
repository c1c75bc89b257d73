/** Printing. */

import { ERRORS } from "./parts.js";

const ANSWER = `${ERRORS} url fileName documents totalParts leftOut leftOutExamples`;

export const PRINT = `mutation Print($conversion: String!, $documentIds: [ID!]!) {
  payload: printDocuments(conversion: $conversion, documentIds: $documentIds) { ${ANSWER} }
}`;

export const PRINT_BATCH = `mutation PrintBatch($conversion: String!, $batchId: ID!, $part: Int!) {
  payload: printBatchDocuments(conversion: $conversion, batchId: $batchId, part: $part) { ${ANSWER} }
}`;

export const PRINT_PROGRESS = `query PrintProgress($url: String!) { printProgress(url: $url) { done } }`;
