/** The form of a repeating schedule, for making one and for changing one. */

/** @import { SCHEDULING as Scheduling } from "#api" */
/** @import { Condition, Filter, Schedule } from "../api/types.js" */
import { randomKey } from "../api/change-once.js";
import { ask, change, Refused, Unanswered } from "../api/http.js";
import { seenWith } from "../api/seen.js";
import { PREVIEW_SCHEDULE, SAVE_SCHEDULE } from "../operations/schedules.js";
import { draw, h } from "../ui/dom.js";
import { messageOf, notice } from "../ui/feedback.js";
import { counted, nounOf } from "../ui/format.js";
import { field, input, select } from "../ui/forms/inputs.js";
import { optionFields } from "../ui/forms/options.js";
import { changedFields } from "../ui/forms/record-form.js";
import { debounced, supersedingSignals } from "../ui/timing.js";
import { cronEditor } from "./cron-builder.js";
import { filterEditor } from "./filter-editor.js";
import { rulesEditor } from "./rules-editor.js";

/**
 * @typedef {{ conversion: string, label: string | null, cron: string, after: string | null,
 *   timeZone: string | null, filter: Filter, filterRules: Condition[] | null, options: Record<string, unknown> }} Settings
 */

const USUAL_CRON = "0 18 * * 1-5";
const DOCUMENT_DATE = "documentDate"; // a fixed one would be given to every future run
const DID_ARRIVE =
  "Your earlier save did arrive, without the changes that you have made since. Edit the schedule in the list.";

/** @param {Schedule} schedule @returns {Settings} */
const settingsOf = ({
  conversionKey,
  label,
  cron,
  after,
  timeZone,
  hasOwnTimeZone,
  filter,
  filterRules,
  options,
}) => ({
  conversion: conversionKey,
  label,
  cron,
  after,
  timeZone: hasOwnTimeZone ? timeZone : null,
  filter,
  filterRules,
  options: /** @type {Record<string, unknown>} */ (options),
});

/** @param {Scheduling} scheduling @param {Schedule | Pick<Settings, "conversion" | "filter" | "options">} start one to change, or what a new one begins with */
export function repeatForm({ schedulePresets, tenant, companies, conversions }, start) {
  const stored = "key" in start ? start : null;
  const key = stored?.key ?? `schedule-${randomKey(4)}`;
  const blank = { label: null, cron: USUAL_CRON, after: null, timeZone: null, filterRules: null };
  const draft = structuredClone("key" in start ? settingsOf(start) : { ...blank, ...start });
  const schedulable = conversions.filter(({ type }) => type === "SCHEDULE");
  const chosen = () => schedulable.find((each) => each.key === draft.conversion);
  const noun = () => nounOf(chosen()?.sourceKind ?? "Record");
  const [ofConversion, outlook] = [
    h("div", "contents"),
    h("div", { "aria-live": "polite", class: "outlook" }),
  ];
  const filter = filterEditor(draft.filter, companies);
  const usualZone = () =>
    companies.find(({ code }) => code === draft.filter.company)?.timeZone ?? tenant.timeZone;
  const earlier = () => conversions.filter(({ targetKind }) => targetKind === chosen()?.sourceKind);
  const timing = cronEditor(draft, schedulePresets, usualZone, earlier);
  const nextSignal = supersedingSignals();
  let rules = drawConversion();
  const opened = structuredClone(draft);
  const unanswered = new Set();

  function drawConversion() {
    const offered = chosen()?.options.filter((each) => each.key !== DOCUMENT_DATE) ?? [];
    if (chosen())
      draft.options = Object.fromEntries(offered.map((each) => [each.key, draft.options[each.key]]));
    const editor = rulesEditor(draft, chosen()?.filterRules ?? [], noun(), filter.requireValue);
    const options = h("div", "actions", optionFields(offered, draft.options));
    draw(
      ofConversion,
      editor.element,
      offered.length > 0 && h("fieldset", "", h("legend", "", "Options"), options),
    );
    return editor;
  }

  /** Only what was touched, since setting the filter again could widen the schedule to this user's branches. */
  const changes = () => (stored ? changedFields(opened, draft) : draft);

  /** @param {string} records */
  const taking = (records) =>
    draft.after
      ? `The filter matches ${records} now. No run takes what was made before the schedule.`
      : `A run now would take ${records}.`;

  async function count() {
    const [signal, named] = [nextSignal(), rules.named()];
    try {
      const input = { key, ...changes(), filterRules: named };
      const { previewSchedule: found } = await ask(PREVIEW_SCHEDULE, { input }, signal);
      named.forEach((rule, index) => rules.show(rule, found.rules[index]));
      const text = found.records === null ? "A rule is invalid." : taking(counted(found.records, noun()));
      draw(outlook, notice(found.records === null ? "warn" : "busy", h("b", "", text)));
    } catch (error) {
      if (!signal.aborted) draw(outlook, notice("warn", messageOf(error)));
    }
  }

  async function create() {
    const input = { key, expectedVersion: "", ...draft, label: draft.label ?? chosen()?.displayName };
    const sent = JSON.stringify(input);
    try {
      await change(SAVE_SCHEDULE, { input }, seenWith(tenant)); // read when the form was opened
    } catch (error) {
      if (error instanceof Unanswered) unanswered.add(sent);
      const isTaken = error instanceof Refused && error.errors[0].path?.includes("expectedVersion");
      if (!unanswered.size || !isTaken) throw error;
      // The key is random, so it is taken by a save from this form.
      if (unanswered.size > 1 || !unanswered.has(sent)) throw new Error(DID_ARRIVE, { cause: error });
    }
  }

  async function save() {
    if (!stored) return create();
    if (Object.keys(changes()).length)
      await change(SAVE_SCHEDULE, { input: { key, expectedVersion: stored.version, ...changes() } });
  }

  const names = new Map([[draft.conversion, "One that is switched off"]]);
  for (const each of schedulable) names.set(each.key, each.displayName);
  const conversion = select(draft, "conversion", [...names]);
  conversion.addEventListener("input", () => {
    rules = drawConversion();
    timing.drawChoices();
  });
  const refresh = debounced(() => Promise.all([timing.showUpcoming(), count()]));
  const element = h(
    "div",
    { class: "stack", oninput: refresh },
    h(
      "div",
      "fields",
      field("Name", input(draft, "label", { maxlength: 200, placeholder: chosen()?.displayName })),
      names.size > 1 && field("Conversion", conversion),
    ),
    timing.element,
    filter.element,
    ofConversion,
    outlook,
  );
  count();
  return { element, save };
}
