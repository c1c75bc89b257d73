/** The editor's form: it asks for the totals after each change, shows each fault at its field, and saves. */

/** @import { Place, Route, UserError } from "../../api/types.js" */
/** @import { Visit } from "../../shell/router.js" */
/** @import { Draft } from "../../ui/forms/inputs.js" */
import { changeOnce } from "../../api/change-once.js";
import { ask, Refused } from "../../api/http.js";
import { ENTER_DOCUMENT, PREVIEW_DOCUMENT } from "../../operations/entering.js";
import { guardLeaving } from "../../shell/leaving.js";
import { address } from "../../shell/router.js";
import { button } from "../../ui/controls.js";
import { dialog } from "../../ui/dialogs/dialog.js";
import { draw, h, patch } from "../../ui/dom.js";
import { errorNotice, messageList, messageOf, notice, toast } from "../../ui/feedback.js";
import { capitalised, nounOf, words } from "../../ui/format.js";
import { markProblem } from "../../ui/forms/problems.js";
import { RecordForm } from "../../ui/forms/record-form.js";
import { link } from "../../ui/page.js";
import { supersedingSignals } from "../../ui/timing.js";
import { filledRows, merged, toInput } from "./draft.js";
import { details, summary } from "./figures.js";
import { FormerBuyer, typedForFormerBuyer } from "./former-buyer.js";
import { buyerParts, generalPart, part, statedPart, termsPart } from "./header.js";
import { PriceBasis } from "./price-basis.js";
import { Rows } from "./rows.js";

const PAUSE_MS = 300;
const UNFINISHED = "The totals appear once it has a line.";
const TYPED_MEANWHILE = { message: "What you typed while it was being saved is not in it." };

/** @typedef {{ input: Draft, byRates: Draft | null }} Stored */
/**
 * @typedef {object} Setting
 * @property {Visit} visit
 * @property {Place[]} companies
 * @property {Route | undefined} route what is to convert it
 * @property {string} back where Cancel leads
 * @property {(company: Place) => Draft} [placeOf] for a new one: the fields that follow from its company
 * @property {() => Promise<Stored | null>} [load] for a saved one: how it is now
 */

export class Editor {
  #setting;
  #stored;
  #form;
  #rows = new Rows();
  #fields = h("div", "stack");
  #details = h("div", "stack");
  #summary = h("p", { class: "totals", role: "status", tabindex: -1 });
  #problem = h("div");
  #formerBuyer = new FormerBuyer(() => this.#preview());
  #priceBasis;
  #nextSignal;
  #unmark = () => {};
  #typingPause = 0;
  /** What is sent if nothing is typed. Null once it is saved. @type {string | null} */
  #untouched;

