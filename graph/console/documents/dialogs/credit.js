/** Crediting several invoices in whole, or one according to what happened. */

/** @import { Option } from "../../api/types.js" */
/** @import { Start } from "./credit-cases.js" */
/** @import { Previewed } from "./credit-ways.js" */
/** @import { Subject } from "./subject.js" */
import { ask, everyNode, isRefusedAs, Unanswered } from "../../api/http.js";
import { hasEarlierArrived } from "../../convert/submit-once.js";
import { CREDIT_ROUTES, MADE_NUMBERS } from "../../operations/document-actions.js";
import { address } from "../../shell/router.js";
import { formDialog } from "../../ui/dialogs/dialog.js";
import { draw, h } from "../../ui/dom.js";
import { errorNotice } from "../../ui/feedback.js";
import { debounced } from "../../ui/timing.js";
import { conversionOf, CREDIT_NOTE, INVOICE } from "../kinds.js";
import { goOnToOrder, hasCompleted } from "./correct.js";
import { creditCases, optionRows } from "./credit-cases.js";
import { bySelection } from "./credit-ways.js";
import { idsOf, nameOf, onlyOne } from "./subject.js";

/** They go by number, which passes over what is void or credited already. @param {Subject} subject */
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

/** @param {Subject} subject @param {string} conversion @param {Option[]} offered */
async function several(subject, conversion, offered) {
  const [whole, options] = [await wholeOf(subject), {}];
  const advice =
    "Invoicing the order again also puts the goods back. Each credit note offers that later too.";
  return {
    element: [optionRows(offered, options), h("small", "", advice)],
    preview: () => bySelection({ conversion, ...whole, options: { ...options } }),
    isCorrection: () => false,
    catchUp: async () => {},
  };
}

/**
 * Goes on to the batch that makes the credit notes, or to the order that is to be corrected. Resolves to whether
 * the invoices may have changed.
 * @param {Subject} subject @param {string | null} [key] the conversion that the documents' action names
 * @param {Start} [start]
 */
export async function creditDialog(subject, key, start = {}) {
  const { conversions, tenant } = await ask(CREDIT_ROUTES);
  const conversion =
    conversions.find((each) => each.key === key) ?? conversionOf(conversions, INVOICE, CREDIT_NOTE);
  if (!conversion) throw new Error("Crediting invoices is switched off, or your key does not cover it.");
  const invoice = onlyOne(subject);
  const offered = conversion.options.filter(({ key }) => key !== "send" || tenant.canSendMail);
  const asked = await (invoice
    ? creditCases(invoice.id, conversion.key, offered, start)
    : several(subject, conversion.key, offered));
  const outcome = h("div", { class: "outlook", "aria-live": "polite" });
  /** What the dialog shows. @type {Promise<Previewed> | string | null} */
  let shown = null;
  let batchIds = /** @type {string[]} */ ([]);

  function previewed() {
    if (shown) return shown;
    const unreadable = /** @type {HTMLInputElement | null} */ (form.querySelector(":invalid"));
    const own = (shown = unreadable?.validationMessage ?? asked.preview());
    if (typeof own === "string") draw(outcome, h("p", "muted", own));
    else
      own.then(
        (found) => own === shown && draw(outcome, found.shown),
        (error) => own === shown && draw(outcome, errorNotice(error)),
      );
    return own;
  }

  async function run() {
    if (await hasEarlierArrived()) return;
    /** @type {Previewed | string | undefined} */
    let found;
    try {
      found = await previewed();
      if (typeof found === "string") throw new Error(found);
      batchIds = idsOf((await found.submit())?.batches ?? []);
    } catch (error) {
      if (error instanceof Unanswered && found) throw error;
      const isStale = isRefusedAs(error, "SELECTION_CHANGED");
      if (isStale) await asked.catchUp();
      shown = null;
      draw(outcome);
      if (isStale || typeof found === "object") previewSoon(); // what it showed may be out of date
      throw error;
    }
  }

  const previewSoon = debounced(previewed);
  const oninput = () => {
    shown = null;
    previewSoon();
  };
  const form = h("div", { class: "stack", oninput }, asked.element);
  previewed();
  if (!(await formDialog(`Credit ${nameOf(subject)}`, [form, outcome], "Credit", run, "wide"))) return false;
  const [batchId] = batchIds;
  if (!batchId) return true;
  if (invoice && asked.isCorrection() && (await hasCompleted(batchId)) && (await goOnToOrder(invoice.id)))
    return true;
  location.assign(
    batchIds.length === 1 ? address("batches", batchId, { tab: "documents" }) : address("runs"),
  );
  return true;
}
