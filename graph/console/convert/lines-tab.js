/** The tab of source lines, where a smaller quantity can be typed. */

/** @import { SourceLine } from "../api/types.js" */
/** @import { Column } from "../ui/table.js" */
/** @import { Screen } from "./screen.js" */
import { ask } from "../api/http.js";
import { documentLink } from "../documents/fields.js";
import { LINE_COUNT, SOURCE_LINES } from "../operations/converting.js";
import { h, patch } from "../ui/dom.js";
import { badge, toast } from "../ui/feedback.js";
import { capitalised, money, number } from "../ui/format.js";
import { PagedTable } from "../ui/paged-table.js";
import { coverageOf, heading, nothingMatches, showTick, tickBox, tickColumn } from "./source-table.js";

const QUANTITY = /^\d*\.?\d{1,6}$/;

/** @param {SourceLine} line */
const nameOf = (line) => `${line.document.number} line ${line.number}`;

/** @param {SourceLine} line */
const reference = (line) => ({ documentId: line.document.id, lineId: line.id });

/** The controls of one row. @param {Screen} screen @param {SourceLine} line */
function rowControls({ selection, warnings }, line) {
  const { available } = line.quantities;
  const box = tickBox(`Select ${nameOf(line)}`, (ticked) => selection.setLines([reference(line)], ticked));
  const warning = h("span");
  const quantity = h("input", {
    type: "number",
    min: 0,
    max: available,
    step: "any",
    "aria-label": `Available on ${nameOf(line)}`,
  });
  let isUsable = true;

  // An invalid quantity unticks the line, so that a typing error never converts all of it.
  quantity.addEventListener("input", () => {
    isUsable = QUANTITY.test(quantity.value) && quantity.valueAsNumber > 0;
    if (quantity.valueAsNumber > Number(available)) quantity.value = available;
    const isAll = quantity.valueAsNumber === Number(available);
    selection.setLines([reference(line)], isUsable, isAll ? null : quantity.value);
  });
  quantity.addEventListener("blur", () => {
    if (!isUsable)
      toast(`${nameOf(line)} is not selected. A quantity is above zero, with at most 6 decimals.`, "bad");
    isUsable = true;
    show();
  });

  function show() {
    const status = warnings.get(line.id);
    const typed = selection.typedQuantity(line.id);
    box.checked = selection.hasLine(line.document.id, line.id);
    box.disabled = selection.all;
    quantity.disabled = !selection.takesLines;
    quantity.classList.toggle("edited", typed !== null);
    if (document.activeElement !== quantity || (!quantity.value && isUsable))
      quantity.value = typed ?? available;
    patch(warning, status && badge(status));
    return box.checked;
  }
  return { box, quantity, warning, show };
}

/** @param {Screen} screen @param {AbortSignal} signal */
export function linesTab(screen, signal) {
  const { conversion, filters, noun, selection, lineNames } = screen;
  /** @type {Map<SourceLine, ReturnType<typeof rowControls>>} */
  const controls = new Map();

  /** @param {SourceLine} line */
  function controlsOf(line) {
    const made = controls.get(line) ?? rowControls(screen, line);
    controls.set(line, made);
    return made;
  }

  const tickAll = tickBox("Select the loaded lines", (ticked) => {
    const differing = list.rows.filter((line) => selection.hasLine(line.document.id, line.id) !== ticked);
    selection.setLines(differing.map(reference), ticked);
  });

  function showSelection() {
    showTick(tickAll, coverageOf(list.rows.map((line) => controlsOf(line).show())));
    tickAll.disabled = selection.all;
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
      cell: ({ document }) => document.accountName ?? document.account,
    },
    {
      label: "Item",
      look: "prose span",
      cell: (line) => [line.item, " ", h("span", "muted", line.description), " ", controlsOf(line).warning],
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
    onRows: showSelection,
    signal,
  });
  for (const event of ["change", "checked"]) selection.addEventListener(event, showSelection, { signal });
  return list.element;
}
