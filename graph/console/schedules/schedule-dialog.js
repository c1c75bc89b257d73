/** The dialog of a SCHEDULE conversion: run now, once, or again and again. */

/** @import { Screen } from "../convert/screen.js" */
/** @import { Submitted } from "../convert/submit.js" */
import { ask } from "../api/http.js";
import { submit } from "../convert/submit.js";
import { SCHEDULING } from "../operations/schedules.js";
import { hasRole } from "../shell/roles.js";
import { address } from "../shell/router.js";
import { formDialog } from "../ui/dialogs/dialog.js";
import { draw, h } from "../ui/dom.js";
import { notice, toast } from "../ui/feedback.js";
import { conditionText } from "../ui/forms/conditions.js";
import { field, input, radioCards } from "../ui/forms/inputs.js";
import { repeatForm } from "./repeat-form.js";

const MODES = {
  now: ["Run now", "The batch is queued at once."],
  once: ["Run once, at a set time", "The selection is reserved now and converted then."],
  repeat: ["Repeat on a schedule", "Each run goes by the filters, not by what is ticked."],
};

/** @param {Screen} screen */
function unappliedRules({ conversion: { filterRules }, selection }) {
  if (!selection.all || !filterRules.length) return null;
  const rules = filterRules.map(conditionText).join("; ");
  return notice(
    "warn",
    `A single run converts all that is selected. Only a repeating one applies the filter rules: ${rules}.`,
  );
}

/** @param {Screen} screen @returns {Promise<Submitted | null>} null unless a batch was made */
export async function scheduleDialog(screen) {
  const { conversion, filters, options, selection } = screen;
  const repeating =
    hasRole(screen.viewer, "OPERATOR") &&
    repeatForm(await ask(SCHEDULING), {
      conversion: conversion.key,
      filter: filters.undated,
      options,
    });
  if (!repeating && selection.isEmpty) {
    toast("Select something first. Only an operator can make a repeating schedule.");
    return null;
  }
  const draft = { mode: selection.isEmpty ? "repeat" : "now", label: null, runAt: "" };
  const fields = h("div", "stack");

  /** @type {Submitted | null} */
  let receipt = null;

  function drawFields() {
    if (repeating && draft.mode === "repeat") return draw(fields, repeating.element);
    const runAt = input(draft, "runAt", { type: "datetime-local", required: true });
    const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
    draw(
      fields,
      h(
        "div",
        "fields",
        field("Name", input(draft, "label", { maxlength: 200, placeholder: conversion.displayName })),
        draft.mode === "once" &&
          field(
            "Run at",
            runAt,
            `In your time zone, ${zone}. Documents get the company's date at that time.`,
          ),
      ),
      unappliedRules(screen),
    );
  }

  async function run() {
    const { mode, label, runAt } = draft;
    if (!repeating || mode !== "repeat") {
      receipt = await submit(screen, {
        label,
        runAt: mode === "once" ? new Date(runAt).toISOString() : undefined,
      });
      return;
    }
    await repeating.save();
    selection.reset();
    toast("The schedule is saved.");
    location.hash = address("schedules");
  }

  const modes = radioCards(
    "When",
    draft,
    "mode",
    Object.entries(MODES)
      .filter(([value]) => repeating || value !== "repeat")
      .map(([value, [title, detail]]) =>
        selection.isEmpty && value !== "repeat"
          ? [value, title, "Select something first.", true]
          : [value, title, detail],
      ),
  );
  modes.addEventListener("input", drawFields);
  drawFields();
  await formDialog("When should this run?", [modes, fields], "Confirm", run, "wide");
  return receipt;
}
