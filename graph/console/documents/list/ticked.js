/** The documents that are ticked in the list. Only rows on the screen can be ticked. */

/** @import { Numbered } from "../../api/types.js" */
/** @import { Column } from "../../ui/tables/table.js" */
import { coverageOf, showTick, tickBox, tickColumn } from "../../ui/tables/ticks.js";

/** @template {Numbered} T */
export class Ticked {
  /** @type {Set<string>} */
  #ids = new Set();
  /** @type {Map<string, HTMLInputElement>} */
  #boxes = new Map();
  #all = tickBox("Select all that are listed", (ticked) => (ticked ? this.tickAll() : this.clear()));
  #rows;
  #onChange;

  /** @param {() => T[]} rows @param {(chosen: T[]) => void} onChange */
  constructor(rows, onChange) {
    this.#rows = rows;
    this.#onChange = onChange;
  }

  /** @returns {Column<T>} */
  get column() {
    return tickColumn(this.#all, ({ id, number }) => {
      const box = tickBox(`Select ${number}`, (ticked) => {
        this.#ids[ticked ? "add" : "delete"](id);
        this.follow();
      });
      this.#boxes.set(id, box);
      return box;
    });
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
    showTick(this.#all, coverageOf(rows.map(({ id }) => this.#ids.has(id))));
    this.#onChange(chosen);
  }

  tickAll() {
    this.#ids = new Set(this.#rows().map(({ id }) => id));
    this.follow();
  }
}
