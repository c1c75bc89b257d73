/** The bar under the list: totals, options, warnings and the main button. */

/** @import { Screen } from "../screen.js" */
import { Refused } from "../../api/http.js";
import { button } from "../../ui/controls.js";
import { draw, h } from "../../ui/dom.js";
import { errorNotice, messageList, messageOf, notice } from "../../ui/feedback.js";
import { counted } from "../../ui/format.js";
import { optionFields } from "../../ui/forms/options.js";
import { isUnanswered } from "../submit.js";
import { actionLabel, totals } from "./totals.js";
import { selectionWarnings } from "./warnings.js";

const OVERTAKEN = ["LINES_UNAVAILABLE", "SELECTION_CHANGED"];

export class SelectionBar {
  element = h("div", "selection-bar stack");
  /** Whether the main button counts lines, not records. */
  countsLines = false;
  #warnings = h("div", "stack warnings");
  #failure = h("div");
  #totals = h("div", { class: "totals", role: "status" });
  #form = h("form", { class: "options", onsubmit: (/** @type {Event} */ event) => event.preventDefault() });
  /** On a small screen, the options and warnings wait behind it. */
  #fold = button("", () => this.#unfold(this.#fold.ariaExpanded !== "true"), "fold");
  #screen;
  #clear;
  #main;

  /** @param {Screen} screen @param {(() => Promise<void>) | null} act null if the viewer may not */
  constructor(screen, act) {
    const { previewer, selection, signal } = screen;
    this.#screen = screen;
    this.#clear = button("Clear", () => selection.reset(), {
      class: "quiet",
      "aria-label": "Clear the selection",
    });
    this.#main = act && button("", () => this.#attempt(act), "primary");
    const main = this.#main ?? h("span", "muted", "Your key can look, but not convert.");
    draw(
      this.element,
      h("div", "stack above", this.#failure, this.#warnings, this.#main && this.#form),
      h("div", "bar", this.#totals, this.#clear, this.#fold, main),
    );
    this.#form.addEventListener("input", () => previewer.outdate());
    selection.addEventListener("change", () => draw(this.#failure), { signal });
    previewer.addEventListener("change", () => this.#showPreview(), { signal });
    this.#drawOptions();
    this.#showPreview();
  }

  /** Options are for one submission: a date that stayed would be given to the next one unnoticed. */
  resetOptions() {
    const { options } = this.#screen;
    for (const key of Object.keys(options)) delete options[key];
    this.#drawOptions();
  }

  focus() {
    (this.#main ?? this.#clear).focus();
  }

  show() {
    const { conversion, previewer, selection } = this.#screen;
    const warnings = this.#warnings.childElementCount;
    draw(this.#totals, totals(this.#screen));
    this.#clear.hidden = selection.isEmpty;
    this.#fold.hidden = !warnings && !(this.#main && conversion.options.length);
    this.#fold.textContent = warnings ? counted(warnings, "warning") : "Options";
    this.#fold.classList.toggle("warn", warnings > 0);
    if (!this.#main) return;
    const schedules = conversion.type === "SCHEDULE";
    const isReady =
      conversion.type === "PRINT" ||
      (schedules && (selection.isEmpty || previewer.preview)) ||
      previewer.preview?.records ||
      isUnanswered(this.#screen);
    this.#main.textContent = actionLabel(this.#screen, this.countsLines);
    this.#main.disabled = selection.isEmpty && !schedules;
    // Unlike a disabled button, this one can hold the keyboard while it waits.
    this.#main.ariaDisabled = isReady ? null : "true";
  }

  #drawOptions() {
    const { canSendMail, conversion, options } = this.#screen;
    const fields = optionFields(conversion.options, options);
    const send = fields[conversion.options.findIndex(({ key }) => key === "send")];
    if (send && !canSendMail && !options.send) {
      send.querySelector("input")?.toggleAttribute("disabled");
      send.append(h("small", "", "no mail server"));
    }
    draw(this.#form, fields);
    this.#unfold(false);
  }

  /** @param {boolean} isOpen */
  #unfold(isOpen) {
    this.#fold.ariaExpanded = String(isOpen);
  }

  #showPreview() {
    const { previewer, selection } = this.#screen;
    const { preview, error } = previewer;
    const changeDate = () => {
      this.#unfold(true);
      /** @type {HTMLElement | null} */ (this.#form.querySelector("[type=date]"))?.focus();
    };
    // Old warnings stay, dimmed, until the new ones come, so that the bar does not jump with every tick.
    this.#warnings.inert = !preview && !error;
    if (error) {
      const again = button("Try again", () => previewer.outdate());
      draw(this.#warnings, notice("bad", messageOf(error), again));
    } else if (preview || selection.isEmpty)
      draw(this.#warnings, preview && selectionWarnings(this.#screen, preview, changeDate));
    this.show();
  }

  /** @param {() => Promise<void>} act */
  async #attempt(act) {
    const { previewer } = this.#screen;
    if (this.#main?.ariaDisabled) return;
    const hasUnseenWarnings = this.#warnings.hasChildNodes() && !this.#warnings.checkVisibility();
    if (hasUnseenWarnings || !this.#form.checkValidity()) {
      this.#unfold(true);
      return void this.#form.reportValidity();
    }
    draw(this.#failure);
    previewer.isPaused = true;
    try {
      await act();
    } catch (error) {
      if (error instanceof Refused && OVERTAKEN.includes(error.errors[0].code)) {
        const text = [h("b", "", "Nothing was submitted."), messageList(error.errors, 2)];
        draw(this.#failure, notice("bad", text));
        previewer.outdate();
      } else draw(this.#failure, errorNotice(error));
    } finally {
      previewer.isPaused = false;
    }
  }
}
