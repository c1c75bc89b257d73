/** A box that narrows a list once the typing has paused. */

import { h } from "../dom.js";
import { debounced } from "../timing.js";

/** @param {string} label @param {string | null} value @param {(text: string | null) => void} onSearch */
export function searchBox(label, value, onSearch, placeholder = label) {
  const oninput = debounced(() => box.isConnected && onSearch(box.value.trim() || null));
  const attributes = { type: "search", class: "search", placeholder, "aria-label": label };
  const box = h("input", { ...attributes, maxlength: 100, value, oninput });
  return box;
}
