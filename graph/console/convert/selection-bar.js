/** The bar under the list: totals, options, warnings and the main button. */

/** @import { Preview } from "../api/types.js" */
/** @import { Screen } from "./screen.js" */
import { ask, Refused } from "../api/http.js";
import { connection } from "../api/live.js";
import { PREVIEW } from "../operations/converting.js";
import { button } from "../ui/controls.js";
import { draw, h } from "../ui/dom.js";
import { errorNotice, notice } from "../ui/feedback.js";
import { counted, day, money, number, plural, words } from "../ui/format.js";
import { debounced, supersedingSignals } from "../ui/timing.js";
import { optionFields } from "./options.js";
import { selectionWarnings } from "./warnings.js";

/** @type {Record<string, string>} */
const VERBS = { PRINT: "Print", SCHEDULE: "Schedule", Invoice: "Invoice", GoodsReceipt: "Receive" };

export class SelectionBar {
  element = h("div", "selection-bar stack");
  /** Whether the main button counts lines, not records. */
  countsLines = false;
  /** How many records match the filters, once known. @type {number | null} */
  #matching = null;
  /** @type {Preview | null} */
  #preview = null;
  #warnings = h("div", "stack");
  #failure = h("div");
  #totals = h("div", { class: "totals", role: "status" });
  #checkSoon = debounced(() => this.check());
  #screen;
  #nextSignal;
  #clear;
  #main;

  /** @param {Screen} screen @param {(() => Promise<void>) | null} act null if the viewer may not */
  constructor(screen, act) {
    const { conversion, options, selection, signal } = screen;
    this.#screen = screen;
    this.#nextSignal = supersedingSignals(signal);
    const form = h(
      "form",
      { class: "options", onsubmit: (/** @type {Event} */ event) => event.preventDefault() },
      optionFields(conversion.options, options),
    );
    this.#clear = button("Clear", () => selection.reset(), {
      class: "quiet",
      "aria-label": "Clear the selection",
    });
    this.#main = act && button("", () => form.reportValidity() && this.#attempt(act), "primary");
    const controls = this.#main
      ? [form, this.#main]
      : h("span", "muted", "Your key can look, but not convert.");
    draw(this.element, this.#failure, this.#warnings, h("div", "bar", this.#totals, this.#clear, controls));
    form.addEventListener("change", () => this.outdate());
    selection.addEventListener("change", () => this.outdate(), { signal });
    connection.addEventListener("restored", () => this.check(), { signal });
    this.outdate();
  }

  /** After the selection, or what it means, has changed. */
  outdate() {
    this.#nextSignal();
    draw(this.#failure);
    this.#showPreview(null);
    this.#checkSoon();
  }

  /** Has the server say what submitting would do. */
  async check() {
    const { conversion, filters, options, selection } = this.#screen;
    if (selection.isEmpty || conversion.type === "PRINT") return;
    const signal = this.#nextSignal();
    try {
      const picked = await selection.toInput(filters.filter);
      if (!picked) return;
      const { previewConversion } = await ask(PREVIEW, { selection: { ...picked, options } }, signal);
      if (JSON.stringify(previewConversion) !== JSON.stringify(this.#preview))
        this.#showPreview(previewConversion);
    } catch (error) {
      if (signal.aborted) return;
      this.#preview = null;
      this.#warnings.inert = false;
      draw(this.#warnings, errorNotice(error));
    }
  }

  /** @param {number | null} matching */
  setMatching(matching) {
    this.#matching = matching;
    this.show();
  }

  show() {
    const { conversion, noun, selection } = this.#screen;
    const preview = this.#preview;
    const allMatching =
      this.#matching === null ? null : Math.max(this.#matching - selection.excluded.size, 0);
    const records = preview?.records || (selection.all ? allMatching : selection.recordIds.size);
    const recordsText = records === null ? `all matching ${plural(noun)}` : counted(records, noun);
    const detail = preview
      ? [
          counted(preview.lines, "line"),
          `${number(preview.quantity)} ${Number(preview.quantity) === 1 ? "unit" : "units"}`,
          ...preview.value.map(({ amount, currency }) => `${money(amount, currency)} net`),
          preview.documentDate && `dated ${day(preview.documentDate)}`,
        ]
      : [conversion.type !== "PRINT" && "Adding up…"];
    const scope =
      selection.all &&
      ` (every match${selection.excluded.size ? ` but ${number(selection.excluded.size)}` : ""})`;
    if (selection.isEmpty) draw(this.#totals, h("span", "muted", `Tick ${plural(noun)} to select them.`));
    else
      draw(
        this.#totals,
        h("b", "", `Selected: ${recordsText}`, scope),
        h("span", "muted", detail.filter(Boolean).join(" · ")),
      );
    this.#clear.hidden = selection.isEmpty;
    if (!this.#main) return;

    const verb = VERBS[conversion.type] ?? VERBS[conversion.targetKind ?? ""];
    const linesText = preview ? counted(preview.lines, "line") : "the selected lines";
    const what = selection.isEmpty ? plural(noun) : this.countsLines ? linesText : recordsText;
    const target = plural(words(conversion.targetKind ?? "").toLowerCase());
    this.#main.textContent = verb ? `${verb} ${what}` : `Convert ${what} to ${target}`;
    this.#main.disabled = selection.isEmpty && conversion.type !== "SCHEDULE";
  }

  /** @param {Preview | null} preview */
  #showPreview(preview) {
    const { selection, warnings } = this.#screen;
    this.#preview = preview;
    warnings.clear();
    for (const { lineId } of preview?.shortOfStock ?? []) warnings.set(lineId ?? "", "SHORT_OF_STOCK");
    for (const { lineId } of preview?.unavailableLines ?? []) warnings.set(lineId ?? "", "UNAVAILABLE");
    // Old warnings stay, dimmed, until the new ones come, so that the bar does not jump with every tick.
    this.#warnings.inert = !preview;
    if (preview || selection.isEmpty)
      draw(this.#warnings, preview && selectionWarnings(this.#screen, preview));
    selection.dispatchEvent(new Event("checked"));
    this.show();
  }

  /** @param {() => Promise<void>} act */
  async #attempt(act) {
    draw(this.#failure);
    try {
      await act();
    } catch (error) {
      if (error instanceof Refused && error.errors[0].code === "LINES_UNAVAILABLE") {
        draw(
          this.#failure,
          notice("bad", "Nothing was submitted. Remove the unavailable lines and try again."),
        );
        await this.check();
      } else draw(this.#failure, errorNotice(error));
    }
  }
}
