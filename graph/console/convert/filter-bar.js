/** The row of filter chips, and the search boxes. */

/** @import { Conversion } from "../api/types.js" */
/** @import { Screen } from "./screen.js" */
import { ask } from "../api/http.js";
import { FILTER_VALUES } from "../operations/converting.js";
import { button, menu } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { day, words } from "../ui/format.js";
import { debounced } from "../ui/timing.js";
import { chooseDates, chooseValues } from "./filter-dialogs.js";
import { ANY_DATE, CUSTOM_DATES, DATE_PRESETS } from "./filters.js";

/** @param {string} label @param {string} value */
const chipText = (label, value) => [h("span", "muted", label), " ", h("b", "", value)];

/** @param {string} dates */
const datesText = (dates) => (dates === ANY_DATE ? "Any date" : words(dates));

/** @param {string | null} from @param {string | null} to */
function rangeText(from, to) {
  if (from) return to ? `${from} – ${to}` : `From ${from}`;
  return to ? `Up to ${to}` : datesText(ANY_DATE);
}

/** @param {Conversion} conversion @param {AbortSignal} signal */
export async function placesInRules({ key, filterRules }, signal) {
  /** @type {Screen["allowedPlaces"]} */
  const allowed = {};
  for (const field of ["company", "branch"]) {
    if (!filterRules.some((rule) => rule.field === field)) continue;
    const { filterValues } = await ask(FILTER_VALUES, { conversion: key, field, first: 1_000 }, signal);
    allowed[field] = filterValues.map(({ value }) => value);
  }
  return allowed;
}

/** @param {Screen} screen @param {"company" | "branch"} field @param {string[]} offered */
function placeChip({ filters, refilter, allowedPlaces }, field, offered) {
  const label = filters.label(field);
  const chosen = filters[field];
  if (!label || (offered.length < 2 && chosen === (offered[0] ?? null))) return null;
  const allowed = offered.filter((code) => allowedPlaces[field]?.includes(code) ?? true);
  const items = ["", ...allowed].map((code) =>
    button(code || "All", () => refilter({ branch: "", [field]: code })),
  );
  return menu(chipText(label, chosen ?? "All"), items, { class: "chip", name: field });
}

/** @param {Screen} screen */
function dateChip(screen) {
  const { filters, refilter } = screen;
  const label = filters.label("date");
  const { dateFrom = null, dateTo = null } = filters.filter;
  const text =
    filters.dates === CUSTOM_DATES ? rangeText(day(dateFrom), day(dateTo)) : datesText(filters.dates);
  const items = [
    [...DATE_PRESETS, ANY_DATE].map((date) =>
      button(datesText(date), () => refilter({ date, from: [], to: [] })),
    ),
    button("Custom range…", () => chooseDates(screen)),
  ];
  return label && menu(chipText(label, text), items, { class: "chip", name: "date" });
}

/** @param {Screen} screen */
export function filterChips(screen) {
  const { filters, refilter } = screen;
  const used = filters.optional.filter(({ values }) => values.length);
  const unused = filters.optional.filter(({ values }) => !values.length);
  return [
    placeChip(screen, "company", filters.companies),
    placeChip(screen, "branch", filters.branches),
    dateChip(screen),
    filters.importId &&
      button([chipText("Import", "One file's returns"), " ×"], () => refilter({ import: [] }), {
        class: "chip",
        title: "Show the other returns too",
      }),
    used.map((shown) => {
      const { field, label, values } = shown;
      const text = values.length > 2 ? `${values.length} values` : values.join(", ");
      const remove = { class: "chip", "aria-label": `Remove the ${label} filter` };
      return h(
        "span",
        "joined",
        button(chipText(label, text), () => chooseValues(screen, shown), { class: "chip", name: field }),
        button("×", () => refilter({ [`is.${field}`]: [] }), remove),
      );
    }),
    unused.length > 0 &&
      menu(
        "+ Add filter",
        unused.map((shown) => button(shown.label, () => chooseValues(screen, shown))),
        { class: "chip dashed" },
      ),
    Object.keys(filters.cleared).length > 0 &&
      button("Clear filters", () => refilter(filters.cleared), "quiet"),
  ];
}

/** @param {Screen} screen @param {string} name in the URL @param {string} label */
export function filterSearch({ filters, selection, refilter, signal }, name, label) {
  const box = h("input", {
    type: "search",
    name,
    "aria-label": label,
    placeholder: label,
    value: filters.query.get(name),
  });
  const search = () => {
    const text = box.value.trim();
    if (!signal.aborted && text !== (filters.query.get(name) ?? "")) refilter({ [name]: text || [] });
  };
  // With a selection, searching asks a question, which must not interrupt the typing.
  box.addEventListener(
    "input",
    debounced(() => selection.isEmpty && search()),
  );
  box.addEventListener("change", search);
  return box;
}
