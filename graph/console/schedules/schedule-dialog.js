/** The dialog of a SCHEDULE conversion: run now, once, or again and again. */

/** @import { Receipt } from "../api/types.js" */
/** @import { Screen } from "../convert/screen.js" */
import { ask, change } from "../api/http.js";
import { randomKey, submit } from "../convert/submit.js";
import { RULE_MATCHES, SAVE_SCHEDULE, SCHEDULING } from "../operations/schedules.js";
import { address } from "../shell/router.js";
import { conditionText } from "../ui/conditions.js";
import { formDialog } from "../ui/dialog.js";
import { draw, h } from "../ui/dom.js";
import { badge, toast } from "../ui/feedback.js";
import { counted } from "../ui/format.js";
import { field, input } from "../ui/forms.js";
import { repeatFields } from "./repeat-form.js";

const MODES = {
  now: ["Run now", "The batch is queued at once."],
  once: ["Run once, at a set time", "The selection is reserved now and converted then."],
  repeat: ["Repeat on a schedule", "Each run goes by the filters, not by what is ticked."],
};
const USUAL_CRON = "0 18 * * 1-5";

/** What the definition's rules match, for a single run that does not apply them. @param {Screen} screen */
async function ruleCounts({ conversion, filters, selection }) {
  if (!selection.all || !conversion.filterRules.length) return null;
  const { filterRuleMatches } = await ask(RULE_MATCHES, {
    conversion: conversion.key,
    filter: filters.filter,
  });
  const items = filterRuleMatches.map(({ rule, records }) =>
    h("li", "", `${conditionText(rule)}: `, records === null ? badge("INVALID") : counted(records, "record")),
  );
  const note =
    "A single run converts exactly what the filter bar matches. Only a repeating one applies these.";
  return h(
    "fieldset",
    "",
    h("legend", "", "Filter rules"),
    h("p", "muted", note),
    h("ul", "messages", items),
  );
}

/** @param {Screen} screen @returns {Promise<Receipt | null>} null unless a batch was made */
export async function scheduleDialog(screen) {
  const { conversion, filters, options, selection } = screen;
  const [{ schedulePresets, tenant, companies }, rules] = await Promise.all([
    ask(SCHEDULING),
    ruleCounts(screen),
  ]);
  const usualZone = companies.find(({ code }) => code === filters.company)?.timeZone ?? tenant.timeZone;
  const draft = { label: null, runAt: "", cron: USUAL_CRON, timeZone: usualZone, filterRules: null };
  const key = `schedule-${randomKey(4)}`;
  const fields = h("div", "stack");
  let mode = selection.isEmpty ? "repeat" : "now";
  /** @type {Receipt | null} */
  let receipt = null;

  function drawFields() {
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
      mode === "repeat" ? repeatFields(draft, conversion, filters.undated, schedulePresets) : rules,
    );
  }

  async function run() {
    const { label, runAt, cron, timeZone, filterRules } = draft;
    if (mode !== "repeat") {
      receipt = await submit(screen, {
        label,
        runAt: mode === "once" ? new Date(runAt).toISOString() : undefined,
      });
      return;
    }
    const timing = { cron, timeZone: timeZone === usualZone ? null : timeZone };
    // A fixed document date would be given to every future run.
    const taken = { filter: filters.undated, filterRules, options: { ...options, documentDate: null } };
    await change(SAVE_SCHEDULE, {
      input: { key, conversion: conversion.key, label: label ?? conversion.displayName, ...timing, ...taken },
    });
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
