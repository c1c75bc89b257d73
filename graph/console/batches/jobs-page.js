/** The background work of the last 30 days. */

/** @import { JOB_RUNS_jobRuns_nodes as JobRun } from "#api" */
/** @import { Visit } from "../shell/router.js" */
/** @import { Column } from "../ui/tables/table.js" */
import { ask } from "../api/http.js";
import { JOB_RUNS } from "../operations/batches.js";
import { address, updateQuery } from "../shell/router.js";
import { h } from "../ui/dom.js";
import { emptyState, statusBadge } from "../ui/feedback.js";
import { briefMoment, duration, secondsBetween, words } from "../ui/format.js";
import { select, worded } from "../ui/forms/inputs.js";
import { card, link, pageHeader } from "../ui/page.js";
import { PagedTable } from "../ui/tables/paged-table.js";
import { every } from "../ui/timing.js";
import { batchLink } from "./runs.js";

const REFRESH_MS = 5_000;
const KINDS = ["BATCH_ATTEMPT", "STAGING", "VOIDING", "SCHEDULE", "RECONCILE"];
const STATUSES = ["RUNNING", "SUCCEEDED", "FAILED"];

/** @type {Column<JobRun>[]} */
const COLUMNS = [
  { label: "Job", look: "lead", cell: (job) => words(job.kind) },
  { label: "Status", look: "aside", cell: (job) => statusBadge(job.status) },
  {
    label: "Subject",
    cell: ({ batch, subject }) => (batch ? batchLink({ ...batch, number: subject }) : subject),
  },
  { label: "Started", cell: (job) => briefMoment(job.startedAt) },
  {
    label: "Took",
    look: "figure",
    cell: (job) => job.finishedAt && duration(secondsBetween(job.startedAt, job.finishedAt)),
  },
  { label: "Worker", look: "minor", cell: (job) => job.worker },
  { label: "Message", look: "prose span message", cell: (job) => job.message },
];

/** @param {Visit} visit */
export function jobsPage({ query, signal }) {
  const batchId = query.get("batch");
  const filter = {
    kind: KINDS.find((each) => each === query.get("kind")) ?? null,
    status: STATUSES.find((each) => each === query.get("status")) ?? null,
  };
  const list = new PagedTable({
    noun: "job",
    columns: COLUMNS,
    load: async (page, signal) => (await ask(JOB_RUNS, { ...filter, batchId, ...page }, signal)).jobRuns,
    empty: () =>
      emptyState(
        "No jobs match",
        "Jobs appear here as workers stage and convert batches and fire schedules.",
      ),
    signal,
  });
  every(REFRESH_MS, signal, () => list.refresh());
  const onchange = () => {
    updateQuery(filter);
    list.reload();
  };
  const tools = h(
    "div",
    { class: "actions", onchange },
    select(filter, "kind", [["", "Every kind"], ...worded(KINDS)], { "aria-label": "Kind" }),
    select(filter, "status", [["", "Every status"], ...worded(STATUSES)], { "aria-label": "Status" }),
    batchId && link(address("jobs"), "Show the jobs of every batch"),
  );
  return [
    pageHeader("Jobs", { below: "Background work of the last 30 days, newest first." }),
    card(h("div", "toolbar", tools), list.element),
  ];
}
