/** The tick boxes of a list of documents. Only rows on the screen can be ticked. */

/** @import { Numbered } from "../../api/types.js" */
/** @import { Column } from "../../ui/table.js" */
import { h } from "../../ui/dom.js";

/** @template {Numbered} T */
export class Ticks {
  /** @type {Set<string>} */
  #ids = new Set();
  /** @type {Map<string, HTMLInputElement>} */
  #boxes = new Map();
  #all = h("input", {
    type: "checkbox",
    "aria-label": "Select all that are listed",
    oninput: () => (this.#all.checked ? this.tickAll() : this.clear()),
  });
  #rows;
  #onChange;

  /** @param {() => T[]} rows @param {(chosen: T[]) => void} onChange */
  constructor(rows, onChange) {
    this.#rows = rows;
    this.#onChange = onChange;
  }

  /** @returns {Column<T>} */
  get column() {
    const cell = (/** @type {T} */ { id, number }) => {
      const oninput = () => {
        if (!this.#ids.delete(id)) this.#ids.add(id);
        this.follow();
      };
      const box = h("input", { type: "checkbox", "aria-label": `Select ${number}`, oninput });
      this.#boxes.set(id, box);
      return h("label", "", box);
    };
    const header = h("label", "", this.#all, h("span", "narrow-only", "Select all"));
    return { label: "Select", look: "tick", header, cell };
  }

  clear() {
    this.#ids.clear();
    this.follow();
  }

  /** Call it when the rows have changed. */
  follow() {
    const rows = this.#rows();
    const chosen = rows.filter(({ id }) => this.#ids.has(id));
    for (const [id, box] of this.#boxes) box.checked = this.#ids.has(id);
    this.#all.checked = chosen.length > 0 && chosen.length === rows.length;
    this.#all.indeterminate = chosen.length > 0 && !this.#all.checked;
    this.#onChange(chosen);
  }

  tickAll() {
    this.#ids = new Set(this.#rows().map(({ id }) => id));
    this.follow();
  }
}
