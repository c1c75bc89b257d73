/** The tab of source records. */

/** @import { SourceRecord } from "../api/types.js" */
/** @import { Screen } from "./screen.js" */
import { ask } from "../api/http.js";
import { fieldColumn } from "../documents/fields.js";
import { RECORD_COUNT, SOURCE_RECORDS } from "../operations/converting.js";
import { toast } from "../ui/feedback.js";
import { plural } from "../ui/format.js";
import { PagedTable } from "../ui/paged-table.js";
import { coverageOf, heading, nothingMatches, showTick, tickBox, tickColumn } from "./source-table.js";

/** @param {Screen} screen @param {AbortSignal} signal @param {(total: number | null) => void} onCounted */
export function recordsTab(screen, signal, onCounted) {
  const { conversion, filters, noun, selection, lineNames } = screen;
  const prints = conversion.type === "PRINT";
  const loadedOnly = prints || Boolean(filters.lineSearch);
  const shown = conversion.columns.length ? conversion.columns : [{ field: "number", label: "Number" }];

  const tickAll = tickBox(`Select all ${plural(noun)}`, (ticked) => {
    if (!ticked || !loadedOnly) return selection.reset(ticked);
    selection.setRecords(
      list.rows.map(({ id }) => id),
      true,
    );
    if (!prints || list.rows.length !== list.total) toast("Only the loaded records were selected.");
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
      : loaded === "whole" && (loadedOnly || list.rows.length === list.total);
    showTick(tickAll, selection.isEmpty ? "none" : isWhole ? "whole" : "part");
  }

  /** @type {PagedTable<SourceRecord>} */
  const list = new PagedTable({
    noun,
    columns: [
      tickColumn(tickAll, tick),
      ...shown.map(({ field, label }) => ({ ...heading(screen, field, label), ...fieldColumn(field) })),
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
    onRows: () => {
      showSelection();
      onCounted(list.total);
    },
    signal,
  });
  selection.addEventListener("change", showSelection, { signal });
  return list.element;
}
