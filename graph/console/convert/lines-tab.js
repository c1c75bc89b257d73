/** The tab of source lines, where a smaller quantity can be typed. */

/** @import { SOURCE_LINES_sourceLines_nodes as SourceLine } from "#api" */
/** @import { Column } from "../ui/tables/table.js" */
/** @import { Screen } from "./screen.js" */
import { ask } from "../api/http.js";
import { documentLink, itemText } from "../documents/fields.js";
import { LINE_COUNT, SOURCE_LINES } from "../operations/converting.js";
import { h, patch } from "../ui/dom.js";
import { statusBadge, toast } from "../ui/feedback.js";
import { capitalised, money, number, typedNumber } from "../ui/format.js";
import { decimalInput } from "../ui/forms/inputs.js";
import { PagedTable } from "../ui/tables/paged-table.js";
import { coverageOf, showTick, tickBox, tickColumn } from "../ui/tables/ticks.js";
import { setListedLines } from "./listed-lines.js";
import { heading, nothingMatches } from "./source-table.js";

/** @param {SourceLine} line */
const nameOf = (line) => `${line.document.number} line ${line.number}`;

/** @param {SourceLine} line */
const reference = (line) => ({ documentId: line.document.id, lineId: line.id });

/** The controls of one row. @param {Screen} screen @param {SourceLine} line */
function rowControls({ selection }, line) {
  const { available } = line.quantities;
  const box = tickBox(`Select ${nameOf(line)}`, (ticked) => selection.setLines([reference(line)], ticked));
  const warning = h("span");
  /** @type {{ typed: string | null }} */
  const draft = { typed: null };
  const quantity = decimalInput(draft, "typed", { "aria-label": `Available on ${nameOf(line)}` });
  let problem = "";

  // An invalid quantity unticks the line, so that a typing error never converts all of it.
  quantity.addEventListener("input", () => {
    problem = Number(draft.typed) > 0 ? "" : quantity.validationMessage || "Type a quantity above zero.";
    if (Number(draft.typed) > Number(available)) quantity.value = typedNumber(available);
    const isAll = Number(draft.typed) >= Number(available);
    selection.noteTyping(line);
    selection.setLines([reference(line)], !problem, isAll ? null : draft.typed);
  });
  quantity.addEventListener("blur", () => {
    if (problem) toast(`${nameOf(line)} is not selected. ${problem}`, "bad");
    problem = "";
    quantity.setCustomValidity("");
    show();
  });

  function show() {
    const typed = selection.typedQuantity(line.id);
    box.checked = selection.hasLine(line.document.id, line.id);
    box.disabled = selection.all;
    quantity.disabled = !selection.takesLines;
    quantity.classList.toggle("edited", typed !== null);
    if (document.activeElement !== quantity || (!quantity.value && !problem))
      quantity.value = typedNumber(typed ?? available);
    return box.checked;
  }
  return { box, quantity, warning, show };
}

/** @param {Screen} screen @param {AbortSignal} signal */
export function linesTab(screen, signal) {
  const { conversion, filters, noun, selection, lineNames, previewer } = screen;
  /** @type {WeakMap<SourceLine, ReturnType<typeof rowControls>>} */
  const controls = new WeakMap();

  /** @param {SourceLine} line */
  function controlsOf(line) {
    const made = controls.get(line) ?? rowControls(screen, line);
    controls.set(line, made);
    return made;
  }

  const tickAll = tickBox("Select all lines", (ticked) => setListedLines(screen, ticked));

  function showSelection() {
    const loaded = coverageOf(list.rows.map((line) => controlsOf(line).show()));
    const isWhole = selection.all || selection.followsList || list.rows.length === list.total;
    if (!selection.loading) showTick(tickAll, loaded === "whole" && !isWhole ? "part" : loaded);
    const { shortOfStock = [], unavailableLines = [] } = previewer.preview ?? {};
    const statuses = new Map(shortOfStock.map(({ lineId }) => [lineId, "SHORT_OF_STOCK"]));
    for (const { lineId } of unavailableLines) statuses.set(lineId, "UNAVAILABLE");
    for (const line of list.rows) {
      const status = statuses.get(line.id);
      patch(controlsOf(line).warning, status && statusBadge(status));
    }
  }

  /** @type {Column<SourceLine>[]} */
  const columns = [
    tickColumn(tickAll, (line) => controlsOf(line).box),
    {
      ...heading(screen, "number", capitalised(noun)),
      look: "lead",
      cell: (line) => [documentLink(line.document), h("span", "muted", ` · ${line.number}`)],
    },
    {
      ...heading(screen, "account", "Account"),
      look: "prose minor",
      cell: ({ document }) => document.shownAccountName ?? document.account,
    },
    {
      label: "Item",
      look: "prose span",
      cell: (line) => [itemText(line), " ", controlsOf(line).warning],
    },
    { label: "Price", look: "figure minor", cell: (line) => money(line.unitPrice, line.document.currency) },
    { label: "Quantity", look: "figure minor", cell: (line) => number(line.quantity) },
    { label: "Pending", look: "figure", cell: (line) => number(line.quantities.pending) },
    {
      label: "In batch",
      look: "figure",
      cell: ({ quantities: { held } }) => h("span", Number(held) ? "warn" : "muted", number(held)),
    },
    { label: "Available", look: "figure", cell: (line) => controlsOf(line).quantity },
    { label: "Unit", look: "minor", cell: (line) => line.unit },
  ];

  /** @type {PagedTable<SourceLine>} */
  const list = new PagedTable({
    noun: "line",
    columns,
    load: async (page, signal) => {
      const { filter, orderBy, lineSearch: search } = filters;
      const { sourceLines } = await ask(
        SOURCE_LINES,
        { conversion: conversion.key, filter, orderBy, search, ...page },
        signal,
      );
      for (const line of sourceLines.nodes) {
        selection.noteSeen(line.document.id, [line]);
        lineNames.set(line.id, nameOf(line));
      }
      return sourceLines;
    },
    count: async (signal) => {
      const { filter, lineSearch: search } = filters;
      return (await ask(LINE_COUNT, { conversion: conversion.key, filter, search }, signal)).sourceLines
        .totalCount;
    },
    empty: () => nothingMatches(screen),
    holdsControls: true,
    onRows: showSelection,
    signal,
  });
  previewer.addEventListener("change", showSelection, { signal });
  return list;
}
