/** What an import did, or why it did nothing. */

/** @import { Child } from "../ui/dom.js" */
/** @import { Report } from "./upload.js" */
import { h } from "../ui/dom.js";
import { notice } from "../ui/feedback.js";
import { counted, money, number, plural, words } from "../ui/format.js";
import { fieldName } from "../ui/forms/conditions.js";
import { figures } from "../ui/page.js";
import { table } from "../ui/tables/table.js";
import { placesWritten } from "./places.js";

/** @param {Report} report */
export const savedCount = ({ created, changed, unchanged }) => created + changed + unchanged;

/** The first thing to know about an import that was not refused. @param {string} name the file's @param {Report} report @param {Child} next */
export function verdict(name, report, next) {
  const { dryRun, holdCount, skipped, total } = report;
  if (!savedCount(report)) {
    const why = !total
      ? "It has no rows."
      : skipped
        ? "Correct it and choose it again."
        : "All of it is left out.";
    return notice("bad", [
      h("b", "", `Nothing in ${name} ${dryRun ? "can be" : "was"} imported.`),
      ` ${why}`,
    ]);
  }
  const title = dryRun
    ? `${name} is checked. Nothing was saved.`
    : `${name} is ${skipped ? "partly " : ""}imported.`;
  const faulty = skipped > 0 && ` Faulty and left out: ${number(skipped)} of ${number(total)}.`;
  const held =
    holdCount > 0 &&
    ` ${counted(holdCount, "order")} ${dryRun ? "would be held" : "held"}. Release each, or import a newer export.`;
  return notice(skipped || holdCount ? "warn" : "good", [h("b", "", title), faulty, held], !dryRun && next);
}

/** @param {Report} report */
export function counts(report) {
  const { created, changed, unchanged, skipped, ignoredColumns, totals } = report;
  const rarer = {
    Returns: report.returns,
    "Returns for refunds": report.refundCount,
    "Stock corrections left out": report.stockCorrections,
    "Not to be billed, and left out": report.leftOut,
    "Invoiced elsewhere": report.invoicedElsewhere,
    "Put on hold": report.held - report.holdCount,
    ...Object.fromEntries(
      Object.entries(report.unconfirmed).map(([status, count]) => [words(status), count]),
    ),
  };
  const sums = totals.map(({ amount, currency }) => money(amount, currency)).join(", ");
  return h(
    "section",
    "card padded stack",
    figures({
      Created: number(created),
      Changed: number(changed),
      Unchanged: number(unchanged),
      Skipped: number(skipped),
      ...Object.fromEntries(
        Object.entries(rarer).flatMap(([name, count]) => (count ? [[name, number(count)]] : [])),
      ),
      ...(sums && { "Confirmed total": sums }),
    }),
    placesWritten(report),
    sums &&
      h("p", "muted", "The total is less returns, and before any tax that a company's default rate adds."),
    ignoredColumns.length > 0 && h("p", "muted", `Columns that were not used: ${ignoredColumns.join(", ")}.`),
  );
}

/** @param {Report["changes"][number]} change */
const differences = ({ fields, moves }) =>
  fields
    .map((name) => {
      const move = moves[name];
      return fieldName(name) + (move ? ` (from ${move.before || "none"} to ${move.after || "none"})` : "");
    })
    .join(", ");

/** An account has none. @type {import("../ui/tables/table.js").Column<Report["changes"][number]>[]} */
const TOTALS = [
  { label: "Total before", cell: ({ before, currency }) => money(before, currency) },
  { label: "Total after", cell: ({ after, currency }) => money(after, currency) },
];

/** @param {Report} report @returns {Child} */
export const changeTable = ({ changes, changed }) =>
  changes.length > 0 &&
  h(
    "section",
    "card",
    table(
      "Changes",
      [
        {
          label: changes[0].currency ? "Document" : "Account",
          look: "lead",
          cell: ({ document }) => document,
        },
        { label: "Differs in", look: "prose span", cell: differences },
        ...(changes[0].currency ? TOTALS : []),
      ],
      changes,
    ),
    changed > changes.length &&
      h("p", "table-footer", `The first ${number(changes.length)} of ${counted(changed, "change")}`),
  );

/** @param {Report} report @returns {Child} */
export const rowProblems = (report) => [
  report.advice && notice("warn", report.advice.message),
  remarkTable("Problem", [...report.problems, ...report.ignored], report.problemCount + report.ignoredCount),
  remarkTable("Hold", report.holds, report.holdCount),
  remarkTable("Return", report.refunds, report.refundCount),
  remarkTable("Note", report.notes, report.noteCount),
];

/** @param {string} noun @param {Report["notes"]} remarks @param {number} count @returns {Child} */
const remarkTable = (noun, remarks, count) =>
  remarks.length > 0 &&
  h(
    "section",
    "card",
    table(
      plural(noun),
      [
        { label: "Row", cell: ({ row }) => row },
        { label: "Column", cell: ({ column }) => column },
        { label: "Belongs to", cell: ({ document }) => document },
        { label: noun, look: "prose span message", cell: ({ message }) => message },
      ],
      remarks,
    ),
    count > remarks.length &&
      h("p", "table-footer", `The first ${number(remarks.length)} of ${counted(count, noun.toLowerCase())}`),
  );
