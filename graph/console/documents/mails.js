/** Showing the mails that carry documents. */

/** @import { MAILS_OF_DOCUMENT_document_mails_nodes as Mail } from "#api" */
import { request } from "../api/http.js";
import { button } from "../ui/controls.js";
import { download, saveFile } from "../ui/dialogs/download.js";
import { h } from "../ui/dom.js";
import { badge } from "../ui/feedback.js";
import { moment } from "../ui/format.js";
import { documentLink } from "./fields.js";

/** @type {Record<string, [tone: string, text: string]>} */
const STATES = { DELIVERED: ["good", "Sent"], PENDING: ["busy", "Sending"], FAILED: ["bad", "Not sent"] };

/** @param {{ status: string }} mail */
export const mailBadge = ({ status }) => badge(...STATES[status]);

/** @param {Mail} mail */
function savedCopies({ id, url, attachmentUrl, document: { number } }) {
  if (!url || !attachmentUrl) return null;
  const saveMessage = () => download(url, `${number}.eml`);
  const saveAttachment = async () => {
    /** @type {Blob} */
    const file = await request(attachmentUrl, {}, "blob");
    saveFile(file, `${number}.${file.type.includes("pdf") ? "pdf" : "xml"}`);
  };
  return h(
    "span",
    "actions",
    button("Message", saveMessage, { class: "quiet", name: `message-${id}` }),
    button("Attachment", saveAttachment, { class: "quiet", name: `attachment-${id}` }),
  );
}

/** @param {Mail[]} mails @param {boolean} namesDocuments */
export const mailList = (mails, namesDocuments) =>
  h(
    "ul",
    { class: "entries", "aria-label": "Mails" },
    mails.map((mail) =>
      h(
        "li",
        "",
        mailBadge(mail),
        h(
          "div",
          "",
          h("span", "links", namesDocuments && documentLink(mail.document), mail.recipient),
          mail.status !== "DELIVERED" && mail.error && h("p", "", mail.error),
          h(
            "small",
            "",
            moment(mail.sentAt ?? mail.createdAt),
            mail.error && mail.nextAttemptAt && ` · next attempt ${moment(mail.nextAttemptAt)}`,
          ),
        ),
        savedCopies(mail),
      ),
    ),
  );
