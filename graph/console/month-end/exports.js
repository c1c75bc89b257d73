/** A period's files, for the accountant. */

/** @import { Period } from "./period.js" */
import { button } from "../ui/controls.js";
import { downloadLarge } from "../ui/dialogs/download.js";
import { h } from "../ui/dom.js";
import { checkbox } from "../ui/forms/inputs.js";
import { panel } from "../ui/page.js";

const JOURNAL = "journal.csv";
const FILES = {
  [JOURNAL]: "Journal as CSV",
  "documents.csv": "Lines as CSV",
  "documents.jsonl": "Documents as JSON Lines",
  "documents.zip": "Every document in a ZIP",
};

/** @param {Period} period */
export function exportsPanel(period) {
  const draft = { includeVoid: false };

  /** @param {string} file */
  async function download(file) {
    const query = new URLSearchParams({
      ...period,
      includeVoid: String(draft.includeVoid && file !== JOURNAL),
    });
    const name = [period.company, period.dateFrom, period.dateTo, file].join("-");
    await downloadLarge(`/exports/${file}?${query}`, name);
  }
  return panel(
    "Exports",
    h(
      "div",
      "actions",
      Object.entries(FILES).map(([file, label]) => button(label, () => download(file))),
    ),
    checkbox(draft, "includeVoid", "With void documents (never in the journal)"),
  );
}
