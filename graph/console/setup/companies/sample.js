/** A company's sample invoice. */

import { request } from "../../api/http.js";
import { pdfDialog } from "../../ui/dialogs/pdf.js";
import { h } from "../../ui/dom.js";

/** @param {string} company its code */
export async function showSample(company) {
  const pdf = await request(`/samples/invoice.pdf?${new URLSearchParams({ company })}`, {}, "blob");
  const remark = h("p", "muted", "Its customer and lines are made up. It uses no invoice number.");
  await pdfDialog("Sample invoice", pdf, "sample-invoice.pdf", remark);
}
