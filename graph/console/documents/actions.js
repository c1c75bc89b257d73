/** The buttons for one document or several. Each is offered where it can succeed, for those that it fits. */

/** @import { Viewer } from "../api/types.js" */
/** @import { Place } from "../operations/companies.js" */
/** @import { Listed } from "../operations/documents.js" */
/** @import { Route } from "./kinds.js" */
import { change } from "../api/http.js";
import { CANCEL_DOCUMENTS, HOLD_DOCUMENTS, REOPEN_DOCUMENTS } from "../operations/document-actions.js";
import { hasRole } from "../shell/roles.js";
import { button } from "../ui/controls.js";
import { confirmed } from "../ui/dialogs/dialog.js";
import { toast } from "../ui/feedback.js";
import { number } from "../ui/format.js";
import { creditDialog } from "./dialogs/credit.js";
import { downloadDocument } from "./dialogs/download.js";
import { sendDialog } from "./dialogs/send.js";
import { idsOf, nameOf } from "./dialogs/subject.js";
import { voidDialog } from "./dialogs/void.js";
import { conversionOf, CREDIT_NOTE, INVOICE, isBooked, kindName } from "./kinds.js";
import { printDocuments, printerOf } from "./print.js";
import { isStarted } from "./state.js";

/** @typedef {{ viewer: Viewer, conversions: Route[], companies: Place[] }} Setting */

/** @param {Listed[]} documents @param {boolean} onHold */
async function hold(documents, onHold) {
  await change(HOLD_DOCUMENTS, { ids: idsOf(documents), onHold });
  toast(`${onHold ? "Put on hold" : "Released"}: ${nameOf({ documents })}.`);
  return true;
}

/** @param {Listed[]} documents */
const cancel = (documents) =>
  confirmed(
    `Cancel ${nameOf({ documents })}?`,
    "Nothing more is converted, and no import changes that. Invoices and other documents that are made already stay, until you void or credit them.",
    "Yes, cancel",
    () => change(CANCEL_DOCUMENTS, { ids: idsOf(documents) }),
  );

/** @param {Listed[]} documents */
const reopen = (documents) =>
  confirmed(
    `Reopen ${nameOf({ documents })}?`,
    "What is left can be converted again, also by a schedule. A draft stays a draft, and a hold stays in place.",
    "Yes, reopen",
    () => change(REOPEN_DOCUMENTS, { ids: idsOf(documents) }),
  );

/**
 * @param {Listed[]} chosen of one kind, each with the quantities of its first route
 * @param {Setting} setting @param {() => unknown} onChange
 */
export function documentActions(chosen, { viewer, conversions, companies }, onChange) {
  const [{ kind }] = chosen;
  const printer = printerOf(conversions, kind);
  const isOne = chosen.length === 1;

  /** @param {Listed} each */
  const isClosed = ({ company, date }) =>
    date <= (companies.find(({ code }) => code === company)?.closedThrough ?? "");
  /** @param {Listed} each */
  const isStanding = ({ batchNumber, status }) => batchNumber && status !== "VOID";
  /** @param {Listed} each */
  const isSeen = ({ sentAt, postings }) =>
    sentAt || postings.some((each) => each.externalId || each.inProgress);
  /** @param {Listed} each */
  const isSaved = (each) => !each.batchNumber && !(isBooked(kind) && isClosed(each));
  /** @param {Listed} each */
  const isCredited = ({ quantities }) => kind === INVOICE && Number(quantities?.convertedHere) > 0;

  /** @param {string} label @param {(each: Listed) => unknown} fits @param {(documents: Listed[]) => Promise<unknown>} work */
  function offer(label, fits, work) {
    const documents = hasRole(viewer, "OPERATOR") ? chosen.filter(fits) : [];
    const text = isOne ? label : `${label} ${number(documents.length)}`;
    const name = label === "Release" ? "Hold" : label; // so that the keyboard goes from the one to the other
    return documents.length > 0 && button(text, async () => (await work(documents)) && onChange(), { name });
  }

  return [
    offer(
      "Send",
      (each) => isBooked(kind) && isStanding(each),
      (documents) => sendDialog({ documents }),
    ),
    isOne && button("Download", () => downloadDocument(chosen[0], viewer)),
    printer && button("Print", () => printDocuments(printer, idsOf(chosen))),
    conversionOf(conversions, INVOICE, CREDIT_NOTE) &&
      offer(
        "Credit",
        ({ status, quantities }) =>
          kind === INVOICE && status === "CONFIRMED" && Number(quantities?.pending) > 0,
        (documents) => creditDialog({ documents }),
      ),
    offer(
      "Void",
      (each) => isStanding(each) && !isSeen(each) && !isStarted(each) && !isClosed(each),
      (documents) => voidDialog({ documents }),
    ),
    offer(
      "Hold",
      (each) => each.status === "CONFIRMED" && !isBooked(kind) && Number(each.quantities?.pending) > 0,
      (documents) => hold(documents, true),
    ),
    offer(
      "Release",
      (each) => each.status === "ON_HOLD" && !(isBooked(kind) && isClosed(each)),
      (documents) => hold(documents, false),
    ),
    offer(
      isOne ? `Cancel ${kindName(kind)}` : "Cancel",
      (each) =>
        isSaved(each) &&
        !isCredited(each) &&
        each.status !== "CANCELLED" &&
        Number(each.quantities?.pending) !== 0,
      cancel,
    ),
    offer("Reopen", (each) => isSaved(each) && each.status === "CANCELLED", reopen),
  ];
}
