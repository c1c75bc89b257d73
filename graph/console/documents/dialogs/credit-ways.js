/** The two calls that credit, each with its preview: a submission of invoices or lines, and the one step. */

/** @import { Expecting } from "../../convert/moved-lines.js" */
/** @import { Child } from "../../ui/dom.js" */
import { ask, change, isRefusedAs, Refused } from "../../api/http.js";
import { agreedTo } from "../../convert/moved-lines.js";
import { sendOnce, submissionKey, submitOnce } from "../../convert/submit-once.js";
import { PREVIEW } from "../../operations/converting.js";
import { CREDIT_INVOICE, PREVIEW_CREDIT } from "../../operations/crediting.js";
import { h } from "../../ui/dom.js";
import { messageList, notice, toast } from "../../ui/feedback.js";
import { counted, day, money } from "../../ui/format.js";
import { rateName } from "../taxes.js";

const NOTHING_LEFT = "Each invoice is void, credited in full or in another batch.";

/**
 * What a dialog shows, and the call that does just that. It resolves to nothing if the user goes back.
 * @typedef {{ shown: Child, submit: () => Promise<{ batches: { id: string }[] } | null> }} Previewed
 */

/** @param {number} count @param {string} totals @param {string | null} date @param {{ message: string }[]} remarks */
const summary = (count, totals, date, remarks) =>
  notice(remarks.length ? "warn" : "busy", [
    h("b", "", `${counted(count, "credit note")} for ${totals} with tax, dated ${day(date)}.`),
    remarks.length > 0 && messageList(remarks),
  ]);

/** @param {{ code: string }} note */
const isWarning = ({ code }) => ["DATED_BEFORE_LAST", "ALREADY_REFUNDED"].includes(code);

/** @param {Expecting & Record<string, unknown>} selection @returns {Promise<Previewed>} */
export async function bySelection(selection) {
  const found = (await ask(PREVIEW, { selection })).previewConversion;
  const faults = [...found.unavailableLines, ...found.rejectedRecords];
  if (!found.records) throw new Error(`Nothing can be credited. ${faults[0]?.message ?? NOTHING_LEFT}`);
  const totals = found.total.map(({ amount, currency }) => money(amount, currency)).join(" and ");
  const remarks = [...faults, ...found.movedLines, ...found.notes.filter(isWarning)];
  const previewed = { ...selection, previewToken: found.token };

  async function submit() {
    const input = { selection: await agreedTo(previewed, found.movedLines), submissionKey: submissionKey() };
    const receipt =
      input.selection &&
      (await submitOnce(input).catch((error) => {
        if (!isRefusedAs(error, "SELECTION_CHANGED")) throw error;
        throw new Refused([{ code: "SELECTION_CHANGED", message: "Nothing was credited." }, ...error.errors]);
      }));
    if (receipt?.rejectedRecords.length) toast(receipt.rejectedRecords[0].message, "bad");
    return receipt;
  }
  return { shown: summary(found.records, totals, found.documentDate, remarks), submit };
}

/** @param {object} input a CreditInvoiceInput @returns {Promise<Previewed>} */
export async function inOneStep(input) {
  const {
    errors,
    notes,
    creditNote: note,
    documentDate,
  } = (await ask(PREVIEW_CREDIT, { input })).previewCredit;
  if (!note) throw new Refused(errors);
  const rounding =
    Number(note.roundingAmount) !== 0
      ? ` and a rounding of ${money(note.roundingAmount, note.currency)}`
      : "";
  const rates = note.taxByRate.map(
    (tax) =>
      `${rateName(tax)}: ${money(tax.netAmount, note.currency)} + ${money(tax.taxAmount, note.currency)} tax`,
  );

  function submit() {
    const key = submissionKey();
    return sendOnce(key, () => change(CREDIT_INVOICE, { input, submissionKey: key }));
  }
  return {
    shown: [
      summary(1, money(note.totalAmount, note.currency) + rounding, documentDate, notes.filter(isWarning)),
      h("small", "", rates.join(" · ")),
    ],
    submit,
  };
}