  /** @param {Setting} setting @param {Draft} draft @param {Stored} [stored] */
  constructor(setting, draft, stored) {
    const { signal } = setting.visit;
    this.#setting = setting;
    this.#stored = stored;
    this.#priceBasis = new PriceBasis(!stored);
    this.#form = new RecordForm(draft, draft);
    this.#nextSignal = supersedingSignals(signal);
    this.#untouched = this.#written(draft);
    const save = button(`Save ${nounOf(draft.kind)}`, () => this.#save(), "primary");
    const oninput = (/** @type {Event} */ { target }) => {
      if (target === this.#form.control("company")) this.#followCompany();
      this.#outdate();
      this.#typingPause = setTimeout(() => this.#preview(), PAUSE_MS);
    };
    const onkeydown = (/** @type {KeyboardEvent} */ { key, ctrlKey, metaKey }) =>
      key === "Enter" && (ctrlKey || metaKey) && save.click();
    const bar = h(
      "div",
      "closing",
      this.#summary,
      h("div", "actions", link(setting.back, "Cancel", "button"), save),
    );
    this.element = h(
      "form",
      { class: "editor stack", oninput, onkeydown },
      this.#fields,
      part("Totals", this.#details),
      h("div", "form-bar stack", this.#problem, bar),
    );
    guardLeaving(() => ![null, this.#written(this.#form.draft)].includes(this.#untouched), signal);
    this.#show(draft);
  }

  get #expected() {
    return this.#stored?.input ?? null;
  }

  /** @param {Draft} draft */
  #written(draft) {
    return JSON.stringify(toInput(draft, this.#expected), (_, value) => value ?? undefined);
  }

  /** @param {Draft} draft */
  #show(draft) {
    const { companies, visit } = this.#setting;
    const [form, rows] = [(this.#form = new RecordForm(draft, draft)), (this.#rows = new Rows())];
    draw(
      this.#fields,
      generalPart(form, companies, !this.#stored),
      buyerParts(form, visit.signal, this.#formerBuyer.element),
      rows.lines(form, this.#expected, this.#priceBasis.tick(form)),
      rows.adjustments(draft.adjustments),
      termsPart(form),
      statedPart(form, rows.formOf, this.#workOutButton()),
    );
    this.#outdate();
    this.#preview();
  }

  #followCompany() {
    const { companies, placeOf } = this.#setting;
    const { draft } = this.#form;
    const company = companies.find(({ code }) => code === draft.company);
    if (company) this.#show({ ...draft, ...placeOf?.(company) });
  }

  #workOutButton() {
    if (!this.#stored?.byRates) return null;
    const { input, byRates } = this.#stored;
    const { statedTotal, taxes } = byRates;
    return button("Work out tax and total from the lines", () => {
      this.#show({ ...merged(input, this.#form.draft, byRates), statedTotal, taxes: structuredClone(taxes) });
      this.#summary.focus(); // the button goes, and the form's keys must go on working
    });
  }

  async #catchUp() {
    const [before, now] = [this.#expected, await this.#setting.load?.()];
    if (!before || !now) throw new Error("It has been deleted.");
    const lapsed = await typedForFormerBuyer(before, toInput(this.#form.draft, before), now.input);
    const mine = { ...this.#form.draft, ...Object.fromEntries(lapsed.map((key) => [key, before[key]])) };
    this.#stored = now;
    this.#untouched = this.#written(now.input);
    this.#show(merged(before, mine, now.input));
    const left = lapsed.length
      ? ` It names another buyer, so it leaves out your ${lapsed.map(words).join(", ")}.`
      : "";
    toast(`The other changes are in the form, with yours over them.${left} Check it, then save.`);
  }

  /** No figure may look as if it were of what is typed now. */
  #outdate() {
    this.#dropPreview();
    this.element.classList.add("outdated");
  }

  #dropPreview() {
    clearTimeout(this.#typingPause);
    this.#nextSignal();
  }

  #clearProblem() {
    this.#unmark();
    this.#unmark = () => {};
    draw(this.#problem);
  }

  /** @returns {[variables: object, rows: Record<string, Draft[]>]} the rows are those that a fault's path counts */
  #request() {
    const { draft } = this.#form;
    return [
      { input: toInput(draft, this.#expected), expected: this.#expected },
      filledRows(draft, this.#expected),
    ];
  }

  async #preview() {
    const { route } = this.#setting;
    const { draft } = this.#form;
    const signal = this.#nextSignal();
    try {
      await this.#priceBasis.follow(this.#form, signal);
      await this.#formerBuyer.follow(this.#form, this.#expected, signal);
    } catch (error) {
      if (!signal.aborted) this.#wait(`There are no totals. ${messageOf(error)}`);
      return;
    }
    if (signal.aborted) return;
    const [variables, rows] = this.#request();
    const unreadable = /** @type {HTMLInputElement | null} */ (this.#fields.querySelector(":invalid"));
    if (unreadable || !rows.lines.length) {
      this.#clearProblem();
      if (unreadable?.value) this.#unmark = markProblem(unreadable, unreadable.validationMessage);
      return this.#wait(unreadable ? wanted(unreadable) : UNFINISHED);
    }
    try {
      const { previewDocument: preview } = await ask(
        PREVIEW_DOCUMENT,
        { ...variables, conversion: route?.key },
        signal,
      );
      if (signal.aborted) return;
      this.#clearProblem();
      if (preview.errors.length) return this.#refuse(preview.errors[0], rows, { isSaving: false });
      this.element.classList.remove("outdated");
      this.#form.control("number")?.setAttribute("placeholder", draft.number ? "" : (preview.number ?? ""));
      this.#rows.showFigures(draft.lines, preview);
      patch(this.#summary, summary(preview, draft.kind, route));
      patch(this.#details, details(preview, draft.kind, route));
    } catch (error) {
      if (!signal.aborted) this.#wait(`There are no totals. ${messageOf(error)}`);
    }
  }

  /** @param {string} why */
  #wait(why) {
    patch(this.#summary, why);
    if (!this.#details.querySelector("h3")) patch(this.#details, h("p", "muted", why));
  }

  /** While typing, an empty box is not yet a fault. @param {UserError} error @param {Record<string, Draft[]>} rows @param {{ isSaving: boolean }} when */
  #refuse({ code, message, path, documentId }, rows, { isSaving }) {
    const [, list, index, key] = path ?? [];
    const row = rows[list]?.[Number(index)];
    const control = /** @type {HTMLInputElement | undefined} */ (
      row ? this.#rows.formOf(row).control(key) : this.#form.control(list)
    );
    const box = control?.closest(".more[hidden]") ? undefined : control;
    const text = capitalised(message);
    const remedy = [
      code === "VERSION_CHANGED" && documentId && button("Bring in those changes", () => this.#catchUp()),
      code === "TOTAL_MISMATCH" && this.#workOutButton(),
      code === "REQUEST_KEY_REUSED" &&
        !this.#stored &&
        link(address("documents", documentId ?? ""), "Open it", "button"),
    ].find(Boolean);
    this.#wait(box ? wanted(box) : "There are no totals.");
    if (box && (box.value || isSaving)) {
      this.#unmark = markProblem(box, text);
      box.closest("details")?.setAttribute("open", "");
      if (isSaving) box.focus();
    }
    if (!box || remedy)
      draw(this.#problem, notice("bad", [row?.number && `Line ${row.number}: `, text], remedy));
  }

  /** Saving may come sooner than the pause in typing. */
  async #hasSeenWhatIsDropped() {
    try {
      await this.#priceBasis.follow(this.#form, this.#setting.visit.signal);
      if (!(await this.#formerBuyer.follow(this.#form, this.#expected, this.#setting.visit.signal)))
        return true;
      this.#formerBuyer.element.scrollIntoView({ block: "center" });
      toast("It is not saved yet. Check the buyer, then save.");
      this.#preview();
    } catch (error) {
      draw(this.#problem, errorNotice(error));
    }
    return false;
  }

  async #save() {
    const { id, signal } = this.#setting.visit;
    const { draft } = this.#form;
    this.#fields.querySelector(":invalid")?.closest("details")?.setAttribute("open", "");
    if (!this.element.reportValidity()) return;
    // After the save, a preview would find the document changed, or its number taken.
    this.#dropPreview();
    if (!(await this.#hasSeenWhatIsDropped())) return;
    const [[variables, rows], sent] = [this.#request(), this.#written(draft)];
    let answer;
    try {
      answer = await changeOnce(ENTER_DOCUMENT, `document.${id || draft.kind}`)(variables);
    } catch (error) {
      this.#clearProblem();
      if (error instanceof Refused) this.#refuse(error.errors[0], rows, { isSaving: true });
      else draw(this.#problem, errorNotice(error));
      return;
    }
    this.#untouched = null;
    const saved = answer.documents.at(0);
    const done = `${saved?.number ?? "It"} is saved`;
    const notes = [
      ...answer.ignored,
      ...answer.notes,
      ...(sent === this.#written(this.#form.draft) ? [] : [TYPED_MEANWHILE]),
    ];
    if (notes.length) await dialog(done, messageList(notes, notes.length), [{ label: "Close" }]);
    else toast(`${done}.`);
    if (!signal.aborted) location.replace(saved ? address("documents", saved.id) : this.#setting.back);
  }
}

/** Such as: Fill in “Price” of line 2 to see the totals. @param {HTMLInputElement} box */
function wanted(box) {
  const row = box.closest(".entry")?.ariaLabel?.toLowerCase();
  const name = [`“${box.labels?.[0].textContent}”`, row].filter(Boolean).join(" of ");
  return `${box.value ? "Correct" : "Fill in"} ${name} to see the totals.`;
}
