/** From a credit that rebills to the order, whose page has the remaining steps. */

/** @import { Listed } from "../../api/types.js" */
/** @import { Write } from "../actions.js" */
import { ask } from "../../api/http.js";
import { BATCH_WHEN_FINISHED, REBILL_CREDIT_NOTES, SOURCES } from "../../operations/crediting.js";
import { address } from "../../shell/router.js";
import { confirmed, dialog, waitDialog } from "../../ui/dialogs/dialog.js";
import { h } from "../../ui/dom.js";
import { bullets, loading } from "../../ui/feedback.js";
import { documentLink } from "../fields.js";
import { nameOf, onlyOne } from "./subject.js";

/** False also if the user stops waiting, or the server does not say. @param {string} id the batch's */
export async function hasCompleted(id) {
  const body = [loading("The credit note is being made…"), h("small", "", "Cancel only stops waiting.")];
  const status = await waitDialog("Step 1: credit the invoice", body, async (signal) => {
    for (;;) {
      const now = (await ask(BATCH_WHEN_FINISHED, { id }, signal)).batch?.whenFinished;
      if (now?.isFinished !== false) return now?.status;
    }
  }).catch(() => null);
  return status === "COMPLETED";
}

/** Resolves to whether it has led to one. @param {string} invoiceId */
export async function goOnToOrder(invoiceId) {
  const orders = (await ask(SOURCES, { id: invoiceId })).document?.sources ?? [];
  if (orders.length === 1) location.assign(address("documents", orders[0].id));
  else if (orders.length) {
    const list = bullets(orders.map(documentLink));
    list.addEventListener(
      "click",
      ({ target }) => target instanceof HTMLAnchorElement && list.closest("dialog")?.close(),
    );
    const text = h("p", "", "The invoice was made from several orders. Open the one that is to change.");
    await dialog("Step 2: edit the order", [text, list], [{ label: "Close" }]);
  }
  return orders.length > 0;
}

/** @param {Listed[]} documents credit notes @param {Write} write */
export async function rebillDialog(documents, write) {
  const isDone = await confirmed(
    `Invoice again what ${nameOf({ documents })} credited?`,
    "It is open on its order or delivery note again, also for a schedule. Only goods that the invoice took are back in stock. The credit note stays as it is.",
    "Yes, reopen the order",
    () => write(REBILL_CREDIT_NOTES),
  );
  const note = isDone && onlyOne({ documents });
  const invoice = note && (await ask(SOURCES, { id: note.id })).document?.sources.at(0);
  if (invoice) await goOnToOrder(invoice.id);
  return isDone;
}
