/** Downloading one document, or a batch's, in a chosen format. */

/** @import { Numbered, Viewer } from "../../api/types.js" */
import { Refused } from "../../api/http.js";
import { hasRole } from "../../shell/roles.js";
import { address } from "../../shell/router.js";
import { dialog, formDialog } from "../../ui/dialogs/dialog.js";
import { download, downloadLarge } from "../../ui/dialogs/download.js";
import { draw, h } from "../../ui/dom.js";
import { bullets, notice } from "../../ui/feedback.js";
import { capitalised, plural } from "../../ui/format.js";
import { radioCards } from "../../ui/forms/inputs.js";
import { link } from "../../ui/page.js";
import { FORMATS } from "../formats.js";
import { isBooked, kindName } from "../kinds.js";

/**
 * @typedef {Numbered & { kind: string, status: string, company: string, account: string | null,
 *   invoiceFormat: string | null }} Downloadable
 */

const NOT_ISSUED = ["DRAFT", "CANCELLED", "VOID"];
/** @type {[value: string, title: string, detail: string][]} */
const FORMAT_CHOICES = Object.entries(FORMATS).map(([format, { title, detail }]) => [format, title, detail]);
const NEEDS = /^(.*?) It needs: (.*?)\.( It keeps .*)?$/s;

/** @param {Downloadable} shown @param {string} format */
async function save({ id, number }, format) {
  const { file } = FORMATS[format];
  await download(`/documents/${id}/${file}`, `${number}.${file.split(".")[1]}`);
}

/** @param {RegExpMatchArray} refusal @param {Downloadable} shown @param {Viewer} viewer */
function missingNotice([, outcome, listed, advice], { company, account }, viewer) {
  const needs = bullets(listed.split("; ").map(capitalised), "messages needs");
  const ofAccount = { company, edit: account ?? "" };
  return notice(
    "bad",
    [h("b", "", `${outcome} It needs:`), needs, h("p", "", advice)],
    listed.includes("seller's") &&
      hasRole(viewer, "ADMIN") &&
      link(address("companies", company), "Edit the company", "button"),
    listed.includes("buyer's") &&
      account &&
      hasRole(viewer, "OPERATOR") &&
      link(address("accounts", "", ofAccount), "Edit the account", "button"),
  );
}

/** It asks for the format only where there is a choice. @param {Downloadable} shown @param {Viewer} viewer */
export async function downloadDocument(shown, viewer) {
  if (!isBooked(shown.kind) || NOT_ISSUED.includes(shown.status)) return save(shown, "PDF");
  const draft = { format: shown.invoiceFormat ?? "PDF" };
  const outcome = h("div");
  const formats = radioCards("Format", draft, "format", FORMAT_CHOICES);
  formats.addEventListener("input", () => draw(outcome));

  async function run() {
    try {
      await save(shown, draft.format);
      draw(outcome, notice("good", `${shown.number} is downloaded as ${FORMATS[draft.format].title}.`));
    } catch (error) {
      const refusal = error instanceof Refused && error.message.match(NEEDS);
      if (!refusal) throw error;
      draw(outcome, missingNotice(refusal, shown, viewer));
      outcome.scrollIntoView({ block: "nearest" });
    }
  }
  await dialog(
    `Download ${shown.number}`,
    [formats, outcome],
    [{ label: "Close" }, { label: "Download", look: "primary", stays: true, run }],
    "wide",
  );
}

/** A ZIP with a file for each document. @param {Numbered & { targetKind: string }} batch */
export async function downloadBatch({ id, number, targetKind }) {
  const draft = { format: "" };
  const formats = radioCards("Format", draft, "format", [
    ["", "Each in its own", "The format that it was made for"],
    ...FORMAT_CHOICES,
  ]);
  const advice = h("p", "muted", "Where a document cannot be written so, a text file in its place says why.");
  const title = `Download the ${plural(kindName(targetKind))} of ${number}`;
  if (isBooked(targetKind) && !(await formDialog(title, [formats, advice], "Download"))) return;
  const path = `/batches/${id}/documents.zip${draft.format && `?format=${draft.format}`}`;
  await downloadLarge(path, `${number}-documents.zip`);
}
