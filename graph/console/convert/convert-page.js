/** The Convert screen. */

/** @import { Conversion } from "../api/types.js" */
/** @import { Visit } from "../shell/router.js" */
/** @import { Screen } from "./screen.js" */
import { ask } from "../api/http.js";
import { subscribe, sweep } from "../api/live.js";
import { runsList } from "../batches/runs.js";
import { printDocuments } from "../documents/print.js";
import { RUNS_CHANGED } from "../operations/batches.js";
import { CONVERSIONS } from "../operations/converting.js";
import { scheduleDialog } from "../schedules/schedule-dialog.js";
import { hasRole } from "../shell/roles.js";
import { address, setQuery } from "../shell/router.js";
import { button, menu, tabs } from "../ui/controls.js";
import { draw, h } from "../ui/dom.js";
import { capitalised, nounOf, plural, words } from "../ui/format.js";
import { deadEnd, link, pageHeader } from "../ui/page.js";
import { supersedingSignals, throttled } from "../ui/timing.js";
import { Previewer } from "./bar/previewer.js";
import { SelectionBar } from "./bar/selection-bar.js";
import { filterChips, filterSearch, placesInRules } from "./filter-bar.js";
import { askAboutSelection } from "./filter-dialogs.js";
import { Filters } from "./filters.js";
import { linesTab } from "./lines-tab.js";
import { keepToListedLines } from "./listed-lines.js";
import { showReceipt } from "./receipt.js";
import { recordsTab } from "./records-tab.js";
import { Selection } from "./selection.js";
import { submit } from "./submit.js";

const LAST_USED = "batchwright.conversion";
const USUAL = "sales.order-to-invoice";
const REFRESH_MS = 2_000;
// No event tells of a document that was saved or imported.
const SWEEP_MS = 15_000;

/** Kept on leaving, so that the ticks are still there after a look at a document. @type {{ view: string, work: Work } | null} */
let lastVisit = null;

/** @typedef {Pick<Screen, "selection" | "options" | "lineNames">} Work */

/** @param {Visit} visit */
export async function convertPage(visit) {
  const { conversions, companies, tenant } = await ask(CONVERSIONS, {}, visit.signal);
  const byKey = (/** @type {string | null} */ key) => conversions.find((each) => each.key === key);
  const kind = visit.query.get("kind");
  visit.query.delete("kind");
  const likely = [byKey(localStorage.getItem(LAST_USED)), byKey(USUAL), ...conversions].filter(Boolean);
  const conversion = visit.id
    ? byKey(visit.id)
    : (likely.find((each) => each?.sourceKind === kind) ?? likely[0]);
  if (!conversion)
    return deadEnd(
      "Conversion not available",
      "Its definition is inactive, incomplete or not open to your key. Ask an admin to check it.",
      conversions.map(({ key, displayName }) => link(address("convert", key), displayName, "button")),
    );
  localStorage.setItem(LAST_USED, conversion.key);
  history.replaceState(history.state, "", address("convert", conversion.key, visit.query));
  return convertScreen(visit, conversions, {
    conversion,
    filters: new Filters(visit.query, conversion, companies, visit.viewer),
    allowedPlaces: await placesInRules(conversion, visit.signal),
    canSendMail: tenant.canSendMail,
  });
}

/** Calls `refresh` whenever what is open may have changed. @param {() => void} refresh @param {AbortSignal} signal */
function keepFresh(refresh, signal) {
  const soon = throttled(() => signal.aborted || refresh(), REFRESH_MS);
  /** @type {Map<string, string>} */
  const statuses = new Map();
  subscribe(RUNS_CHANGED, {}, signal, ({ batchesChanged: { id, status } }) => {
    if (statuses.get(id) !== status) soon();
    statuses.set(id, status);
  });

  document.addEventListener("visibilitychange", () => document.hidden || soon(), { signal });
  sweep(SWEEP_MS, signal, soon);
}

