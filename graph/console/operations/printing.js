/** Printing. */

/** @import { Operation } from "../api/types.js" */
import { ERRORS } from "./parts.js";

/**
 * @typedef {{ url: string, fileName: string, documents: number, totalParts: number, leftOut: number,
 *   leftOutExamples: string[] }} Print
 */

const ANSWER = `${ERRORS} url fileName documents totalParts leftOut leftOutExamples`;

/** @type {Operation<Print>} */
export const PRINT = `mutation Print($conversion: String!, $documentIds: [ID!]!) {
  payload: printDocuments(conversion: $conversion, documentIds: $documentIds) { ${ANSWER} }
}`;

/** @type {Operation<Print>} */
export const PRINT_BATCH = `mutation PrintBatch($conversion: String!, $batchId: ID!, $part: Int!) {
  payload: printBatchDocuments(conversion: $conversion, batchId: $batchId, part: $part) { ${ANSWER} }
}`;

/** @type {Operation<{ printProgress: { done: number } | null }>} */
export const PRINT_PROGRESS = `query PrintProgress($url: String!) { printProgress(url: $url) { done } }`;
