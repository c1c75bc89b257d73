/** Showing a secret, once. */

import { h } from "../dom.js";
import { field } from "../forms/inputs.js";
import { dialog } from "./dialog.js";

/** @param {string} secret @param {string} label */
export function showSecret(secret, label) {
  const box = h("input", { readonly: true, class: "secret", value: secret, onfocus: () => box.select() });
  const copy = { label: "Copy and close", run: () => navigator.clipboard.writeText(secret) };
  const body = field(label, box, "Copy it now. It is not shown again.");
  return dialog(`The ${label.toLowerCase()} is ready`, body, [
    { label: "Close" },
    ...(isSecureContext ? [copy] : []),
  ]);
}
