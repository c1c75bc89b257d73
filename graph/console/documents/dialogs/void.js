/** Voiding documents that nobody has seen yet. */

/** @import { Subject } from "./subject.js" */
import { change } from "../../api/http.js";
import { HOLD_DOCUMENTS, VOID_BATCH_DOCUMENTS, VOID_DOCUMENTS } from "../../operations/document-actions.js";
import { dialog } from "../../ui/dialogs/dialog.js";
import { h } from "../../ui/dom.js";
import { messageList, toast } from "../../ui/feedback.js";
import { capitalised } from "../../ui/format.js";
import { checkbox, field, input } from "../../ui/forms/inputs.js";
import { CREDIT_NOTE } from "../kinds.js";
import { idsOf, kindOf, nameOf, onlyOne } from "./subject.js";

const VOID = "Void";

/** Resolves to whether they were voided or, for a batch, whether that has begun. @param {Subject} subject */
export async function voidDialog(subject) {
  const { batch, documents } = subject;
  const name = nameOf(subject);
  const sources = kindOf(subject) === CREDIT_NOTE ? "returns" : "orders";
  const draft = { reason: "", holdSources: false };
  /** @type {{ message: string, documentId: string | null }[]} */
  let notHeld = [];

  async function run() {
    if (batch) await change(VOID_BATCH_DOCUMENTS, { id: batch.id, ...draft });
    else notHeld = (await change(VOID_DOCUMENTS, { ids: idsOf(documents), ...draft })).ignored;
    toast(
      batch ? `${capitalised(name)} are being voided.` : `${name} ${onlyOne(subject) ? "is" : "are"} void.`,
    );
  }

  const body = [
    h(
      "p",
      "",
      "A void document keeps its number and counts for nothing. Its quantities are open again, and its stock " +
        "movement is undone. This cannot be taken back.",
    ),
    batch &&
      h("p", "", "Those that were sent, posted or credited, or lie in a closed period, stay as they are."),
    field("Reason", input(draft, "reason", { required: true, pattern: ".*\\S.*" })),
    h(
      "div",
      "field",
      checkbox(draft, "holdSources", `Put the ${sources} on hold`),
      h("small", "", "Otherwise the next schedule or select-all converts them again."),
    ),
  ];
  const answer = await dialog(`Void ${name}?`, body, [
    { label: "Go back" },
    { label: VOID, look: "danger", run },
  ]);
  const hold = () => change(HOLD_DOCUMENTS, { ids: notHeld.map((each) => each.documentId), onHold: true });
  if (notHeld.length)
    await dialog(`These ${sources} are not on hold`, messageList(notHeld), [
      { label: "Leave them open" },
      { label: "Put them on hold", look: "primary", run: hold },
    ]);
  return answer === VOID;
}
