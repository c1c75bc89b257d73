/** Showing a PDF. */

/** @import { Child } from "../dom.js" */
/** @import { Choice } from "./dialog.js" */
import { h } from "../dom.js";
import { emptyState } from "../feedback.js";
import { dialog } from "./dialog.js";
import { saveFile } from "./download.js";

/**
 * Resolves to the label of the choice that closed it.
 * @param {string} title @param {Blob} pdf @param {string} fileName @param {Child} [above] @param {Choice[]} [choices]
 */
export async function pdfDialog(title, pdf, fileName, above, choices = []) {
  const src = URL.createObjectURL(pdf);
  const shown = navigator.pdfViewerEnabled
    ? h("iframe", { src: `${src}#navpanes=0&view=FitH`, title: "The printed documents" })
    : emptyState("The PDF is ready", "This browser cannot show it here. Download it to read or print it.");
  /** @type {Choice} */
  const download = {
    label: "Download PDF",
    look: "primary",
    stays: true,
    run: () => saveFile(pdf, fileName),
  };
  const answer = await dialog(title, [above, shown], [{ label: "Close" }, ...choices, download], "full");
  URL.revokeObjectURL(src);
  return answer;
}
