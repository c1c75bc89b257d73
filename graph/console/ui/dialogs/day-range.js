/** Asking for a first and a last day. */

import { h } from "../dom.js";
import { field, input } from "../forms/inputs.js";
import { formDialog } from "./dialog.js";

/**
 * Resolves to null if the user cancels.
 * @template {string | null} Day
 * @param {{ from: Day, to: Day }} present @param {boolean} required whether both ends are
 */
export async function chooseDays(present, required) {
  const days = { ...present };
  const limits = { type: "date", required, min: "1900-01-01", max: "2999-12-31" };
  const fields = h(
    "div",
    "fields",
    field("From", input(days, "from", limits)),
    field("To", input(days, "to", limits)),
  );
  const check = () => {
    if (days.from && days.to && days.from > days.to) throw new Error("The first day is after the last.");
  };
  return (await formDialog("Choose the days", fields, "Apply", check)) ? days : null;
}
