/** How a batch stands: its counts, its problems, and whether it was voided. */

/** @import { BATCH_batch_problems as Problem } from "#api" */
/** @import { Batch, Viewer } from "../api/types.js" */
import { remedies } from "../setup/remedies.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { notice } from "../ui/feedback.js";
import { counted, number, words } from "../ui/format.js";
import { figures } from "../ui/page.js";
import { progressBar, progressText } from "./progress.js";
import { tally } from "./runs.js";

const HARMLESS_REASONS = ["PARTLY_CONVERTED", "NOTHING_PRODUCED", "NOTHING_PENDING", "HELD_BY_ANOTHER_BATCH"];
const STOCK_REASONS = ["NO_STOCK", "PARTLY_CONVERTED"];

/** @param {Batch} batch */
export const counts = (batch) => [
  figures({
    Lines: number(batch.totalLines),
    Succeeded: tally(batch.succeededLines, batch.isVoided ? "muted" : "good"),
    Failed: tally(batch.failedLines, "bad"),
    Skipped: tally(batch.skippedLines, "warn"),
    Pending: tally(batch.pendingLines, ""),
    Cancelled: tally(batch.cancelledLines, ""),
  }),
  progressBar(batch),
  h(
    "p",
    batch.looksStuck ? "warn" : "muted",
    [progressText(batch), batch.errorMessage, batch.hasDeletedLines && "These counts include deleted lines."]
      .filter(Boolean)
      .join(" · "),
  ),
];

/** @param {Batch} batch */
export function voidNotice({ isVoiding, isVoided, voidMessage, voidReason, voidedBy }) {
  if (isVoiding) return notice("busy", "Its documents are being voided.");
  if (!voidMessage) return null;
  const title = isVoided ? `Voided${voidedBy ? ` by ${voidedBy.name}` : ""}` : "Nothing could be voided";
  return notice("warn", [
    h("b", "", title, isVoided && voidReason && `: ${voidReason}`),
    h("p", "", voidMessage, isVoided && " To convert its records again, submit them anew."),
  ]);
}

/**
 * @param {Problem} problem @param {Batch} batch @param {Viewer} viewer
 * @param {(reason: string) => void} showLines @param {(() => void) | null} showStock
 */
export function problemNotice({ reason, lines, example }, { company }, viewer, showLines, showStock) {
  const element = notice(
    HARMLESS_REASONS.includes(reason) ? "warn" : "bad",
    [h("b", "", `${words(reason)}: ${counted(lines, "line")}`), h("p", "", example)],
    ...(reason === "INCOMPLETE" ? remedies([example], company, viewer) : []),
    showStock &&
      STOCK_REASONS.includes(reason) &&
      button("Show shortages", showStock, { name: `stock ${reason}` }),
    button("Show lines", () => showLines(reason), { "aria-label": `Show lines: ${words(reason)}` }),
  );
  element.role = null; // it changes too often to be read out each time
  return element;
}
