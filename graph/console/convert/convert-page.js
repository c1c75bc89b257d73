/** The Convert screen. */

/** @import { Conversion, Receipt } from "../api/types.js" */
/** @import { Visit } from "../shell/router.js" */
/** @import { Screen } from "./screen.js" */
import { ask } from "../api/http.js";
import { subscribe } from "../api/live.js";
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
import { throttled, supersedingSignals } from "../ui/timing.js";
import { filterChips, placesInRules, searchBox } from "./filter-bar.js";
import { askAboutSelection } from "./filter-dialogs.js";
import { Filters } from "./filters.js";
import { linesTab } from "./lines-tab.js";
import { showReceipt } from "./receipt.js";
import { recordsTab } from "./records-tab.js";
import { SelectionBar } from "./selection-bar.js";
import { Selection } from "./selection.js";
import { submit } from "./submit.js";

const LAST_USED = "batchwright.conversion";
const USUAL = "sales.order-to-invoice";
const RECHECK_MS = 3_000;

/** Kept on leaving, so that the ticks are still there after a look at a document. @type {{ view: string, work: Work } | null} */
let lastVisit = null;

/** @typedef {Pick<Screen, "selection" | "options" | "lineNames">} Work */

/** @param {Visit} visit */
export async function convertPage(visit) {
  const { conversions, companies } = await ask(CONVERSIONS, {}, visit.signal);
  const byKey = (/** @type {string | null} */ key) => conversions.find((each) => each.key === key);
  const conversion = visit.id
    ? byKey(visit.id)
    : (byKey(localStorage.getItem(LAST_USED)) ?? byKey(USUAL) ?? conversions[0]);
  if (!conversion)
    return deadEnd(
      "Conversion not available",
      "Its definition is inactive, incomplete or not open to your key. Ask an admin to check it.",
      conversions.map(({ key, displayName }) => link(address("convert", key), displayName, "button")),
    );
  localStorage.setItem(LAST_USED, conversion.key);
  history.replaceState(history.state, "", address("convert", conversion.key, visit.query));
  return convertScreen(
    visit,
    conversion,
    conversions,
    new Filters(visit.query, conversion, companies, visit.viewer),
    await placesInRules(conversion, visit.signal),
  );
}

/** @param {Visit} visit @param {Conversion} conversion @param {Conversion[]} conversions @param {Filters} filters @param {Screen["allowedPlaces"]} allowedPlaces */
function convertScreen({ query, viewer, signal }, conversion, conversions, filters, allowedPlaces) {
  const prints = conversion.type === "PRINT";
  const noun = nounOf(conversion.sourceKind);

  const view = () => JSON.stringify([conversion, filters.filter]);
  const work =
    lastVisit?.view === view()
      ? lastVisit.work
      : { selection: new Selection(conversion), options: {}, lineNames: new Map() };
  const { selection } = work;
  signal.addEventListener("abort", () => (lastVisit = { view: view(), work }));

  /** @type {Screen} */
  const screen = { ...work, conversion, noun, filters, allowedPlaces, warnings: new Map(), refilter, signal };
  const bar = new SelectionBar(screen, prints || hasRole(viewer, "OPERATOR") ? act : null);
  const chips = h("div", "actions");
  const search = searchBox(screen, "search", `Search ${plural(noun)}`);
  const lineSearch = searchBox(screen, "item", "Search items");
  const nextTabSignal = supersedingSignals(signal);

  const names = {
    records: capitalised(plural(noun)),
    ...(!prints && { lines: `${capitalised(noun)} lines`, runs: "Recent runs" }),
  };
  const lists = tabs(names, (tab, panel) => {
    const tabSignal = nextTabSignal();
    const { company, branch } = filters;
    filters.apply({ tab: tab === "records" ? [] : tab });
    setQuery(query);
    draw(chips, filterChips(screen));
    lineSearch.hidden = tab !== "lines" && !filters.lineSearch;
    bar.element.hidden = tab === "runs";
    bar.countsLines = tab === "lines";
    bar.show();
    if (tab === "runs")
      draw(panel, runsList({ conversion: conversion.key, company, branch }, query.get("status"), tabSignal));
    else if (tab === "lines") draw(panel, linesTab(screen, tabSignal));
    else
      draw(
        panel,
        recordsTab(screen, tabSignal, (matching) => bar.setMatching(matching)),
      );
  });

  function reload() {
    lists.open(query.get("tab"));
    bar.outdate();
  }

  /** @type {Screen["refilter"]} */
  async function refilter(changes) {
    if (await askAboutSelection(screen)) {
      filters.apply(changes);
      bar.setMatching(null);
      reload();
    }
    for (const box of [search, lineSearch])
      if (box.value.trim() !== (query.get(box.name) ?? "")) box.value = query.get(box.name) ?? "";
  }

  async function act() {
    if (prints) return printDocuments(conversion.key, [...selection.recordIds]);
    const ofAllMatching = selection.all;
    /** @type {Receipt | null} */
    const receipt = await (conversion.type === "SCHEDULE" ? scheduleDialog(screen) : submit(screen));
    if (!receipt) return;
    selection.reset();
    if (signal.aborted) return;
    lists.open("runs");
    showReceipt(screen, receipt, ofAllMatching);
  }

  // Another batch may take what is ticked here.
  const recheck = throttled(() => selection.all || bar.check(), RECHECK_MS);
  if (!prints) subscribe(RUNS_CHANGED, {}, signal, recheck);
  lists.open(query.get("tab"));

  const switchTo = (/** @type {string} */ key) => {
    const carried = new URLSearchParams(query);
    carried.delete("tab");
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
