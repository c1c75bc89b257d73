/** Whether prices include tax. A new return follows the invoice or order that it names, until the user says. */

/** @import { RecordForm } from "../../ui/forms/record-form.js" */
import { ask } from "../../api/http.js";
import { NAMED_PRICES } from "../../operations/entering.js";

export class PriceBasis {
  #follows;
  #lookedUp = "";
  /** @type {HTMLInputElement | null} */
  #box = null;

  /** @param {boolean} isNew */
  constructor(isNew) {
    this.#follows = isNew;
  }

  /** @param {RecordForm} form */
  tick(form) {
    const element = form.tick("pricesIncludeTax", "Prices include tax");
    element.addEventListener("input", () => (this.#follows = false));
    this.#box = element.querySelector("input");
    return element;
  }

  /** @param {RecordForm} form @param {AbortSignal} signal */
  async follow({ draft }, signal) {
    const filter = { company: draft.company, numbers: [draft.originalNumber?.trim()] };
    const named = JSON.stringify(filter);
    if (!this.#follows || !filter.numbers[0] || named === this.#lookedUp) return;
    const { invoices, orders } = await ask(NAMED_PRICES, { filter }, signal);
    if (signal.aborted || !this.#follows) return;
    this.#lookedUp = named;
    const original = invoices.nodes.at(0) ?? orders.nodes.at(0);
    if (original && this.#box) this.#box.checked = draft.pricesIncludeTax = original.pricesIncludeTax;
  }
}
