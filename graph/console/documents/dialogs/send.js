/** E-mailing documents, and following how that goes. */

/** @import { MAILS_OF_DOCUMENT_document_mails_nodes as Mail } from "#api" */
/** @import { MAILS_OF_BATCH_batch_mailCounts as MailCounts } from "#api" */
/** @import { Subject } from "./subject.js" */
import { randomKey } from "../../api/change-once.js";
import { ask, change } from "../../api/http.js";
import {
  CAN_SEND_MAIL,
  LATEST_MAILS,
  MAILS_OF_BATCH,
  MAILS_OF_DOCUMENT,
  SEND_BATCH_DOCUMENTS,
  SEND_DOCUMENTS,
} from "../../operations/document-actions.js";
import { button } from "../../ui/controls.js";
import { dialog } from "../../ui/dialogs/dialog.js";
import { h, patch } from "../../ui/dom.js";
import { notice } from "../../ui/feedback.js";
import { counted, number } from "../../ui/format.js";
import { checkbox, field, input } from "../../ui/forms/inputs.js";
import { figures } from "../../ui/page.js";
import { every } from "../../ui/timing.js";
import { mailList } from "../mails.js";
import { idsOf, kindOf, nameOf, onlyOne } from "./subject.js";

const POLL_MS = 1_500;
const [LISTED_FAILURES, MOST_IN_CALL] = [20, 1_000];
const OTHER_ADDRESSES = "Leave it empty for the buyer's address. Put commas between several.";
const NO_SERVER = "No mail server is set up, so nothing can be sent. Ask whoever runs Batchwright for one.";

/** @param {Mail[]} latest @returns {MailCounts} */
function countsOf(latest) {
  const count = (/** @type {string} */ wanted) => latest.filter(({ status }) => status === wanted).length;
  return { sent: count("DELIVERED"), waiting: count("PENDING"), failed: count("FAILED") };
}

/** All the mails of one document, or the failed ones of many. @param {Subject} subject */
async function standing(subject, most = LISTED_FAILURES) {
  if (subject.batch) {
    const { batch } = await ask(MAILS_OF_BATCH, { id: subject.batch.id, first: most });
    return { counts: batch?.mailCounts ?? countsOf([]), mails: batch?.mails.nodes ?? [] };
  }
  const one = onlyOne(subject);
  if (one) {
    const mails = (await ask(MAILS_OF_DOCUMENT, { id: one.id })).document?.mails.nodes ?? [];
    return { counts: countsOf(mails.slice(-1)), mails };
  }
  const ids = new Set(idsOf(subject.documents));
  const filter = { numbers: subject.documents.map((each) => each.number) };
  const { nodes } = (await ask(LATEST_MAILS, { kind: kindOf(subject), filter })).documents;
  const latest = nodes.flatMap(({ id, mail }) => (mail && ids.has(id) ? [mail] : []));
  const failed = latest.filter(({ status }) => status === "FAILED");
  return { counts: countsOf(latest), mails: failed.slice(0, most) };
}

/** It stays open to show the outcome. Resolves to whether anything was asked for. @param {Subject} subject */
export async function sendDialog(subject) {
  const { batch, documents } = subject;
  const title = `Send ${nameOf(subject)}`;
  if (!(await ask(CAN_SEND_MAIL)).tenant.canSendMail) {
    await dialog(title, notice("warn", NO_SERVER), [{ label: "Close" }]);
    return false;
  }
  const isOne = Boolean(onlyOne(subject));
  /** @type {{ resend: boolean, to: string | null }} */
  const draft = { resend: false, to: null };
  const recipients = () => (draft.to?.trim() ? [draft.to] : null);
  const to = isOne && field("Send to", input(draft, "to", { inputmode: "email" }), OTHER_ADDRESSES);
  const again = checkbox(draft, "resend", isOne ? "Send it again" : "Also send those that were sent before");
  const progress = h("div", { class: "stack", role: "status" });
  const open = new AbortController();
  let [hasAsked, isWaiting] = [false, false];
  // Kept until an answer comes. A dialog that is opened anew shows what was sent, and so needs no older one.
  let requestKey = randomKey();

  async function refresh() {
    const { counts, mails } = await standing(subject);
    const { sent, waiting, failed } = counts;
    isWaiting = waiting > 0;
    again.hidden = !sent && !mails.some((mail) => mail.url) && !draft.resend;
    patch(
      progress,
      !isOne && figures({ Sent: number(sent), "On the way": number(waiting), Failed: number(failed) }),
      failed > 0 &&
        notice(
          "bad",
          `${counted(failed, "mail")} failed. Mend the cause, then try again.`,
          button("Try again", retry),
        ),
      mails.length > 0 && mailList(mails, !isOne),
      failed > mails.length && h("p", "muted", `And ${number(failed - mails.length)} more.`),
    );
  }

  /** Only what has failed, since the rest may never have been meant to go. */
  async function retry() {
    const { mails } = await standing(subject, MOST_IN_CALL);
    const ids = [...new Set(mails.map((mail) => mail.document.id))];
    await change(SEND_DOCUMENTS, { ids, resend: false, recipients: recipients() });
    hasAsked = true;
    await refresh();
  }

  async function send() {
    const { resend } = draft;
    if (batch) await change(SEND_BATCH_DOCUMENTS, { id: batch.id, resend, requestKey });
    else
      await change(SEND_DOCUMENTS, { ids: idsOf(documents), resend, recipients: recipients(), requestKey });
    [hasAsked, requestKey] = [true, randomKey()];
    if (resend) again.click(); // so that a second press does not send a third copy
    await refresh();
  }

  await refresh();
  every(POLL_MS, open.signal, () => isWaiting && refresh().catch(() => {}));
  const advice =
    "A mail has the document in its own format. While the order names the document's buyer, it goes to the " +
    "order's address, or else the account's. Otherwise it goes to the buyer's earlier address or the " +
    "account's, or fails and asks for recipients. " +
    "What was sent is not sent twice, and can no longer be voided.";
  await dialog(
    title,
    [h("p", "", advice), to, progress, again],
    [{ label: "Close" }, { label: "Send", look: "primary", stays: true, run: send }],
    "wide",
  );
  open.abort();
  return hasAsked;
}
