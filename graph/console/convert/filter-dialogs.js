/** The dialogs of the filter bar: a filter's values, a range of days, and what becomes of the selection. */

/** @import { CONVERSIONS_conversions_filters as ShownField } from "#api" */
/** @import { Screen } from "./screen.js" */
import { ask } from "../api/http.js";
import { FILTER_VALUES } from "../operations/converting.js";
import { chooseDays } from "../ui/dialogs/day-range.js";
import { dialog, formDialog } from "../ui/dialogs/dialog.js";
import { draw, h } from "../ui/dom.js";
import { errorState, loading } from "../ui/feedback.js";
import { number } from "../ui/format.js";
import { checkboxes, input } from "../ui/forms/inputs.js";
import { debounced, supersedingSignals } from "../ui/timing.js";
import { CUSTOM_DATES } from "./filters.js";

const MOST_VALUES = 100;

/** @param {Screen} screen @param {ShownField & { values: string[] }} shown */
export async function chooseValues({ conversion, filters, refilter, signal }, shown) {
  const ticked = new Set(shown.values);
  const draft = { search: null };
  const list = h("div", "value-list", loading());
  const nextSignal = supersedingSignals(signal);

  async function load() {
    const loadSignal = nextSignal();
    const asked = {
      conversion: conversion.key,
      field: shown.field,
      filter: filters.filter,
      first: MOST_VALUES,
    };
    try {
      const { filterValues } = await ask(FILTER_VALUES, { ...asked, ...draft }, loadSignal);
      const absent = [...ticked].filter((value) => !filterValues.some((each) => each.value === value));
      const offered = checkboxes(ticked, [
        ...absent.map((value) => /** @type {[string, string]} */ ([value, value])),
        ...filterValues.map(({ value, label, records }) => {
          const text = [
            h("span", "", label ? `${label} (${value})` : value),
            h("small", "", number(records)),
          ];
          return /** @type {[string, Node[]]} */ ([value, text]);
        }),
      ]);
      draw(
        list,
        offered,
        !filterValues.length && h("p", "muted", "No values match. Try another search or a wider date range."),
        filterValues.length === MOST_VALUES && h("p", "muted", "Search to find the less frequent values."),
      );
    } catch (error) {
      if (!loadSignal.aborted) draw(list, errorState(error, load));
    }
  }

  load();
  const search = input(draft, "search", {
    type: "search",
    "aria-label": "Search values",
    placeholder: "Search",
  });
  search.addEventListener("input", debounced(load));
  if (await formDialog(`Filter by ${shown.label}`, [search, list], "Apply"))
    await refilter({ [`is.${shown.field}`]: [...ticked] });
}

/** @param {Screen} screen */
export async function chooseDates({ filters, refilter }) {
  const days = await chooseDays({ from: filters.query.get("from"), to: filters.query.get("to") }, false);
  if (days) await refilter({ date: CUSTOM_DATES, from: days.from ?? [], to: days.to ?? [] });
}

/** Resolves to whether to go on. @param {Screen} screen */
export async function askAboutSelection({ noun, selection }) {
  if (selection.loading) selection.reset();
  if (selection.isEmpty) return true;
  const advice = selection.all
    ? `Every matching ${noun} is selected. If you keep the selection, it becomes what the list then shows.`
    : selection.followsList
      ? "If you keep the selection, the selected lines that the list no longer shows are dropped."
      : "What you ticked can stay selected, even where the list no longer shows it.";
  const clear = { label: "Clear selection", run: () => selection.reset() };
  return Boolean(
    await dialog("Keep your selection?", h("p", "", advice), [
      clear,
      { label: "Keep selection", look: "primary" },
    ]),
  );
}
