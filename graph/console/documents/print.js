/** The print preview. */

import { change, request } from "../api/http.js";
import { PRINT, PRINT_BATCH } from "../operations/documents.js";
import { saveFile } from "../ui/controls.js";
import { dialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { emptyState } from "../ui/feedback.js";

const NEXT_PART = "Next part";

/** @param {{ url: string, fileName: string }} print @param {string} title @param {boolean} hasNext */
async function preview({ url, fileName }, title, hasNext) {
  /** @type {Blob} */
  const pdf = await request(url, {}, "blob");
  const src = URL.createObjectURL(pdf);
  const body = navigator.pdfViewerEnabled
    ? h("iframe", { src: `${src}#navpanes=0&view=FitH`, title: "The printed documents" })
    : emptyState("The PDF is ready", "This browser cannot show it here. Download it to read or print it.");
  const download = { label: "Download PDF", stays: true, run: () => saveFile(pdf, fileName) };
  const choices = [{ label: "Close" }, ...(hasNext ? [{ label: NEXT_PART }] : [])];
  const answer = await dialog(title, body, [...choices, { ...download, look: "primary" }], "full");
  URL.revokeObjectURL(src);
  return answer;
}

/** @param {string} conversion @param {string[]} documentIds */
export async function printDocuments(conversion, documentIds) {
  await preview(await change(PRINT, { conversion, documentIds }), "Print preview", false);
}

/** @param {string} conversion @param {string} batchId */
export async function printBatch(conversion, batchId, part = 1) {
  const { totalParts, ...print } = await change(PRINT_BATCH, { conversion, batchId, part });
  const title = totalParts > 1 ? `Print preview, part ${part} of ${totalParts}` : "Print preview";
  if ((await preview(print, title, part < totalParts)) === NEXT_PART)
    await printBatch(conversion, batchId, part + 1);
}

/** The key of a conversion that prints this kind. @param {{ key: string, type: string, sourceKind: string }[]} conversions @param {string} kind */
export const printerOf = (conversions, kind) =>
  conversions.find(({ type, sourceKind }) => type === "PRINT" && sourceKind === kind)?.key;
