/** Warning before a change reaches work that is under way. */

/** @import { Definition } from "../../api/types.js" */
/** @import { Draft } from "../../ui/forms/inputs.js" */
import { ask } from "../../api/http.js";
import { DEFINITION_USE } from "../../operations/setup.js";
import { nameOf } from "../../schedules/schedule-actions.js";
import { confirmed } from "../../ui/dialogs/dialog.js";
import { h } from "../../ui/dom.js";
import { bullets } from "../../ui/feedback.js";
import { counted } from "../../ui/format.js";
import { changedFields } from "../../ui/forms/record-form.js";

const ONLY_SHOWN = ["displayName", "filters", "columns"];

/** Resolves to whether it was saved. @param {Definition} stored @param {Draft} draft @param {() => Promise<unknown>} save */
export async function saveMindingUse(stored, draft, save) {
  const changed = Object.keys(changedFields(stored, draft));
  const matters = stored.active && changed.some((name) => !ONLY_SHOWN.includes(name));
  const use = matters ? await ask(DEFINITION_USE, { key: stored.key }) : null;
  const batches = use?.batches.totalCount ?? 0;
  const schedules =
    use?.schedules.nodes.filter((each) => each.active && each.conversionKey === stored.key) ?? [];
  if (!batches && !schedules.length) return save().then(() => true);

  const ofBatches = draft.active
    ? "The rest is converted with the new action, criteria and stock check."
    : "Unless you switch this on again soon, the lines that are left fail.";
  const ofSchedules =
    draft.active && draft.type === "SCHEDULE"
      ? "The change holds from the next run."
      : "Every run fails until you undo this.";
  const names = schedules.map(nameOf).join(", ");
  const consequences = bullets([
    batches > 0 && [h("b", "", `${counted(batches, "unfinished batch")}.`), " ", ofBatches],
    schedules.length > 0 && [
      h("b", "", `${counted(schedules.length, "schedule")}: ${names}.`),
      " ",
      ofSchedules,
    ],
  ]);
  return confirmed(
    `${stored.displayName} is in use`,
    consequences,
    draft.active ? "Save anyway" : "Switch it off",
    save,
  );
}
