/** The editor's fields above and below the lines. */

/** @import { Place } from "../../api/types.js" */
/** @import { Child } from "../../ui/dom.js" */
/** @import { Draft } from "../../ui/forms/inputs.js" */
/** @import { RecordForm } from "../../ui/forms/record-form.js" */
import { ask } from "../../api/http.js";
import { ACCOUNTS } from "../../operations/companies.js";
import { countries, TAX_CATEGORIES } from "../../setup/choices.js";
import { postalFields } from "../../setup/party-fields.js";
import { draw, h, uniqueId } from "../../ui/dom.js";
import { verbatim } from "../../ui/forms/inputs.js";
import { debounced, supersedingSignals } from "../../ui/timing.js";
import { SALES_RETURN } from "../kinds.js";

const DAYS = { type: "date", min: "1900-01-01", max: "2999-12-31" };
const SUGGESTIONS = 20;

/** @param {string} title @param {Child[]} content */
export const part = (title, ...content) =>
  h("section", { class: "card padded stack", "aria-label": title }, h("h2", "", title), content);

/** @param {Child[]} content */
const fields = (...content) => h("div", "fields", content);

/** Open if any of its boxes is filled. @param {string} title @param {Child[]} content */
function folded(title, ...content) {
  const body = h("div", "padded stack", content);
  const boxes = /** @type {NodeListOf<HTMLInputElement>} */ (
    body.querySelectorAll("input, select, textarea")
  );
  const open = [...boxes].some((box) => (box.type === "checkbox" ? box.checked : box.value));
  return h("details", { class: "card", open, "aria-label": title }, h("summary", "", title), body);
}

/** @param {RecordForm} form @param {Place[]} companies @param {boolean} isNew */
export function generalPart(form, companies, isNew) {
  const { kind, company, branch } = form.draft;
  const branches = companies.find(({ code }) => code === company)?.branches ?? [branch];
  return part(
    "General",
    fields(
      isNew &&
        companies.length > 1 &&
        form.choice("company", "Company", verbatim(companies.map(({ code }) => code))),
      branches.length > 1 && form.choice("branch", "Branch", verbatim(branches)),
      isNew && form.text("number", "Number", "Left empty, it takes the next free one."),
      form.text("date", "Date", "", { ...DAYS, required: true }),
      form.text("currency", "Currency", "", { required: true, maxlength: 3, autocapitalize: "characters" }),
      kind === SALES_RETURN &&
        form.text("originalNumber", "Invoice or order", "The number of the one that it belongs to."),
    ),
    kind === SALES_RETURN && form.tick("prepaid", "Already paid out"),
  );
}

/** @param {RecordForm} form @param {AbortSignal} signal */
function accountField({ draft }, signal) {
  const list = h("datalist", { id: uniqueId() });
  const nextSignal = supersedingSignals(signal);
  const suggest = debounced(() =>
    ask(ACCOUNTS, { company: draft.company, search: draft.account, first: SUGGESTIONS }, nextSignal()).then(
      ({ accounts }) =>
        draw(
          list,
          accounts.nodes.map(({ code, name }) => h("option", { value: code }, name)),
        ),
      () => {}, // a code can be typed without them
    ),
  );
  return { list, attributes: { list: list.id, onfocus: suggest, oninput: suggest } };
}

/** @param {RecordForm} form @param {AbortSignal} signal @param {Child} dropped what is said of a former buyer's details */
export function buyerParts(form, signal, dropped) {
  const { list, attributes } = accountField(form, signal);
  const isReturn = form.draft.kind === SALES_RETURN;
  const buyer = fields(
    form.text("account", "Account", "A saved account fills in a buyer who is left empty.", attributes),
    form.text("accountName", "Name"),
    form.text("accountEmail", "E-mail address"),
    form.text("accountTaxId", "VAT id or tax number"),
  );
  return [
    part(
      "Buyer",
      isReturn && h("p", "muted", "A return that names its invoice or order takes the buyer from there."),
      buyer,
      list,
      dropped,
    ),
    folded("Billing address", fields(postalFields(form, "account"))),
    folded("Ship-to address", fields(form.text("shipToName", "Name"), postalFields(form, "shipTo"))),
  ];
}

/** @param {RecordForm} form */
export function termsPart(form) {
  const isSale = form.draft.kind !== SALES_RETURN;
  return folded(
    isSale ? "Payment, tax and references" : "Tax and references",
    fields(
      isSale && [
        form.text("paymentDays", "Days to pay", "Left empty: the account's or the company's.", {
          type: "number",
          min: 0,
        }),
        form.decimal("paidAmount", "Paid so far", "", { min: 0 }),
        form.text("deliveryDate", "Delivered on", "", DAYS),
      ],
      form.choice("taxCategory", "Tax category", [["", "The account's, or by each line"], ...TAX_CATEGORIES]),
      form.choice("taxCountry", "Tax country", [["", "By where it goes"], ...countries()]),
      form.decimal("exchangeRate", "Exchange rate", "Left empty: the company's rate of the month."),
      form.text("buyerReference", "Buyer's reference"),
      form.text("customerOrderNumber", "Customer's order"),
      form.lines("note", "Note for the customer"),
    ),
    isSale && form.tick("prepaid", "Paid in full"),
  );
}

/** @param {RecordForm} form @param {(row: Draft) => RecordForm} formOf @param {Child} workOut the button, if that can be done */
export function statedPart(form, formOf, workOut) {
  /** @type {Draft[]} */
  const taxes = form.draft.taxes;
  if (!form.draft.statedTotal && !taxes.length) return null;
  return part(
    "Stated tax and total",
    h("p", "muted", "These came with it, and its lines must come to them."),
    fields(
      taxes.map((tax) => [
        tax.percent && formOf(tax).decimal("percent", `${tax.name}: percent`, "", { min: 0, max: 100 }),
        formOf(tax).decimal("amount", `${tax.name}: amount`, "", { min: 0 }),
      ]),
      form.decimal("statedTotal", "Stated total"),
    ),
    workOut && h("div", "actions", workOut),
  );
}
