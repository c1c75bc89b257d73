/** Changes that are pressed again because their answer was lost. */

/** @import { Operation } from "#api" */
/** @import { UserError } from "./types.js" */
import { change, isRefusedAs, Unanswered } from "./http.js";

/** crypto.randomUUID is missing on pages served without TLS. */
export const randomKey = (bytes = 16) =>
  Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) =>
    byte.toString(16).padStart(2, "0"),
  ).join("");

/** @type {Set<string>} */
const unansweredDeletions = new Set();

/**
 * Gives a dialog a `change` that adds a request key. The tab keeps the key until the user has been told what came
 * of it, so a dialog that is opened again goes on with the same one.
 * @template {{ errors: UserError[] }} T
 * @param {Operation<{ payload: T }>} mutation @param {string} subject @param {string} [seen] as for `change`
 */
export function changeOnce(mutation, subject, seen) {
  const slot = `batchwright.request.${subject}`;
  const requestKey = sessionStorage.getItem(slot) ?? randomKey();
  return async (/** @type {object} */ variables) => {
    sessionStorage.setItem(slot, requestKey);
    try {
      const payload = await change(mutation, { ...variables, requestKey }, seen);
      sessionStorage.removeItem(slot);
      return payload;
    } catch (error) {
      if (isRefusedAs(error, "REQUEST_KEY_REUSED")) sessionStorage.removeItem(slot);
      throw error;
    }
  };
}

/**
 * What is gone after a lost answer counts as deleted. Without one, it may only have left the user's scope.
 * @param {Operation<{ payload: { errors: UserError[] } }>} mutation @param {object} variables
 */
export async function deleteOnce(mutation, variables) {
  const call = JSON.stringify([mutation, variables]);
  try {
    await change(mutation, variables);
  } catch (error) {
    if (error instanceof Unanswered) unansweredDeletions.add(call);
    if (!isRefusedAs(error, "NOT_FOUND") || !unansweredDeletions.has(call)) throw error;
  }
  unansweredDeletions.delete(call);
}
