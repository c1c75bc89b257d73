/** The repeating schedules. */

/** @import { Conversion, Schedule } from "../api/types.js" */
/** @import { Visit } from "../shell/router.js" */
/** @import { Column } from "../ui/table.js" */
import { ask, change } from "../api/http.js";
import { CONVERSIONS } from "../operations/converting.js";
import { DELETE_SCHEDULE, SAVE_SCHEDULE, SCHEDULES, SCHEDULING } from "../operations/schedules.js";
import { hasRole } from "../shell/roles.js";
import { address } from "../shell/router.js";
import { button } from "../ui/controls.js";
import { confirmed, formDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { badge, emptyState } from "../ui/feedback.js";
import { briefMoment } from "../ui/format.js";
import { field, input } from "../ui/forms.js";
import { link, pageHeader } from "../ui/page.js";
import { PagedTable } from "../ui/paged-table.js";
import { twoLines } from "../ui/table.js";
import { filterText, repeatFields } from "./repeat-form.js";

/** @typedef {{ label: string, cron: string }[]} Presets */

/** @param {Schedule} schedule */
const nameOf = ({ label, key }) => label ?? key;

/** @param {Schedule} schedule @param {Conversion[]} conversions @param {Presets} presets */
function edit(schedule, conversions, presets) {
  const { key, label, cron, timeZone, filterRules, conversionKey } = schedule;
  const draft = { key, label, cron, timeZone, filterRules };
  const conversion = conversions.find((each) => each.key === conversionKey) ?? {
    key: conversionKey,
    filterRules: [],
  };
  const body = [
    field(
      "Name",
      input(draft, "label", { maxlength: 200 }),
      "Saving makes you the owner: it then runs with your rights.",
    ),
    repeatFields(draft, conversion, schedule.filter, presets),
  ];
  // An untouched zone is left out, so that a schedule that follows its company's goes on doing so.
  const run = () =>
    change(SAVE_SCHEDULE, {
      input: { ...draft, timeZone: draft.timeZone === timeZone ? undefined : draft.timeZone },
    });
  return formDialog("Edit schedule", body, "Save", run, "wide");
}

/** @param {Visit} visit */
export async function schedulesPage({ viewer, signal }) {
  const [{ conversions }, { schedulePresets }] = await Promise.all([ask(CONVERSIONS), ask(SCHEDULING)]);
  const mayChange = hasRole(viewer, "OPERATOR");
  const schedulable = conversions.find(({ type }) => type === "SCHEDULE");

  /** @param {Schedule} schedule */
  function rowActions(schedule) {
    const { key, active } = schedule;
    const remove = () => change(DELETE_SCHEDULE, { key });
    const actions = {
      Edit: () => edit(schedule, conversions, schedulePresets),
      [active ? "Pause" : "Resume"]: () => change(SAVE_SCHEDULE, { input: { key, active: !active } }),
      Delete: () =>
        confirmed(
          `Delete ${nameOf(schedule)}?`,
          "It stops running. Its batches stay.",
          "Delete schedule",
          remove,
        ),
    };
    return Object.entries(actions).map(([label, act]) =>
      button(label, () => act().then(() => list.reload()), {
        class: "quiet",
        "aria-label": `${label} ${nameOf(schedule)}`,
      }),
    );
  }

  /** @type {Column<Schedule>[]} */
  const columns = [
    {
      label: "Schedule",
      look: "lead prose",
      cell: (each) =>
        twoLines(
          nameOf(each),
          conversions.find(({ key }) => key === each.conversionKey)?.displayName ?? each.conversionKey,
        ),
    },
    { label: "Status", look: "aside", cell: ({ active }) => badge(active ? "ACTIVE" : "PAUSED") },
    {
      label: "Takes",
      look: "prose span",
      cell: (each) =>
        twoLines(
          filterText(each.filter),
          each.lastError && h("span", "bad", `The last run failed: ${each.lastError}`),
        ),
    },
    {
      label: "Repeats",
      look: "prose",
      cell: ({ cron, cronText, timeZone }) =>
        twoLines(schedulePresets.find((preset) => preset.cron === cron)?.label ?? cronText, timeZone),
    },
    { label: "Next run", cell: ({ nextRuns }) => briefMoment(nextRuns[0]) },
    { label: "Last run", cell: ({ lastRunAt }) => briefMoment(lastRunAt) ?? "Never" },
    { label: "Owner", look: "minor", cell: ({ owner }) => owner.name },
  ];
  if (mayChange) columns.push({ label: "Actions", look: "figure span", cell: rowActions });

  /** @type {PagedTable<Schedule>} */
  const list = new PagedTable({
    noun: "schedule",
    columns,
    load: async (page, signal) => (await ask(SCHEDULES, page, signal)).schedules,
    empty: () =>
      emptyState(
        "No schedules yet",
        "Set the filters of a schedule conversion, press its button and choose to repeat.",
      ),
    signal,
  });
  const actions =
    mayChange && schedulable && link(address("convert", schedulable.key), "New schedule", "button primary");
  return [
    pageHeader("Schedules", {
      below: "Conversions that repeat by themselves. One-off runs wait under Runs.",
      actions,
    }),
    h("section", "card", list.element),
  ];
}
