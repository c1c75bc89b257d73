/** Showing at a field what is wrong with it. */

import { h, uniqueId } from "../dom.js";

/** Returns what takes it away again. @param {HTMLElement} control in a `field` @param {string} message */
export function markProblem(control, message) {
  const note = h("small", { class: "problem", id: uniqueId() }, message);
  const hint = control.getAttribute("aria-describedby");
  control.after(note);
  control.ariaInvalid = "true";
  control.setAttribute("aria-describedby", [note.id, hint].filter(Boolean).join(" "));
  return () => {
    note.remove();
    control.ariaInvalid = null;
    if (hint) control.setAttribute("aria-describedby", hint);
    else control.removeAttribute("aria-describedby");
  };
}
