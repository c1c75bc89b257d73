/** Submitting a selection exactly once. */

/** @import { Selection } from "./selection.js" */
/** @import { Screen } from "./screen.js" */
import { change, Unanswered } from "../api/http.js";
import { SUBMIT } from "../operations/converting.js";

const RESEND_AFTER_MS = [500, 2_000];

/**
 * Calls that got no answer. An unchanged submission is sent again with the same key and input, so the
 * server replays its receipt if the first did arrive.
 * @type {WeakMap<Selection, { fingerprint: string, input: object }>}
 */
const unanswered = new WeakMap();

/** crypto.randomUUID is missing on pages served without TLS. */
export const randomKey = (bytes = 16) =>
  Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) =>
    byte.toString(16).padStart(2, "0"),
  ).join("");

/** @param {object} input */
async function send(input, waits = RESEND_AFTER_MS) {
  try {
    return (await change(SUBMIT, { input })).receipt;
  } catch (error) {
    if (!(error instanceof Unanswered)) throw error;
    if (!waits.length)
      throw new Unanswered(
        "The server did not answer, so this may or may not have been submitted. " +
          "Press the button again without changing anything: it will not be converted twice.",
      );
    await new Promise((resolve) => setTimeout(resolve, waits[0]));
    return send(input, waits.slice(1));
  }
}

/** @param {Screen} screen @param {{ runAt?: string, label?: string | null }} [extras] */
export async function submit({ filters, options, selection }, extras = {}) {
  const fingerprint = () =>
    JSON.stringify([selection.version, selection.all && filters.filter, options, extras]);
  let call = unanswered.get(selection);
  if (call?.fingerprint !== fingerprint()) {
    const picked = await selection.toInput(filters.filter);
    if (!picked) throw new Error("Nothing is selected.");
    call = {
      fingerprint: fingerprint(),
      input: { selection: { ...picked, options: { ...options } }, submissionKey: randomKey(), ...extras },
    };
    unanswered.set(selection, call);
  }
  const receipt = await send(call.input);
  unanswered.delete(selection);
  return receipt;
}
