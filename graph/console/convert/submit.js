/** Submitting the Convert screen's selection. */

/** @import { SUBMIT_payload_receipt as Receipt } from "#api" */
/** @import { Screen } from "./screen.js" */
/** @import { Selection } from "./selection.js" */
import { Unanswered } from "../api/http.js";
import { agreedTo } from "./moved-lines.js";
import { hasEarlierArrived, submissionKey, submitOnce } from "./submit-once.js";

/** @typedef {Receipt & { linesPreviewed: number }} Submitted */
/** @typedef {{ runAt?: string, label?: string | null }} Extras */
/** @typedef {{ fingerprint: string, extras: string, input: { submissionKey: string }, linesPreviewed: number }} Call */

/**
 * Calls that got no answer. An unchanged one is sent again as it was, since the bar may by now show what it took
 * as gone.
 * @type {WeakMap<Selection, Call>}
 */
const unanswered = new WeakMap();

/** @param {Screen} screen */
const fingerprint = ({ filters, options, selection }) =>
  JSON.stringify([selection.version, selection.all && filters.filter, options]);

/** Whether this very selection was sent, and no answer came. @param {Screen} screen */
export const isUnanswered = (screen) => unanswered.get(screen.selection)?.fingerprint === fingerprint(screen);

/** @param {Screen} screen @param {Extras} extras @returns {Promise<Call | null>} */
async function newCall(screen, extras) {
  const { preview, input: previewed } = screen.previewer;
  const pressed = { fingerprint: fingerprint(screen), extras: JSON.stringify(extras) };
  if (await hasEarlierArrived()) return null;
  if (!preview?.records || !previewed) throw new Error("Nothing of the selection can be converted now.");
  const selection = await agreedTo(previewed, preview.movedLines);
  const input = { selection, submissionKey: submissionKey(), ...extras };
  return selection && { ...pressed, input, linesPreviewed: preview.lines };
}

/**
 * Submits what the bar shows, and no more.
 * @param {Screen} screen @param {Extras} [extras]
 * @returns {Promise<Submitted | null>} null if nothing was submitted, and the user knows
 */
export async function submit(screen, extras = {}) {
  const { previewer, selection } = screen;
  const last = unanswered.get(selection);
  const isRepeat = isUnanswered(screen) && last?.extras === JSON.stringify(extras);
  const call = isRepeat ? last : await newCall(screen, extras);
  unanswered.delete(selection);
  try {
    const receipt = call && (await submitOnce(call.input));
    if (receipt) return { ...receipt, linesPreviewed: call.linesPreviewed };
    previewer.outdate();
    return null;
  } catch (error) {
    if (call && error instanceof Unanswered) unanswered.set(selection, call);
    throw error;
  }
}
