/** Printing. */

/** @import { Operations } from "#api" */
import { ERRORS } from "./parts.js";

const ANSWER = `${ERRORS} url fileName documents totalParts leftOut leftOutExamples`;

/** @type {Operations["PRINT"]} */
export const PRINT = `mutation Print($conversion: String!, $documentIds: [ID!]!) {
  payload: printDocuments(conversion: $conversion, documentIds: $documentIds) { ${ANSWER} }
}`;

/** @type {Operations["PRINT_BATCH"]} */
export const PRINT_BATCH = `mutation PrintBatch($conversion: String!, $batchId: ID!, $part: Int!) {
  payload: printBatchDocuments(conversion: $conversion, batchId: $batchId, part: $part) { ${ANSWER} }
}`;

/** @type {Operations["PRINT_PROGRESS"]} */
export const PRINT_PROGRESS = `query PrintProgress($url: String!) { printProgress(url: $url) { done } }`;
