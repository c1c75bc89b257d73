/** What a dialog acts on: some documents of one kind, or all that a batch made. */

/** @import { Numbered } from "../../api/types.js" */
import { counted, plural } from "../../ui/format.js";
import { kindName } from "../kinds.js";

/**
 * @typedef {Numbered & { kind: string, company: string }} Chosen
 * @typedef {{ documents: Chosen[], batch?: undefined }
 *   | { batch: Numbered & { targetKind: string }, documents?: undefined }} Subject
 */

/** @param {Subject} subject */
export const kindOf = ({ batch, documents }) => (batch ? batch.targetKind : documents[0].kind);

/** The document, if it is about just one. @param {Subject} subject */
export const onlyOne = ({ documents }) => (documents?.length === 1 ? documents[0] : null);

/** "INV-000001", "3 invoices" or "the invoices of CVB-000001". @param {Subject} subject */
export function nameOf(subject) {
  const noun = kindName(kindOf(subject));
  if (subject.batch) return `the ${plural(noun)} of ${subject.batch.number}`;
  return onlyOne(subject)?.number ?? counted(subject.documents.length, noun);
}

/** @param {{ id: string }[]} documents */
export const idsOf = (documents) => documents.map(({ id }) => id);
