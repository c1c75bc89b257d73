/** Submitting a selection exactly once. */

/** @import { Receipt } from "../api/types.js" */
/** @import { Screen } from "./screen.js" */
/** @import { Selection } from "./selection.js" */
import { change, Unanswered } from "../api/http.js";
import { randomKey } from "../api/random-key.js";
import { SUBMIT } from "../operations/converting.js";

const RESEND_AFTER_MS = [500, 2_000];

/** @typedef {Receipt & { linesPreviewed: number }} Submitted */

/**
 * Calls that got no answer. An unchanged submission is sent again with the same key and input, so the
 * server replays its receipt if the first did arrive.
 * @type {WeakMap<Selection, { fingerprint: string, extras: string, input: object, linesPreviewed: number }>}
 */
const unanswered = new WeakMap();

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

/** @param {Screen} screen */
const fingerprint = ({ filters, options, selection }) =>
  JSON.stringify([selection.version, selection.all && filters.filter, options]);

/** Whether this very selection was sent, and no answer came. @param {Screen} screen */
export const isUnanswered = (screen) => unanswered.get(screen.selection)?.fingerprint === fingerprint(screen);

/**
 * Submits what the bar shows, and no more.
 * @param {Screen} screen @param {{ runAt?: string, label?: string | null }} [extras] @returns {Promise<Submitted>}
 */
export async function submit(screen, extras = {}) {
  const { previewer, selection } = screen;
  let call = unanswered.get(selection);
  if (!isUnanswered(screen) || call?.extras !== JSON.stringify(extras)) {
    if (!previewer.preview?.records) throw new Error("Nothing of the selection can be converted now.");
    call = {
      fingerprint: fingerprint(screen),
      extras: JSON.stringify(extras),
      input: { selection: previewer.input, submissionKey: randomKey(), ...extras },
      linesPreviewed: previewer.preview.lines,
    };
  }
  unanswered.delete(selection);
  try {
    return { ...(await send(call.input)), linesPreviewed: call.linesPreviewed };
  } catch (error) {
    if (error instanceof Unanswered) unanswered.set(selection, call);
    throw error;
  }
}
