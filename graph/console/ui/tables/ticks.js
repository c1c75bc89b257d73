/** The tick boxes of a table's rows. */

import { h } from "../dom.js";

/** @param {string} label @param {(ticked: boolean) => void} onTick @param {string} [id] of its row */
export function tickBox(label, onTick, id) {
  const box = h("input", {
    type: "checkbox",
    "aria-label": label,
    value: id,
    onchange: () => onTick(box.checked),
  });
  return box;
}

/** @template T @param {HTMLElement} tickAll @param {(row: T) => HTMLElement} boxOf */
export const tickColumn = (tickAll, boxOf) => ({
  label: "",
  look: "tick",
  header: h("label", "", tickAll, h("span", "narrow-only", "All")),
  cell: (/** @type {T} */ row) => h("label", "", boxOf(row)),
});

/** @param {HTMLInputElement} box @param {string} coverage "whole", "part" or "none" */
export function showTick(box, coverage) {
  box.checked = coverage === "whole";
  box.indeterminate = coverage === "part";
}

/** @param {boolean[]} ticks */
export const coverageOf = (ticks) =>
  !ticks.includes(true) ? "none" : ticks.includes(false) ? "part" : "whole";
