/** The dialog of a SCHEDULE conversion: run now, once, or again and again. */

/** @import { Submitted } from "../convert/submit.js" */
/** @import { Screen } from "../convert/screen.js" */
import { ask } from "../api/http.js";
import { submit } from "../convert/submit.js";
import { SCHEDULING } from "../operations/schedules.js";
import { address } from "../shell/router.js";
import { conditionText } from "../ui/conditions.js";
import { formDialog } from "../ui/dialog.js";
import { draw, h } from "../ui/dom.js";
import { notice, toast } from "../ui/feedback.js";
import { field, input } from "../ui/forms.js";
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
  const repeating = repeatForm(await ask(SCHEDULING), {
    conversion: conversion.key,
    filter: filters.undated,
    options,
  });
  const draft = { label: null, runAt: "" };
  const fields = h("div", "stack");
  let mode = selection.isEmpty ? "repeat" : "now";
  /** @type {Submitted | null} */
  let receipt = null;

  function drawFields() {
    if (mode === "repeat") return draw(fields, repeating.element);
    const runAt = input(draft, "runAt", { type: "datetime-local", required: true });
    const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
    draw(
      fields,
      h(
        "div",
        "fields",
        field("Name", input(draft, "label", { maxlength: 200, placeholder: conversion.displayName })),
        mode === "once" && field("Run at", runAt, `In your time zone, ${zone}`),
      ),
      unappliedRules(screen),
    );
  }

  async function run() {
    const { label, runAt } = draft;
    if (mode !== "repeat") {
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

  const modes = Object.entries(MODES).map(([value, [title, detail]]) => {
    const onchange = () => {
      mode = value;
      drawFields();
    };
    const disabled = selection.isEmpty && value !== "repeat";
    const radio = h("input", { type: "radio", name: "mode", checked: value === mode, disabled, onchange });
    return h(
      "label",
      "choice",
      radio,
      h("span", "", h("b", "", title), h("small", "", disabled ? "Select something first." : detail)),
    );
  });
  drawFields();
  const body = [h("div", { class: "choices", role: "radiogroup", "aria-label": "When" }, modes), fields];
  await formDialog("When should this run?", body, "Confirm", run, "wide");
  return receipt;
}
