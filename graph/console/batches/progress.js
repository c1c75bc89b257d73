/** How far a batch has come. */

/** @import { Run } from "../api/types.js" */
import { h } from "../ui/dom.js";
import { statusBadge } from "../ui/feedback.js";
import { briefMoment, counted, duration, number, secondsBetween } from "../ui/format.js";

const OUTCOMES = /** @type {const} */ (["succeeded", "failed", "skipped", "cancelled"]);

/** @param {Run} run */
export function runBadge({ status, isVoiding, isVoided, voidRefusals }) {
  if (isVoiding) return statusBadge("VOIDING");
  return statusBadge(isVoided ? (voidRefusals ? "PARTLY_VOIDED" : "VOIDED") : status);
}

/** @param {Run} run */
export function progressBar(run) {
  const outcomes = OUTCOMES.map((outcome) => ({ outcome, lines: run[`${outcome}Lines`] })).filter(
    ({ lines }) => lines,
  );
  const parts = outcomes.map(({ outcome, lines }) => {
    const part = h("span", run.isVoided && outcome === "succeeded" ? "cancelled" : outcome);
    part.style.width = `${(100 * lines) / run.totalLines}%`;
    return part;
  });
  const summary = [
    counted(run.totalLines, "line"),
    ...outcomes.map(({ outcome, lines }) => `${number(lines)} ${outcome}`),
  ];
  return h("div", { class: "progress", role: "img", "aria-label": summary.join(", ") }, parts);
}

/** What the batch waits for, the time left, or the time it took. @param {Run} run */
export function progressText(run) {
  const { status, startedAt, completedAt, estimatedCompletionAt, nextAttemptAt } = run;
  if (run.isFinished)
    return startedAt && completedAt && `Took ${duration(secondsBetween(startedAt, completedAt))}`;
  if (run.looksStuck) return "Has not moved for 15 minutes. Check that a worker is running.";
  if (status === "DRAFT") return `Staging: ${counted(run.totalLines, "line")} so far`;
  if (status === "SCHEDULED") return `Starts ${briefMoment(run.runAt)}`;
  if (status === "QUEUED") return "Waiting for a worker";
  if (status === "FAILED" && nextAttemptAt) return `Next attempt ${briefMoment(nextAttemptAt)}`;
  const done = `${Math.floor(100 - (100 * run.pendingLines) / (run.totalLines || 1))}% done`;
  return estimatedCompletionAt ? `${done} · ${duration(-secondsBetween(estimatedCompletionAt))} left` : done;
}
