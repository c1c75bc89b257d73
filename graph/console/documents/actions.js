/** The buttons for one document or several. The server says what may be done with each, and why not. */

/** @import { DocumentActionName } from "#api" */
/** @import { Listed, Route, Viewer } from "../api/types.js" */
import { change, isRefusedAs } from "../api/http.js";
import { seenWith } from "../api/seen.js";
import { DISMISS_DIFFERENCES } from "../operations/crediting.js";
import { CANCEL_DOCUMENTS, HOLD_DOCUMENTS, REOPEN_DOCUMENTS } from "../operations/document-actions.js";
import { address } from "../shell/router.js";
import { button } from "../ui/controls.js";
import { confirmed, dialog } from "../ui/dialogs/dialog.js";
import { messageList, toast } from "../ui/feedback.js";
import { number } from "../ui/format.js";
import { dropDialog, restoreDialog } from "./depot/dropping.js";
import { rebillDialog } from "./dialogs/correct.js";
import { creditDialog } from "./dialogs/credit.js";
import { downloadDocument } from "./dialogs/download.js";
import { sendDialog } from "./dialogs/send.js";
import { idsOf, nameOf } from "./dialogs/subject.js";
import { voidDialog } from "./dialogs/void.js";
import { kindName } from "./kinds.js";
import { printDocuments, printerOf } from "./print.js";

/** What a caller could never do gets no button. */
const NOT_THE_CALLERS = ["FORBIDDEN", "CONVERSION_NOT_AVAILABLE"];

/** @typedef {typeof CANCEL_DOCUMENTS | typeof HOLD_DOCUMENTS | typeof REOPEN_DOCUMENTS} Mutation */
/** @typedef {(mutation: Mutation, more?: object) => Promise<{ errors: unknown, notes?: { message: string }[] }>} Write */

/** Changes them only as they are shown now. @param {Listed[]} documents @param {() => unknown} refresh @returns {Write} */
function writing(documents, refresh) {
  const seen = seenWith(...documents);
  return (mutation, more) =>
    change(mutation, { ids: idsOf(documents), ...more }, seen).catch((error) => {
      if (isRefusedAs(error, "VERSION_CHANGED")) refresh();
      throw error;
    });
}

/** @param {Listed[]} documents @param {Write} write @param {boolean} onHold */
async function hold(documents, write, onHold) {
  await write(HOLD_DOCUMENTS, { onHold });
  toast(`${onHold ? "Put on hold" : "Released"}: ${nameOf({ documents })}.`);
  return true;
}

/** Shows an answer's notes once the question is closed. @param {string} title @param {(keep: (answer: Awaited<ReturnType<Write>>) => unknown) => Promise<unknown>} asking */
async function withNotes(title, asking) {
  /** @type {{ message: string }[]} */
  let notes = [];
  const isDone = await asking((answer) => ({ notes = [] } = answer));
  if (notes.length) await dialog(title, messageList(notes, notes.length), [{ label: "Close" }]);
  return isDone;
}

/** @param {Listed[]} documents @param {Write} write */
const cancel = (documents, write) =>
  withNotes(`Cancelled: ${nameOf({ documents })}`, (keep) =>
    confirmed(
      `Cancel ${nameOf({ documents })}?`,
      "Nothing more is converted, and no import changes that. Invoices and other documents that are made already stay, until you void or credit them.",
      "Yes, cancel",
      () => write(CANCEL_DOCUMENTS).then(keep),
    ),
  );

/** @param {Listed[]} documents @param {Write} write */
const reopen = (documents, write) =>
  withNotes(`Reopened: ${nameOf({ documents })}`, (keep) =>
    confirmed(
      `Reopen ${nameOf({ documents })}?`,
      "What is left can be converted again, also by a schedule. A draft stays a draft, and a hold stays in place.",
      "Yes, reopen",
      () => write(REOPEN_DOCUMENTS).then(keep),
    ),
  );

/** @param {Listed[]} documents @param {Write} write */
const dismiss = (documents, write) =>
  confirmed(
    `Dismiss the difference of ${nameOf({ documents })}?`,
    "The invoices stay as they are. It shows again if another edit changes it.",
    "Yes, dismiss",
    () => write(DISMISS_DIFFERENCES),
  );

/** @param {Listed} shown @param {DocumentActionName} name */
const actionOf = ({ actions }, name) => actions.find((each) => each.name === name);

/** Also a dialog that was left may have met a change. @param {typeof dropDialog} open @param {Listed} shown @param {DocumentActionName} name */
const inPool = (open, shown, name) => open(shown, actionOf(shown, name)?.conversion ?? null).then(() => true);

/**
 * @param {Listed[]} chosen of one kind
 * @param {{ viewer: Viewer, conversions: Route[] }} setting @param {() => unknown} onChange
 */
export function documentActions(chosen, { viewer, conversions }, onChange) {
  const [{ kind }] = chosen;
  const printer = printerOf(conversions, kind);
  const isOne = chosen.length === 1;

  /** @param {DocumentActionName} action @param {string} label @param {(documents: Listed[], write: Write) => Promise<unknown>} work */
  function offer(action, label, work) {
    const meant = chosen.filter((each) => actionOf(each, action)?.applies);
    const allowed = meant.filter((each) => !actionOf(each, action)?.refusal);
    const name = label === "Release" ? "Hold" : label; // so that the keyboard goes from the one to the other
    const text = isOne ? label : `${label} ${number(allowed.length)}`;
    if (allowed.length)
      return button(text, async () => (await work(allowed, writing(allowed, onChange))) && onChange(), {
        name,
      });

    const reasons = meant
      .flatMap((each) => actionOf(each, action)?.refusal ?? [])
      .filter(({ code }) => !NOT_THE_CALLERS.includes(code));
    const explain = () => dialog(`${label} is not possible`, messageList(reasons), [{ label: "Close" }]);
    return (
      reasons.length > 0 &&
      button(label, explain, { name, "aria-disabled": "true", title: reasons[0].message })
    );
  }

  return [
    isOne && offer("EDIT", "Edit", async ([{ id }]) => location.assign(address("edit", id))),
    offer("SEND", "Send", (documents) => sendDialog({ documents })),
    isOne && button("Download", () => downloadDocument(chosen[0], viewer)),
    printer && button("Print", () => printDocuments(printer, idsOf(chosen))),
    offer("CREDIT", "Credit", (documents) =>
      creditDialog({ documents }, actionOf(documents[0], "CREDIT")?.conversion),
    ),
    offer("REBILL", "Invoice again", rebillDialog),
    offer("DISMISS_DIFFERENCE", "Dismiss difference", dismiss),
    isOne && offer("DROP", "Drop lines", ([one]) => inPool(dropDialog, one, "DROP")),
    isOne && offer("RESTORE", "Restore lines", ([one]) => inPool(restoreDialog, one, "RESTORE")),
    offer("VOID", "Void", (documents) => voidDialog({ documents })),
    offer("HOLD", "Hold", (documents, write) => hold(documents, write, true)),
    offer("RELEASE", "Release", (documents, write) => hold(documents, write, false)),
    offer("CANCEL", isOne ? `Cancel ${kindName(kind)}` : "Cancel", cancel),
    offer("REOPEN", "Reopen", reopen),
  ];
}