/** @param {Visit} visit @param {Conversion[]} conversions @param {Pick<Screen, "conversion" | "filters" | "allowedPlaces" | "canSendMail">} given */
function convertScreen({ query, viewer, signal }, conversions, given) {
  const { conversion, filters } = given;
  const prints = conversion.type === "PRINT";
  const noun = nounOf(conversion.sourceKind);

  const view = () => JSON.stringify([conversion, filters.filter]);
  const work =
    lastVisit?.view === view()
      ? lastVisit.work
      : { selection: new Selection(conversion), options: {}, lineNames: new Map() };
  const { selection } = work;
  signal.addEventListener("abort", () => (lastVisit = selection.isEmpty ? null : { view: view(), work }));

  const previewer = new Previewer({ ...given, ...work, signal });
  /** @type {Screen} */
  const screen = { ...given, ...work, noun, previewer, refilter, signal, viewer };
  const bar = new SelectionBar(screen, prints || hasRole(viewer, "SUBMITTER") ? act : null);
  const chips = h("div", "actions");
  const search = filterSearch(screen, "search", `Search ${plural(noun)}`);
  const lineSearch = filterSearch(screen, "item", "Search items");
  const nextTabSignal = supersedingSignals(signal);
  /** @type {{ element: HTMLElement, refresh: () => void } | null} */
  let sources = null;

  const names = {
    records: capitalised(plural(noun)),
    ...(!prints && { lines: `${capitalised(noun)} lines`, runs: "Recent runs" }),
  };
  const lists = tabs(names, (tab, panel) => {
    const tabSignal = nextTabSignal();
    const { company, branch } = filters;
    filters.apply({ tab: tab === "records" ? [] : tab });
    // Only the lines tab can show what an item search leaves.
    if (tab !== "lines") filters.apply({ item: [] });
    showSearches();
    setQuery(query);
    draw(chips, filterChips(screen));
    lineSearch.hidden = tab !== "lines";
    bar.element.hidden = tab === "runs";
    bar.countsLines = tab === "lines";
    bar.show();
    sources = tab === "runs" ? null : (tab === "lines" ? linesTab : recordsTab)(screen, tabSignal);
    const scope = { conversion: conversion.key, company, branch };
    draw(panel, sources?.element ?? runsList(scope, query.get("status"), tabSignal));
  });

  function showSearches() {
    for (const box of [search, lineSearch])
      if (box.value.trim() !== (query.get(box.name) ?? "")) box.value = query.get(box.name) ?? "";
  }

  function reload() {
    lists.open(query.get("tab"));
    previewer.outdate();
  }

  /** @type {Screen["refilter"]} */
  async function refilter(changes) {
    if (!(await askAboutSelection(screen))) return showSearches();
    filters.apply(changes);
    keepToListedLines(screen);
    reload();
  }

  async function act() {
    if (prints) return printDocuments(conversion.key, [...selection.recordIds]);
    const receipt = await (conversion.type === "SCHEDULE" ? scheduleDialog(screen) : submit(screen));
    if (!receipt) return;
    selection.reset();
    bar.resetOptions();
    if (signal.aborted) return;
    lists.open("runs");
    showReceipt(screen, receipt);
  }

  // It follows the control that was used last, so the main button is two keys away from any row.
  const skip = button("Skip to the submit button", () => bar.focus(), "skip");
  lists.element.addEventListener("input", ({ target }) => {
    const cell = /** @type {HTMLElement} */ (target).closest("td, th");
    if (skip.parentElement !== cell) cell?.append(skip);
  });
  keepFresh(() => {
    sources?.refresh();
    previewer.recheck();
  }, signal);
  lists.open(query.get("tab"));
  if (selection.all) keepToListedLines(screen);

  const switchTo = (/** @type {string} */ key) => {
    const carried = new URLSearchParams(query);
    carried.delete("tab");
    carried.delete("import");
    location.hash = address("convert", key, carried);
  };
  const others = conversions.filter((each) => each !== conversion);
  const below = `${words(conversion.sourceKind)} → ${conversion.targetKind ? words(conversion.targetKind) : "PDF"}`;
  const actions = [
    button("Refresh", reload),
    others.length > 0 &&
      menu(
        "Switch conversion",
        others.map(({ key, displayName }) => button(displayName, () => switchTo(key))),
      ),
  ];
  return [
    pageHeader(conversion.displayName, { below, actions }),
    h("div", { class: "toolbar", role: "search" }, chips, h("div", "actions searches", lineSearch, search)),
    lists.element,
    bar.element,
  ];
}
