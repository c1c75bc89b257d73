/** Choosing when a schedule repeats: a preset, one built from its parts, or after another conversion. */

/** @import { Choices, Draft } from "../ui/forms/inputs.js" */
import { ask } from "../api/http.js";
import { CRON_RUNS } from "../operations/schedules.js";
import { draw, h } from "../ui/dom.js";
import { messageOf } from "../ui/feedback.js";
import { momentIn } from "../ui/format.js";
import { checkboxes, field, input, select, timeZones, verbatim } from "../ui/forms/inputs.js";
import { supersedingSignals } from "../ui/timing.js";

const CUSTOM = "custom";
const AFTER = "after:"; // and a conversion's key
const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
const MONTH_DAYS = verbatim(Array.from({ length: 28 }, (_, index) => String(index + 1)));
const FREQUENCIES = {
  hour: "Every hour",
  day: "Every day",
  week: "Every week",
  month: "Every month",
  cron: "By a cron expression",
};

/** @param {Draft} draft its `cron` is kept up to date @param {string} frequency the one to start on */
function builder(draft, frequency) {
  const parts = { frequency, time: "18:00", minute: 0, monthDay: "1", weekdays: new Set(["MON"]) };
  const region = h("div", "contents");

  function compose() {
    const [hour, minute] = (parts.time ?? "").split(":").map(Number);
    draft.cron =
      {
        hour: `${parts.minute} * * * *`,
        day: `${minute} ${hour} * * *`,
        week: `${minute} ${hour} * * ${[...parts.weekdays].join(",")}`,
        month: `${minute} ${hour} ${parts.monthDay} * *`,
      }[parts.frequency] ?? draft.cron;
  }

  function drawParts() {
    const time = field("At", input(parts, "time", { type: "time", required: true }));
    const days = checkboxes(
      parts.weekdays,
      WEEKDAYS.map((name) => [name.toUpperCase(), name]),
    );
    const controls = {
      hour: field("At minute", input(parts, "minute", { type: "number", min: 0, max: 59, required: true })),
      day: time,
      week: [time, h("div", { class: "actions whole", role: "group", "aria-label": "Days" }, days)],
      month: [field("On day", select(parts, "monthDay", [...MONTH_DAYS, ["L", "Last"]])), time],
      cron: field(
        "Cron expression",
        input(draft, "cron", { required: true }),
        "Minute, hour, day, month, weekday",
      ),
    };
    draw(region, controls[/** @type {keyof controls} */ (parts.frequency)]);
  }

  compose();
  drawParts();
  const frequencies = select(parts, "frequency", Object.entries(FREQUENCIES), { onchange: drawParts });
  return h(
    "fieldset",
    { oninput: compose },
    h("legend", "", "Build a schedule"),
    h("div", "fields", field("Repeats", frequencies), region),
  );
}

/**
 * @param {{ cron: string, after: string | null, timeZone: string | null }} draft
 * @param {{ label: string, cron: string }[]} presets
 * @param {() => string} usualZone the one that holds while the draft has none
 * @param {() => { key: string, displayName: string }[]} earlier the conversions that make what it takes
 */
export function cronEditor(draft, presets, usualZone, earlier) {
  const byClock = presets.some(({ cron }) => cron === draft.cron) ? draft.cron : CUSTOM;
  const choice = { preset: draft.after ? AFTER + draft.after : byClock };
  const when = h("div", "contents");
  const custom = h("div", "", choice.preset === CUSTOM && builder(draft, "cron"));
  const upcoming = h("p", { class: "muted", role: "status" });
  const nextSignal = supersedingSignals();

  async function showUpcoming() {
    const signal = nextSignal();
    if (draft.after) return draw(upcoming, "It runs each time such a run ends, on what that run made.");
    const [cron, timeZone] = [draft.cron, draft.timeZone ?? usualZone()];
    try {
      const { cronRuns } = await ask(CRON_RUNS, { cron: cron ?? "", timeZone }, signal);
      draw(
        upcoming,
        `Next runs, in ${timeZone}: `,
        cronRuns.map((time) => momentIn(time, timeZone)).join(" · "),
      );
    } catch (error) {
      if (!signal.aborted) draw(upcoming, h("span", "bad", messageOf(error)));
    }
  }

  function choose() {
    draft.after = choice.preset.startsWith(AFTER) ? choice.preset.slice(AFTER.length) : null;
    if (choice.preset !== CUSTOM) draft.cron = draft.after ? "" : choice.preset;
    draw(custom, choice.preset === CUSTOM && builder(draft, "day"));
  }

  /** The conversion that it follows now stays a choice. */
  function drawChoices() {
    const names = new Map(draft.after ? [[draft.after, draft.after]] : []);
    for (const { key, displayName } of earlier()) names.set(key, displayName);
    /** @type {Choices} */
    const choices = presets.map(({ cron, label }) => [cron, label]);
    for (const [key, name] of names) choices.push([AFTER + key, `After each run of “${name}”`]);
    const preset = select(choice, "preset", [...choices, [CUSTOM, "Custom schedule…"]]);
    preset.addEventListener("input", choose);
    draw(when, field("Schedule", preset));
  }

  const zone = select(draft, "timeZone", [["", "The company's own"], ...timeZones(draft.timeZone)]);
  drawChoices();
  showUpcoming();
  const fields = h("div", "fields", when, field("Time zone", zone));
  return { element: h("div", "stack", fields, custom, upcoming), showUpcoming, drawChoices };
}
