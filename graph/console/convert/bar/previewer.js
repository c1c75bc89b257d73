/** Keeping the server's preview of the selection up to date. What is submitted is held to it. */

/** @import { Preview } from "../../api/types.js" */
/** @import { Screen } from "../screen.js" */
import { ask, Unanswered } from "../../api/http.js";
import { PREVIEW, SAVED_TOTALS } from "../../operations/converting.js";
import { debounced, supersedingSignals } from "../../ui/timing.js";

const PATIENCE_MS = 600_000;
const SLOW_MS = 300;
const LEAST_REST_MS = 500;
// Looking again may take a fifth of the time at most, however large the selection.
const REST_PER_WORK = 4;

/** Fires "change". */
export class Previewer extends EventTarget {
  /** Null while it is being added up. @type {Preview | null} */
  preview = null;
  /** The first preview of this selection, which the user may remember. @type {Preview | null} */
  first = null;
  /** What to show until a slow preview comes. @type {{ currency: string, records: number, netAmount: string }[]} */
  saved = [];
  /** The SelectionInput that submits what `preview` counted, and no more. @type {object | null} */
  input = null;
  /** @type {unknown} */
  error = null;
  /** While a dialog hides the bar, its figures must not move. */
  isPaused = false;
  #restsUntil = 0;
  #timer = 0;
  #checkSoon = debounced(() => this.#check());
  #parts;
  #nextSignal;

  /** @param {Pick<Screen, "conversion" | "filters" | "options" | "selection" | "signal">} parts */
  constructor(parts) {
    super();
    this.#parts = parts;
    this.#nextSignal = supersedingSignals(parts.signal);
    parts.selection.addEventListener("change", () => this.outdate(), { signal: parts.signal });
    this.#checkSoon();
  }

  /** After the selection, or what it means, has changed. */
  outdate() {
    this.#nextSignal();
    this.preview = this.first = this.input = this.error = null;
    this.saved = [];
    this.dispatchEvent(new Event("change"));
    this.#checkSoon();
  }

  /** After the records may have changed. */
  recheck() {
    if (this.#timer || this.#parts.signal.aborted || this.#parts.selection.isEmpty) return;
    const isWorking = this.#restsUntil === Infinity;
    const again = () => {
      this.#timer = 0;
      if (this.isPaused || this.#restsUntil > Date.now()) this.recheck();
      else this.#check();
    };
    this.#timer = setTimeout(again, Math.max(isWorking ? 0 : this.#restsUntil - Date.now(), LEAST_REST_MS));
  }

  /** @param {{ options: object, lines?: unknown[] }} selection @param {AbortSignal} signal */
  async #showSaved(selection, signal) {
    // Saved totals are those of whole records. If they fail, the preview will say why.
    if (signal.aborted || this.preview || this.error || selection.lines?.length) return;
    const answer = await ask(SAVED_TOTALS, { selection }, signal).catch(() => null);
    if (!answer || signal.aborted || this.preview) return;
    this.saved = answer.savedTotals;
    this.dispatchEvent(new Event("change"));
  }

  async #check() {
    const { conversion, filters, options, selection } = this.#parts;
    if (selection.isEmpty || selection.loading || conversion.type === "PRINT") return;
    const [signal, began] = [this.#nextSignal(), Date.now()];
    this.#restsUntil = Infinity;
    try {
      const picked = await selection.toInput(filters.filter);
      if (!picked) return;
      const asked = { ...picked, options: { ...options } };
      setTimeout(() => this.#showSaved(asked, signal), SLOW_MS);
      const { token, ...preview } = (await ask(PREVIEW, { selection: asked }, signal, PATIENCE_MS))
        .previewConversion;
      if (signal.aborted || (this.isPaused && this.preview)) return;
      this.input = { ...asked, previewToken: token };
      if (JSON.stringify(preview) === JSON.stringify(this.preview)) return;
      [this.preview, this.error] = [preview, null];
      this.first ??= preview;
    } catch (error) {
      // The figures at hand are still safe to submit, since their token holds.
      if (signal.aborted || (this.preview && error instanceof Unanswered)) return;
      [this.preview, this.input, this.error] = [null, null, error];
    } finally {
      this.#restsUntil = Date.now() + (signal.aborted ? 0 : REST_PER_WORK * (Date.now() - began));
    }
    this.dispatchEvent(new Event("change"));
  }
}
