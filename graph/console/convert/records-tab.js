/** The tab of source records. */

/** @import { SourceRecord } from "../api/types.js" */
/** @import { Screen } from "./screen.js" */
import { ask } from "../api/http.js";
import { fieldColumn } from "../documents/fields.js";
import { RECORD_COUNT, SOURCE_RECORDS } from "../operations/converting.js";
import { toast } from "../ui/feedback.js";
import { counted, number, plural } from "../ui/format.js";
import { PagedTable } from "../ui/tables/paged-table.js";
import { twoLines } from "../ui/tables/table.js";
import { coverageOf, showTick, tickBox, tickColumn } from "../ui/tables/ticks.js";
import { heading, nothingMatches } from "./source-table.js";

/** Of a record that is partly converted or reserved. @param {SourceRecord} record */
function whatIsLeft({ quantities }) {
  if (!quantities) return null;
  const { available, pending, convertedHere, convertedElsewhere } = quantities;
  const whole = Number(pending) + Number(convertedHere) + Number(convertedElsewhere);
  return Number(available) < whole && `${number(available)} of ${counted(whole, "unit")} left`;
}

/** @param {Screen} screen @param {AbortSignal} signal */
export function recordsTab(screen, signal) {
  const { conversion, filters, noun, selection, lineNames } = screen;
  const prints = conversion.type === "PRINT";
  const shown = conversion.columns.length ? conversion.columns : [{ field: "number", label: "Number" }];
  const tellsRest = (shown.find(({ field }) => field.endsWith("Amount")) ?? shown[0]).field;

  const tickAll = tickBox(`Select all ${plural(noun)}`, (ticked) => {
    if (!ticked || !prints) return selection.reset(ticked);
    selection.setRecords(
      list.rows.map(({ id }) => id),
      true,
    );
    if (list.rows.length !== list.total) toast("Only the loaded records were selected.");
  });

  /** @param {SourceRecord} record */
  function tick({ id, number, lines }) {
    selection.noteSeen(id, lines?.nodes ?? []);
    for (const line of lines?.nodes ?? []) lineNames.set(line.id, `${number} line ${line.number}`);
    return tickBox(`Select ${number}`, (ticked) => selection.setRecords([id], ticked), id);
  }

  function showSelection() {
    const covered = selection.coverage();
    for (const box of list.element.querySelectorAll("input"))
      if (box !== tickAll) showTick(box, covered(box.value));
    const loaded = coverageOf(list.rows.map(({ id }) => covered(id) === "whole"));
    const isWhole = selection.all
      ? !selection.excluded.size
      : loaded === "whole" && (prints || list.rows.length === list.total);
    showTick(tickAll, selection.isEmpty ? "none" : isWhole ? "whole" : "part");
  }

  /** @type {PagedTable<SourceRecord>} */
  const list = new PagedTable({
    noun,
    columns: [
      tickColumn(tickAll, tick),
      ...shown.map(({ field, label }) => {
        const { look, cell } = fieldColumn(field);
        const withRest = (/** @type {SourceRecord} */ record) => twoLines(cell(record), whatIsLeft(record));
        return { ...heading(screen, field, label), look, cell: field === tellsRest ? withRest : cell };
      }),
    ],
    load: async (page, signal) => {
      const { filter, orderBy } = filters;
      return (
        await ask(SOURCE_RECORDS, { conversion: conversion.key, filter, orderBy, prints, ...page }, signal)
      ).sourceDocuments;
    },
    count: async (signal) =>
      (await ask(RECORD_COUNT, { conversion: conversion.key, filter: filters.filter }, signal))
        .sourceDocuments.totalCount,
    empty: () => nothingMatches(screen),
    holdsControls: true,
    onRows: showSelection,
    signal,
  });
  selection.addEventListener("change", showSelection, { signal });
  return list;
}
