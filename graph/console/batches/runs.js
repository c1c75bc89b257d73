/** The live list of batches, on the Runs page and in the Convert screen. */

/** @import { Numbered, Run } from "../api/types.js" */
/** @import { Visit } from "../shell/router.js" */
/** @import { Column } from "../ui/tables/table.js" */
import { ask } from "../api/http.js";
import { subscribe, sweep } from "../api/live.js";
import { RUNS, RUNS_CHANGED } from "../operations/batches.js";
import { address, updateQuery } from "../shell/router.js";
import { button, segments } from "../ui/controls.js";
import { dialog } from "../ui/dialogs/dialog.js";
import { h } from "../ui/dom.js";
import { emptyState, toast } from "../ui/feedback.js";
import { briefMoment, moment, number, place } from "../ui/format.js";
import { card, facts, link, pageHeader } from "../ui/page.js";
import { PagedTable } from "../ui/tables/paged-table.js";
import { twoLines } from "../ui/tables/table.js";
import { throttled } from "../ui/timing.js";
import { progressBar, progressText, runBadge } from "./progress.js";

// No event tells of a deleted batch, or of one that has come to look stuck.
const SWEEP_MS = 15_000;

/** @type {Record<string, { label: string, status?: string[] }>} */
const GROUPS = {
  "": { label: "All" },
  processing: { label: "Processing", status: ["DRAFT", "QUEUED", "PROCESSING", "CANCELLING"] },
  waiting: { label: "Waiting", status: ["SCHEDULED", "PAUSED"] },
  errors: { label: "With errors", status: ["COMPLETED_WITH_ERRORS"] },
  failed: { label: "Failed", status: ["FAILED"] },
  completed: { label: "Completed", status: ["COMPLETED"] },
};

/** @param {Numbered} batch */
export const batchLink = ({ id, number }) => link(address("batches", id), number);

/** @param {number} lines @param {string} tone */
export const tally = (lines, tone) => h("span", lines ? tone : "muted", number(lines));

/** @type {Column<Run>[]} */
const COLUMNS = [
  {
    label: "Batch",
    look: "lead prose",
    cell: (run) => twoLines(batchLink(run), [run.label, place(run)].filter(Boolean).join(" · ")),
  },
  { label: "Status", look: "aside", cell: runBadge },
  { label: "Progress", look: "span gauge", cell: (run) => twoLines(progressBar(run), progressText(run)) },
  { label: "Lines", look: "figure", cell: (run) => number(run.totalLines) },
  { label: "Succeeded", look: "figure", cell: (run) => tally(run.succeededLines, "") },
  { label: "Failed", look: "figure", cell: (run) => tally(run.failedLines, "bad") },
  { label: "Skipped", look: "figure", cell: (run) => tally(run.skippedLines, "") },
  { label: "Submitted", look: "half", cell: (run) => briefMoment(run.createdAt) },
  { label: "Completed", look: "half", cell: (run) => briefMoment(run.completedAt) },
];

/** @param {object} scope */
async function showLatest(scope) {
  const [run] = (await ask(RUNS, { filter: scope, first: 1 })).batches.nodes;
  if (!run) return toast("There is no batch yet.");
  const summary = {
    Batch: batchLink(run),
    Status: runBadge(run),
    Lines: number(run.totalLines),
    Succeeded: number(run.succeededLines),
    Failed: number(run.failedLines),
    Skipped: number(run.skippedLines),
    "Requested quantity": number(run.requestedQuantity),
    "Processed quantity": number(run.processedQuantity),
    Queued: moment(run.queuedAt),
    Started: moment(run.startedAt),
    Completed: moment(run.completedAt),
  };
  await dialog("Latest batch status", [progressBar(run), facts(summary, "ledger")], [{ label: "Close" }]);
}

/** @param {object} scope a BatchFilter @param {string | null} wanted the group to start on @param {AbortSignal} signal */
export function runsList(scope, wanted, signal) {
  let group = Object.keys(GROUPS).find((name) => name === wanted) ?? "";
  /** Each batch's latest event, which may be newer than the loaded list. @type {Map<string, Run>} */
  const heard = new Map();
  const newest = (/** @type {Run} */ run) =>
    ((heard.get(run.id)?.version ?? -1) > run.version && heard.get(run.id)) || run;

  const list = new PagedTable({
    noun: "batch",
    columns: COLUMNS.map((column) => ({
      ...column,
      cell: (/** @type {Run} */ run) => column.cell(newest(run)),
    })),
    load: async (page, signal) =>
      (await ask(RUNS, { filter: { ...scope, status: GROUPS[group].status }, ...page }, signal)).batches,
    empty: () =>
      group
        ? emptyState("No batches with this status", "Choose All to see the others.")
        : emptyState("No batches yet", "Convert some documents, and their batch appears here as it runs."),
    signal,
  });
  const refreshSoon = throttled(() => list.refresh(), 300);
  const redrawSoon = throttled(() => list.redraw(), 100);

  subscribe(RUNS_CHANGED, { filter: scope }, signal, ({ batchesChanged: run }) => {
    const hasMoved = heard.get(run.id)?.status !== run.status;
    heard.set(run.id, run);
    if (hasMoved) refreshSoon();
    redrawSoon();
  });
  sweep(SWEEP_MS, signal, refreshSoon);

  const labels = Object.fromEntries(Object.entries(GROUPS).map(([name, { label }]) => [name, label]));
  const choose = (/** @type {string} */ name) => {
    group = name;
    updateQuery({ status: name });
    list.reload();
  };
  const latest = button("Latest batch status", () => showLatest(scope), "wide-only");
  return [h("div", "toolbar", segments("Status", labels, group, choose), latest), list.element];
}

/** @param {Visit} visit */
export const runsPage = ({ query, signal }) => [
  pageHeader("Runs", { below: "Every batch, live and newest first." }),
  card(runsList({}, query.get("status"), signal)),
];
