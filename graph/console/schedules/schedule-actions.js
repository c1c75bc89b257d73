/** Making, changing, pausing and deleting a repeating schedule. */

/** @import { Schedule, Viewer } from "../api/types.js" */
import { deleteOnce } from "../api/change-once.js";
import { ask, change } from "../api/http.js";
import { seenWith } from "../api/seen.js";
import { DELETE_SCHEDULE, SAVE_SCHEDULE, SCHEDULING } from "../operations/schedules.js";
import { confirmed, formDialog } from "../ui/dialogs/dialog.js";
import { h } from "../ui/dom.js";
import { repeatForm } from "./repeat-form.js";

/** @param {{ label: string | null, key: string }} schedule */
export const nameOf = ({ label, key }) => label ?? key;

/** @param {string} conversion @param {Viewer} viewer */
export async function create(conversion, { defaultCompany, defaultBranch }) {
  const filter = { company: defaultCompany, branch: defaultBranch, where: [] };
  const form = repeatForm(await ask(SCHEDULING), { conversion, filter, options: {} });
  await formDialog("New schedule", form.element, "Save", form.save, "wide");
}

/** @param {Schedule} schedule @param {Viewer} viewer */
export async function edit(schedule, viewer) {
  const form = repeatForm(await ask(SCHEDULING), schedule);
  const { name } = schedule.owner;
  const ownership =
    name !== viewer.user.name &&
    h(
      "p",
      "",
      `It runs with the rights of ${name}. If you save a change, it becomes yours and runs with your rights.`,
    );
  await formDialog("Edit schedule", [ownership, form.element], "Save", form.save, "wide");
}

/** @param {Schedule} schedule */
export const pause = (schedule) =>
  change(SAVE_SCHEDULE, { input: { key: schedule.key, active: false } }, seenWith(schedule));

/** One whose owner has lost the right to run it can only be resumed by taking it over. @param {Schedule} schedule */
export function resume(schedule) {
  const seen = seenWith(schedule);
  const run = () =>
    change(
      SAVE_SCHEDULE,
      { input: { key: schedule.key, active: true, expectedVersion: schedule.version } },
      seen,
    );
  if (schedule.ownerMaySubmit) return run();
  const advice = `Its owner, ${schedule.owner.name}, may no longer run it. It becomes yours, and runs with your rights.`;
  return formDialog(`Take over ${nameOf(schedule)}?`, h("p", "", advice), "Take over", run);
}

/** @param {Schedule} schedule */
export const remove = (schedule) =>
  confirmed(`Delete ${nameOf(schedule)}?`, "It stops running. Its batches stay.", "Delete schedule", () =>
    deleteOnce(DELETE_SCHEDULE, { key: schedule.key }),
  );
