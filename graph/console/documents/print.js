/** Printing: the wait for the PDF, and its preview. */

/** @import { PRINT_payload } from "#api" */
/** @import { Filled } from "../api/http.js" */
/** @import { Route } from "../api/types.js" */
import { ask, change, request } from "../api/http.js";
import { PRINT, PRINT_BATCH, PRINT_PROGRESS } from "../operations/document-actions.js";
import { waitDialog } from "../ui/dialogs/dialog.js";
import { pdfDialog } from "../ui/dialogs/pdf.js";
import { h } from "../ui/dom.js";
import { notice } from "../ui/feedback.js";
import { counted, number } from "../ui/format.js";
import { every } from "../ui/timing.js";

/** @typedef {Filled<PRINT_payload>} Print */

const NEXT_PART = "Next part";
const POLL_MS = 1_000;

/** @param {Print} print @param {number} part */
const partText = ({ totalParts }, part) => (totalParts > 1 ? `, part ${part} of ${totalParts}` : "");

/** Resolves to null if the user gives up, which also stops the server. @param {() => Promise<Print>} order @param {number} part */
function fetchPdf(order, part) {
  const bar = h("progress", { "aria-label": "Documents typeset" });
  const text = h("p", "", "Finding the documents…");
  return waitDialog("Making the PDF", [bar, text], async (signal) => {
    const print = await order();
    const show = (/** @type {number} */ done) => {
      if (done) Object.assign(bar, { max: print.documents, value: done });
      text.textContent = `${number(done)} of ${counted(print.documents, "document")}${partText(print, part)}`;
    };
    show(0);
    every(POLL_MS, signal, () =>
      ask(PRINT_PROGRESS, { url: print.url }, signal).then(
        ({ printProgress }) => show(printProgress?.done ?? 0),
        () => {}, // the print itself will say what is wrong
      ),
    );
    return { print, pdf: /** @type {Blob} */ (await request(print.url, { signal }, "blob")) };
  });
}

/** @param {Print} print */
function leftOutNotice({ leftOut, leftOutExamples }) {
  const more = leftOut - leftOutExamples.length;
  const examples = [...leftOutExamples, more > 0 && `And ${number(more)} more.`].filter(Boolean).join(" ");
  return notice("warn", [h("b", "", `Left out: ${counted(leftOut, "document")}`), h("p", "", examples)]);
}

/** Resolves to whether the next part is wanted. @param {() => Promise<Print>} order */
async function preview(order, part = 1) {
  const fetched = await fetchPdf(order, part);
  if (!fetched) return false;
  const { print, pdf } = fetched;
  const title = `Print preview${partText(print, part)}`;
  const next = part < print.totalParts ? [{ label: NEXT_PART }] : [];
  const answer = await pdfDialog(title, pdf, print.fileName, print.leftOut > 0 && leftOutNotice(print), next);
  return answer === NEXT_PART;
}

/** @param {string} conversion @param {string[]} documentIds */
export async function printDocuments(conversion, documentIds) {
  await preview(() => change(PRINT, { conversion, documentIds }));
}

/** @param {string} conversion @param {string} batchId */
export async function printBatch(conversion, batchId, part = 1) {
  if (await preview(() => change(PRINT_BATCH, { conversion, batchId, part }), part))
    await printBatch(conversion, batchId, part + 1);
}

/** The key of a conversion that prints this kind. @param {Omit<Route, "targetKind">[]} conversions @param {string} kind */
export const printerOf = (conversions, kind) =>
  conversions.find(({ type, sourceKind }) => type === "PRINT" && sourceKind === kind)?.key;
