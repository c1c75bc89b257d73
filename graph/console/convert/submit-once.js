/** Submitting so that a lost answer never converts anything twice, whatever the user does next. */

import { randomKey } from "../api/change-once.js";
import { ask, change, isRefusedAs, Unanswered } from "../api/http.js";
import { SUBMIT, SUBMITTED_BATCHES } from "../operations/converting.js";
import { address } from "../shell/router.js";
import { dialog } from "../ui/dialogs/dialog.js";
import { h } from "../ui/dom.js";

const RESEND_AFTER_MS = [500, 2_000];
// The tab keeps one key until it has seen a receipt for it. The server accepts one submission under a key, so
// this holds even against a request that is still on its way.
const OPEN_KEY = "batchwright.submission";

export const submissionKey = () => sessionStorage.getItem(OPEN_KEY) ?? randomKey();

/** Resolves to whether a submission whose answer was lost has arrived, once the user has been told of it. */
export async function hasEarlierArrived() {
  const key = sessionStorage.getItem(OPEN_KEY);
  const receipt = key && (await ask(SUBMITTED_BATCHES, { key })).receipt;
  if (!receipt) return false;
  sessionStorage.removeItem(OPEN_KEY);
  const { batches } = receipt;
  const numbers = batches.map(({ number }) => number).join(", ") || "a batch that is deleted now";
  const hadBatch =
    batches.length || receipt.stagingInBackground || receipt.linesQueued || receipt.linesExcluded;
  const outcome = hadBatch ? `became ${numbers}` : "was recorded and needed no batch";
  const text = `Its answer was lost, but it ${outcome}, without any change that you have made since. Nothing more was submitted.`;
  const open = () =>
    location.assign(batches.length === 1 ? address("batches", batches[0].id) : address("runs"));
  const show = /** @type {const} */ ({ label: "Show it", look: "primary", run: open });
  await dialog("Your earlier submission did arrive", h("p", "", text), [
    { label: "Close" },
    ...(batches.length ? [show] : []),
  ]);
  return true;
}

/** @template Receipt @param {() => Promise<{ receipt: Receipt }>} call @returns {Promise<Receipt>} */
async function send(call, waits = RESEND_AFTER_MS) {
  try {
    return (await call()).receipt;
  } catch (error) {
    if (!(error instanceof Unanswered)) throw error;
    if (!waits.length)
      throw new Unanswered(
        "The server did not answer, so this may or may not have been submitted. " +
          "Press the button again: it will not be converted twice.",
      );
    await new Promise((resolve) => setTimeout(resolve, waits[0]));
    return send(call, waits.slice(1));
  }
}

/** @param {{ submissionKey: string }} input */
export const submitOnce = (input) => sendOnce(input.submissionKey, () => change(SUBMIT, { input }));

/**
 * Resolves to null if an earlier submission got there first.
 * @template Receipt
 * @param {string} key the one that `call` sends @param {() => Promise<{ receipt: Receipt }>} call
 */
export async function sendOnce(key, call) {
  sessionStorage.setItem(OPEN_KEY, key);
  try {
    const receipt = await send(call);
    sessionStorage.removeItem(OPEN_KEY);
    return receipt;
  } catch (error) {
    if (!isRefusedAs(error, "SUBMISSION_KEY_REUSED")) throw error;
    if (await hasEarlierArrived()) return null;
    sessionStorage.removeItem(OPEN_KEY);
    throw error;
  }
}
