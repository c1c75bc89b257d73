/** Crediting invoices in whole, or one of them in part. */

/** @import { Expecting } from "../../convert/moved-lines.js" */
/** @import { Subject } from "./subject.js" */
import { ask, everyNode, Refused } from "../../api/http.js";
import { agreedTo } from "../../convert/moved-lines.js";
import { hasEarlierArrived, submissionKey, submitOnce } from "../../convert/submit-once.js";
import { PREVIEW } from "../../operations/converting.js";
import { CREDIT_ROUTES, MADE_NUMBERS } from "../../operations/document-actions.js";
import { address } from "../../shell/router.js";
import { formDialog } from "../../ui/dialogs/dialog.js";
import { draw, h } from "../../ui/dom.js";
import { errorNotice, messageList, notice, toast } from "../../ui/feedback.js";
import { counted, day, money } from "../../ui/format.js";
import { optionFields } from "../../ui/forms/options.js";
import { debounced } from "../../ui/timing.js";
import { conversionOf, CREDIT_NOTE, INVOICE } from "../kinds.js";
import { linePicker } from "./credit-lines.js";
import { idsOf, nameOf, onlyOne } from "./subject.js";

const NOTHING_LEFT = "Each invoice is void, credited in full or in another batch.";

/** Several go by number, which passes over what is void or credited already. @param {Subject} subject */
async function wholeOf({ batch, documents }) {
  const invoices = batch
    ? await everyNode(
        async (after) => (await ask(MADE_NUMBERS, { id: batch.id, after })).batch?.resultDocuments,
      )
    : documents;
  const company = invoices[0]?.company;
  if (documents?.length === 1 || documents?.some((each) => each.company !== company))
    return { documentIds: idsOf(documents) };
  return { allMatching: { company, numbers: invoices.map(({ number }) => number) } };
}

/** @param {Expecting & Record<string, unknown>} selection */
async function preview(selection) {
  const found = (await ask(PREVIEW, { selection })).previewConversion;
  const faults = [...found.unavailableLines, ...found.rejectedRecords];
  if (!found.records) throw new Error(`Nothing can be credited. ${faults[0]?.message ?? NOTHING_LEFT}`);
  const totals = found.total.map(({ amount, currency }) => money(amount, currency)).join(" and ");
  const summary = `${counted(found.records, "credit note")} for ${totals} with tax, dated ${day(found.documentDate)}.`;
  const remarks = [
    ...faults,
    ...found.movedLines,
    ...found.notes.filter(({ code }) => code === "DATED_BEFORE_LAST"),
  ];
  return {
    selection: { ...selection, previewToken: found.token },
    movedLines: found.movedLines,
    shown: notice(remarks.length ? "warn" : "busy", [
      h("b", "", summary),
      remarks.length > 0 && messageList(remarks),
    ]),
  };
}

/**
 * Goes on to the batch that makes the credit notes. Resolves to whether the invoices may have changed.
 * @param {Subject} subject @param {string | null} [key] the conversion that the documents' action names
 */
export async function creditDialog(subject, key) {
  const { conversions, tenant } = await ask(CREDIT_ROUTES);
  const conversion =
    conversions.find((each) => each.key === key) ?? conversionOf(conversions, INVOICE, CREDIT_NOTE);
  if (!conversion) throw new Error("Crediting invoices is switched off, or your key does not cover it.");
  const invoice = onlyOne(subject);
  const whole = await wholeOf(subject);
  const picker = invoice && (await linePicker(conversion.key, invoice.id));
  const options = {};
  const outcome = h("div", { class: "outlook", "aria-live": "polite" });
  /** What the dialog shows. @type {ReturnType<typeof preview> | null} */
  let shown = null;
  let batchIds = /** @type {string[]} */ ([]);

  function previewed() {
    if (shown) return shown;
    const picks = picker?.picks();
    const selection = {
      conversion: conversion?.key,
      ...(picks ?? whole),
      options: { ...options },
    };
    const own = (shown =
      picks?.lines.length === 0
        ? Promise.reject(new Error("Enter a quantity to credit."))
        : preview(selection));
    own.then(
      (found) => own === shown && draw(outcome, found.shown),
      (error) => own === shown && draw(outcome, errorNotice(error)),
    );
    return own;
  }

  async function run() {
    if (await hasEarlierArrived()) return;
    const found = await previewed().catch((error) => {
      shown = null;
      draw(outcome);
      throw error;
    });
    const selection = await agreedTo(found.selection, found.movedLines);
    const input = { selection, submissionKey: submissionKey() };
    const receipt =
      selection &&
      (await submitOnce(input).catch((error) => {
        if (!(error instanceof Refused)) throw error;
        oninput(); // what it shows may be out of date
        const [{ code }] = error.errors;
        if (code !== "SELECTION_CHANGED") throw error;
        throw new Refused([{ code, message: "Nothing was credited." }, ...error.errors]);
      }));
    if (receipt?.rejectedRecords.length) toast(receipt.rejectedRecords[0].message, "bad");
    batchIds = idsOf(receipt?.batches ?? []);
  }

  const previewSoon = debounced(previewed);
  const oninput = () => {
    shown = null;
    previewSoon();
  };
  const offered = conversion.options.filter(({ key }) => key !== "send" || tenant.canSendMail);
  const { ticks = [], boxes = [] } = Object.groupBy(offered, ({ type }) =>
    type === "BOOLEAN" ? "ticks" : "boxes",
  );
  const form = h(
    "div",
    { class: "stack", oninput },
    picker?.element,
    h("div", "fields", optionFields(boxes, options)),
    h("div", "actions", optionFields(ticks, options)),
    h("small", "", "Invoicing the order again also puts the goods back. Without it, the order stays billed."),
  );
  previewed();
  if (!(await formDialog(`Credit ${nameOf(subject)}`, [form, outcome], "Credit", run, "wide"))) return false;
  const made = { tab: "documents" };
  if (batchIds.length)
    location.assign(batchIds.length === 1 ? address("batches", batchIds[0], made) : address("runs"));
  return true;
}
