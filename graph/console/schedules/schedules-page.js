/** The repeating schedules, live. */

/** @import { SCHEDULING as Scheduling } from "#api" */
/** @import { Conversion, Run, Schedule } from "../api/types.js" */
/** @import { Visit } from "../shell/router.js" */
/** @import { Column } from "../ui/tables/table.js" */
import { ask } from "../api/http.js";
import { subscribe, sweep } from "../api/live.js";
import { runBadge } from "../batches/progress.js";
import { batchLink } from "../batches/runs.js";
import { RUNS_CHANGED } from "../operations/batches.js";
import { SCHEDULES, SCHEDULING } from "../operations/schedules.js";
import { hasRole } from "../shell/roles.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { emptyState, statusBadge } from "../ui/feedback.js";
import { counted, momentIn } from "../ui/format.js";
import { conditionText } from "../ui/forms/conditions.js";
import { optionsText } from "../ui/forms/options.js";
import { card, pageHeader } from "../ui/page.js";
import { PagedTable } from "../ui/tables/paged-table.js";
import { twoLines } from "../ui/tables/table.js";
import { throttled } from "../ui/timing.js";
import { filterText } from "./filter-editor.js";
import { create, edit, nameOf, pause, remove, resume } from "./schedule-actions.js";

/** @typedef {Schedule & { conversion: Conversion | undefined }} Row */

// No event tells of an edit, or of a run that made no batch.
const SWEEP_MS = 5_000;
const AFTER_EVENT_MS = 1_000;

/** @param {Run | null} run */
const started = (run) =>
  h("span", "links", run ? [batchLink(run), runBadge(run)] : "A batch that was deleted");

/** @param {Schedule} schedule */
function lastOutcome({ lastError, lastBatches }) {
  if (lastError) return h("span", "bad", `It failed: ${lastError}`);
  return lastBatches && (lastBatches.length ? lastBatches.map(started) : "Nothing matched");
}

/** @param {Row} schedule */
function obstacle({ conversion, owner, ownerMaySubmit }) {
  if (!conversion) return "Its conversion is switched off.";
  return ownerMaySubmit ? null : `${owner.name} may no longer run it.`;
}

/** @param {Row} schedule */
function terms({ conversion, filterRules, options }) {
  const rules = (filterRules ?? conversion?.filterRules ?? []).map((rule) => `Rule: ${conditionText(rule)}`);
  return [...rules, optionsText(conversion?.options ?? [], /** @type {Record<string, unknown>} */ (options))]
    .filter(Boolean)
    .join(" · ");
}

/** @param {Schedule} schedule @param {Scheduling} scheduling */
function repeats({ cron, after, cronText, timeZone }, { schedulePresets, conversions }) {
  if (after)
    return `After each run of “${conversions.find(({ key }) => key === after)?.displayName ?? after}”`;
  return twoLines(schedulePresets.find((preset) => preset.cron === cron)?.label ?? cronText, timeZone);
}

/** @param {Schedule} schedule */
const nextRun = ({ waitingRuns, nextRuns, timeZone }) =>
  waitingRuns ? `${counted(waitingRuns, "run")} waiting` : momentIn(nextRuns[0], timeZone);

/** @param {Scheduling} scheduling @returns {Column<Row>[]} */
function columnsOf(scheduling) {
  return [
    {
      label: "Schedule",
      look: "lead prose",
      cell: ({ conversion, ...each }) =>
        twoLines(nameOf(each), conversion?.displayName !== nameOf(each) && conversion?.displayName),
    },
    {
      label: "Status",
      look: "aside",
      cell: (each) => statusBadge(each.active ? (obstacle(each) ? "STOPPED" : "ACTIVE") : "PAUSED"),
    },
    { label: "Takes", look: "prose span", cell: (each) => twoLines(filterText(each), terms(each)) },
    {
      label: "Repeats",
      look: "prose half",
      cell: (each) => repeats(each, scheduling),
    },
    {
      label: "Next run",
      look: "prose half",
      cell: (each) => (obstacle(each) ? h("span", "bad", obstacle(each)) : nextRun(each)),
    },
    {
      label: "Last run",
      look: "prose half",
      cell: (each) => twoLines(momentIn(each.lastRunAt, each.timeZone) ?? "Never", lastOutcome(each)),
    },
    { label: "Owner", look: "half", cell: ({ owner }) => owner.name },
  ];
}

/** @param {object} page @param {AbortSignal} signal */
async function load(page, signal) {
  const { schedules, conversions } = await ask(SCHEDULES, page, signal);
  const nodes = schedules.nodes.map((each) =>
    Object.assign(each, { conversion: conversions.find(({ key }) => key === each.conversionKey) }),
  );
  return { ...schedules, nodes };
}

/** @param {Visit} visit */
export async function schedulesPage({ viewer, signal }) {
  const scheduling = await ask(SCHEDULING, {}, signal);
  const mayChange = hasRole(viewer, "OPERATOR");
  const offered = scheduling.conversions.filter(({ type }) => type === "SCHEDULE");
  const schedulable = offered.find(({ key }) => key === "sales.scheduled-invoice") ?? offered[0];

  /** @param {Schedule} schedule */
  function rowActions(schedule) {
    const { key, active, ownerMaySubmit, canEdit } = schedule;
    /** @param {string} label @param {(schedule: Schedule, by: typeof viewer) => Promise<unknown>} act */
    const action = (label, act, name = label) =>
      button(label, () => act(schedule, viewer).finally(() => list.refresh()), {
        class: "quiet",
        name: `${name} ${key}`,
        "aria-label": `${label} ${nameOf(schedule)}`,
      });
    return [
      canEdit && active && !ownerMaySubmit && action("Take over", resume),
      canEdit && action("Edit", edit),
      active ? action("Pause", pause) : (canEdit || ownerMaySubmit) && action("Resume", resume, "Pause"),
      canEdit && action("Delete", remove),
    ];
  }

  const columns = columnsOf(scheduling);
  if (mayChange) columns.push({ label: "Actions", look: "figure span wrapping", cell: rowActions });
  /** @type {PagedTable<Row>} */
  const list = new PagedTable({
    noun: "schedule",
    columns,
    load,
    empty: () =>
      emptyState("No schedules yet", "A schedule converts whatever is ready, each day, week or month."),
    holdsControls: true,
    signal,
  });
  const refreshSoon = throttled(() => list.refresh(), AFTER_EVENT_MS);
  subscribe(RUNS_CHANGED, {}, signal, refreshSoon);
  sweep(SWEEP_MS, signal, refreshSoon);

  const actions =
    mayChange &&
    schedulable &&
    button("New schedule", () => create(schedulable.key, viewer).then(() => list.refresh()), "primary");
  return [
    pageHeader("Schedules", {
      below:
        "Conversions that repeat by themselves, with times in their own zone. One-off runs wait under Runs.",
      actions,
    }),
    card(list.element),
  ];
}
