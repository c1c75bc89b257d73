/** The editor's lines, charges and allowances. */

/** @import { PREVIEW_DOCUMENT_previewDocument as Preview } from "#api" */
/** @import { Child } from "../../ui/dom.js" */
/** @import { Draft } from "../../ui/forms/inputs.js" */
import { TAX_CATEGORIES } from "../../setup/choices.js";
import { button } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { money, typedNumber } from "../../ui/format.js";
import { listEditor, worded } from "../../ui/forms/inputs.js";
import { RecordForm } from "../../ui/forms/record-form.js";
import { SALES_RETURN } from "../kinds.js";
import { newLine } from "./draft.js";
import { part } from "./header.js";

const PERCENT = { min: 0, max: 100 };

/** @param {string} name @param {string} look @param {Child[]} content */
const group = (name, look, ...content) =>
  h("div", { class: look, role: "group", "aria-label": name }, content);

/** Enter goes to the next row, which it adds if need be. @param {KeyboardEvent} event */
function onward({ key, ctrlKey, metaKey, isComposing, target }) {
  if (key !== "Enter" || ctrlKey || metaKey || isComposing || !(target instanceof HTMLInputElement)) return;
  const row = target.closest(".row");
  if (row?.nextElementSibling) row.nextElementSibling.querySelector("input")?.focus();
  else [...(row?.closest(".list-editor")?.querySelectorAll("button") ?? [])].at(-1)?.click();
}

export class Rows {
  /** @type {WeakMap<Draft, RecordForm>} */
  #forms = new WeakMap();
  /** @type {WeakMap<Draft, HTMLElement>} */
  #amounts = new WeakMap();

  /** @param {Draft} row */
  formOf = (row) => {
    const form = this.#forms.get(row) ?? new RecordForm(row, row);
    this.#forms.set(row, form);
    return form;
  };

  /** @param {RecordForm} form @param {Draft | null} stored @param {HTMLElement} taxTick */
  lines(form, stored, taxTick) {
    const { lines, kind } = form.draft;
    const list = listEditor(
      lines,
      "line",
      () => newLine([...lines, ...(stored?.lines ?? [])]),
      (line, name) => this.#line(line, name),
      ({ number }) => number,
    );
    list.addEventListener("keydown", onward);
    const advice =
      kind === SALES_RETURN
        ? "An item of the invoice is goods that came back, and is credited as it was billed, or at a lower price that you give. Any other line is money, and so is one with Goods unticked under More."
        : "A line without a tax rate takes its item's, or the company's default.";
    return part("Lines", h("p", "muted", advice), list, taxTick);
  }

  /** @param {Draft} line @param {string} name */
  #line(line, name) {
    const form = this.formOf(line);
    const amount = this.#amounts.get(line) ?? h("span");
    this.#amounts.set(line, amount);
    // Built when it is asked for, which keeps a long order quick.
    const rest = h("div", { class: "more", hidden: true });
    const toggle = () => {
      if (!rest.hasChildNodes())
        rest.append(
          form.text("unit", "Unit"),
          form.choice("taxCategory", "Tax category", [["", "By its rate"], ...TAX_CATEGORIES]),
          form.tick("stocked", "Goods"),
          ...(line.taxable === false ? [form.tick("taxable", "Taxable")] : []),
        );
      rest.hidden = !rest.hidden;
      more.ariaExpanded = String(!rest.hidden);
    };
    const more = button("More", toggle, {
      class: "quiet",
      "aria-expanded": "false",
      "aria-label": `More of ${name.toLowerCase()}`,
    });
    return group(
      name,
      "entry line",
      h("b", "place", h("span", "", "Line "), line.number),
      form.text("item", "Item"),
      form.text("description", "Description"),
      form.decimal("quantity", "Quantity", "", { required: true }),
      form.decimal("unitPrice", "Price"),
      form.decimal("discountPercent", "Discount %", "", PERCENT),
      form.decimal("taxPercent", "Tax %", "", PERCENT),
      h("div", "field amount", h("b", "label", "Amount"), amount),
      more,
      rest,
    );
  }

  /** @param {Draft[]} adjustments */
  adjustments(adjustments) {
    /** @param {Draft} adjustment @param {string} name */
    const controls = (adjustment, name) => {
      const form = this.formOf(adjustment);
      const type = form.choice("type", "Type", worded(["CHARGE", "ALLOWANCE"]));
      type.addEventListener("input", () => (adjustment.billing = null)); // each type has its usual one
      return group(
        name,
        "entry adjustment",
        form.text("reason", "For"),
        type,
        form.decimal("amount", "Amount", "", { min: 0 }),
        form.decimal("percent", "Or percent", "", PERCENT),
        form.decimal("taxPercent", "Tax %", "", PERCENT),
      );
    };
    const list = listEditor(adjustments, "charge or allowance", () => ({ type: "CHARGE" }), controls);
    list.addEventListener("keydown", onward);
    const advice =
      "Such as shipping, or a discount on all of it. Without a tax rate, one follows the lines' rates.";
    return part("Charges and allowances", h("p", "muted", advice), list);
  }

  /** Each line's amount, and in an empty box the rate that it would take. @param {Draft[]} lines @param {Preview} preview */
  showFigures(lines, { document: own, targets }) {
    const amounts = new Map(own?.lines.map(({ number, amount }) => [number, money(amount, own.currency)]));
    const made = Map.groupBy(
      targets.flatMap((each) => each.lines),
      ({ number }) => number,
    );
    for (const line of lines) {
      this.#amounts.get(line)?.replaceChildren(amounts.get(line.number) ?? "");
      const rates = new Set(made.get(line.number)?.map(({ taxPercent }) => taxPercent));
      const [rate] = rates.size === 1 ? rates : []; // money on a return may be shared among several
      this.formOf(line)
        .control("taxPercent")
        ?.setAttribute("placeholder", rate ? typedNumber(Number(rate)) : "");
    }
  }
}
