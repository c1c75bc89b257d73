/** The buttons of a batch's page. */

/** @import { Batch } from "../api/types.js" */
import { change } from "../api/http.js";
import { CANCEL, PAUSE, RESUME, RETRY } from "../operations/batches.js";
import { button, menu } from "../ui/controls.js";
import { confirmed } from "../ui/dialogs/dialog.js";
import { downloadLarge } from "../ui/dialogs/download.js";

const EXPORTS = {
  "lines.csv": "Lines as CSV",
  "lines.jsonl": "Lines as JSON Lines",
  "documents.csv": "Documents as CSV",
  "documents.jsonl": "Documents as JSON Lines",
};

/** Those that depend on where the batch stands. @param {Batch} batch @param {(batch: Batch) => void} show */
export function controlButtons({ id, number, canRetry, canPause, canResume, canCancel }, show) {
  /** @param {typeof RETRY} mutation */
  const control = (mutation) => async () => show((await change(mutation, { id })).batch);
  const cancel = () =>
    confirmed(
      `Cancel ${number}?`,
      "Lines that have not run are released. Documents that were already made stay.",
      "Cancel batch",
      control(CANCEL),
    );
  return [
    canRetry && button("Retry failed lines", control(RETRY), "primary"),
    canResume && button("Resume", control(RESUME), { class: "primary", name: "pause" }),
    canPause && button("Pause", control(PAUSE), { name: "pause" }),
    canCancel && button("Cancel batch", cancel),
  ];
}

/** @param {Batch} batch */
export function exportMenu({ id, number }) {
  /** @param {string} file */
  const download = (file) => downloadLarge(`/batches/${id}/${file}`, `${number}-${file}`);
  return menu(
    "Export",
    Object.entries(EXPORTS).map(([file, label]) => button(label, () => download(file))),
  );
}
