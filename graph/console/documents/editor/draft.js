/** What the editor holds: a document's input, whole, so that a field that it does not show stays as it is. */

/** @import { Draft } from "../../ui/forms/inputs.js" */
import { changedFields } from "../../ui/forms/record-form.js";

const PRICED_BY = ["quantity", "unitPrice", "discountPercent"];

/** The server keeps the attributes itself, since a browser would round their long numbers. @param {unknown} input */
export function fromInput(input) {
  const { attributes, ...rest } = /** @type {Draft} */ (input);
  return /** @type {Draft} */ (rest);
}

/** @param {Draft[]} lines */
const lastNumber = (lines) => lines.reduce((last, { number }) => Math.max(last, number), 0);

/** It never takes the number of a stored line that was removed. @param {Draft[]} lines both kinds @returns {Draft} */
export const newLine = (lines) => ({ number: lastNumber(lines) + 1, quantity: "1", stocked: true });

/** The rows that are sent: all but those that were added and left empty. @param {Draft} draft @param {Draft | null} stored @returns {Record<string, Draft[]>} */
export function filledRows({ lines, adjustments, taxes }, stored) {
  const last = lastNumber(stored?.lines ?? []);
  /** @param {Draft} row @param {string[]} keys */
  const hasAny = (row, ...keys) => keys.some((key) => row[key]);
  return {
    lines: lines.filter(
      (/** @type {Draft} */ line) => line.number <= last || hasAny(line, "item", "description", "unitPrice"),
    ),
    adjustments: adjustments.filter((/** @type {Draft} */ each) =>
      hasAny(each, "reason", "amount", "percent"),
    ),
    taxes: [...taxes],
  };
}

/** @param {Draft} draft @param {Draft | null} stored */
export function toInput(draft, stored) {
  const { lines, adjustments, taxes } = filledRows(draft, stored);
  /** @type {Map<number, Draft>} */
  const before = new Map(stored?.lines.map((/** @type {Draft} */ line) => [line.number, line]));

  /** A stated amount would win over what was typed. @param {Draft} line */
  function sent(line) {
    const old = before.get(line.number);
    const isRepriced = old && PRICED_BY.some((key) => Number(line[key] ?? 0) !== Number(old[key] ?? 0));
    return { ...line, item: line.item ?? "", ...(isRepriced && { amount: null, statedTax: null }) };
  }
  return {
    ...draft,
    number: draft.number?.trim() ?? "",
    lines: lines.map(sent),
    adjustments: adjustments.map((each) => ({ ...each, reason: each.reason ?? "" })),
    taxes,
  };
}

/** `theirs`, with what `mine` has changed of `base`. @param {Draft} base @param {Draft} mine @param {Draft} theirs */
const mergedFields = (base, mine, theirs) => ({
  ...theirs,
  ...changedFields(base, { ...blanked(base), ...mine }),
});

/** @param {Draft} row */
const blanked = (row) => Object.fromEntries(Object.keys(row).map((key) => [key, null]));

/** @param {Draft[][]} versions base, mine and theirs @param {(row: Draft) => unknown} nameOf */
function mergedRows(versions, nameOf) {
  const [base, mine, theirs] = versions.map((rows) => {
    const groups = Map.groupBy(rows, nameOf).values();
    return new Map([...groups].flatMap((same) => same.map((row, nth) => [`${nth} ${nameOf(row)}`, row])));
  });
  const kept = [...theirs].flatMap(([name, row]) => {
    const [old, own] = [base.get(name), mine.get(name)];
    if (!old) return [row];
    return own ? [mergedFields(old, own, row)] : [];
  });
  return { kept, added: [...mine].flatMap(([name, row]) => (base.has(name) ? [] : [row])) };
}

/** Carries what was typed over to another version. Where both changed a field, the typed one holds. @param {Draft} base @param {Draft} mine @param {Draft} theirs @returns {Draft} */
export function merged(base, mine, theirs) {
  /** @param {string} list @param {string} key */
  const rowsOf = (list, key) => mergedRows([base[list], mine[list], theirs[list]], (row) => row[key]);
  const [lines, adjustments, taxes] = [
    rowsOf("lines", "number"),
    rowsOf("adjustments", "reason"),
    rowsOf("taxes", "name"),
  ];
  const last = lastNumber([...base.lines, ...theirs.lines]);
  return structuredClone({
    ...mergedFields(base, mine, theirs),
    lines: [...lines.kept, ...lines.added.map((line, index) => ({ ...line, number: last + index + 1 }))],
    adjustments: [...adjustments.kept, ...adjustments.added],
    taxes: taxes.kept,
  });
}
