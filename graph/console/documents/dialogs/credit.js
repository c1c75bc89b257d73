/** Crediting invoices in whole, or one of them in part. */

/** @import { Subject } from "./subject.js" */
import { ask, change } from "../../api/http.js";
import { everyNode } from "../../api/pages.js";
import { randomKey } from "../../api/random-key.js";
import {
  CREDIT_PREVIEW,
  CREDIT_ROUTES,
  MADE_NUMBERS,
  SUBMIT_CREDIT,
} from "../../operations/document-actions.js";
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

const NOTHING_LEFT = "There is nothing to credit.";

/** By number where it can be, since that passes over what is void or credited already. @param {Subject} subject */
async function wholeOf({ batch, documents }) {
  const invoices = batch
    ? await everyNode(
        async (after) => (await ask(MADE_NUMBERS, { id: batch.id, after })).batch?.resultDocuments,
      )
    : documents;
  const company = invoices[0]?.company;
  if (documents?.some((each) => each.company !== company)) return { documentIds: idsOf(documents) };
  return { allMatching: { company, numbers: invoices.map(({ number }) => number) } };
}

/** @param {object} selection */
async function preview(selection) {
  const found = (await ask(CREDIT_PREVIEW, { selection })).previewConversion;
  const faults = [...found.unavailableLines, ...found.rejectedRecords];
  if (!found.records) throw new Error(faults[0]?.message ?? NOTHING_LEFT);
  const totals = found.total.map(({ amount, currency }) => money(amount, currency)).join(" and ");
  const summary = `${counted(found.records, "credit note")} for ${totals} with tax, dated ${day(found.documentDate)}.`;
  return {
    input: { selection: { ...selection, previewToken: found.token }, submissionKey: randomKey() },
    shown: notice(faults.length ? "warn" : "busy", [
      h("b", "", summary),
      faults.length > 0 && messageList(faults),
    ]),
  };
}

/** Goes on to the batch that makes the credit notes. Resolves to whether it was submitted. @param {Subject} subject */
export async function creditDialog(subject) {
  const { conversions, tenant } = await ask(CREDIT_ROUTES);
  const conversion = conversionOf(conversions, INVOICE, CREDIT_NOTE);
  if (!conversion) throw new Error("Crediting invoices is switched off, or your key does not cover it.");
  const invoice = onlyOne(subject);
  const whole = await wholeOf(subject);
  const picker = invoice && (await linePicker(conversion.key, invoice.id));
  const options = {};
  const outcome = h("div", { class: "outlook", "aria-live": "polite" });
  /** What the dialog shows. Sending it twice replays the first receipt. @type {ReturnType<typeof preview> | null} */
  let shown = null;
  let batchIds = /** @type {string[]} */ ([]);

  function previewed() {
    if (shown) return shown;
    const lines = picker?.picks();
    const selection = {
      conversion: conversion?.key,
      ...(lines ? { lines } : whole),
      options: { ...options },
    };
    const own = (shown =
      lines?.length === 0 ? Promise.reject(new Error("Enter a quantity to credit.")) : preview(selection));
    own.then(
      (found) => own === shown && draw(outcome, found.shown),
      (error) => own === shown && draw(outcome, errorNotice(error)),
    );
    return own;
  }

  async function run() {
    const { input } = await previewed().catch((error) => {
      shown = null;
      draw(outcome);
      throw error;
    });
    const { batches, rejectedRecords } = (await change(SUBMIT_CREDIT, { input })).receipt;
    if (rejectedRecords.length) toast(rejectedRecords[0].message, "bad");
    batchIds = idsOf(batches);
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
  location.assign(batchIds.length === 1 ? address("batches", batchIds[0], made) : address("runs"));
  return true;
}
