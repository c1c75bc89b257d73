/** Asking before a view with unsaved changes is left. */

import { confirmed } from "../ui/dialogs/dialog.js";

let hasUnsaved = () => false;
let isAsking = false;

addEventListener("beforeunload", (event) => hasUnsaved() && event.preventDefault());

/** @param {() => boolean} isChanged @param {AbortSignal} signal the view's */
export function guardLeaving(isChanged, signal) {
  if (!signal.aborted) hasUnsaved = () => !signal.aborted && isChanged();
}

/** Resolves to whether the view may be left. */
export async function mayLeave() {
  const giveUp = () => (hasUnsaved = () => false);
  return !hasUnsaved() || confirmed("Leave without saving?", "Your changes will be lost.", "Leave", giveUp);
}

/** The address has changed already, so staying puts it back. @param {HashChangeEvent} event @param {() => unknown} leave */
export async function leaveOrStay({ oldURL }, leave) {
  if (isAsking) return;
  if (!hasUnsaved()) return leave();
  isAsking = true;
  const isLeft = await mayLeave();
  isAsking = false;
  if (isLeft) leave();
  else history.pushState(null, "", oldURL);
}
