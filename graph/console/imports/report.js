/** What an import did, or why it did nothing. */

/** @import { Child } from "../ui/dom.js" */
/** @import { Report } from "./upload.js" */
import { fieldName } from "../ui/conditions.js";
import { h } from "../ui/dom.js";
import { money, number, words } from "../ui/format.js";
import { figures } from "../ui/page.js";
import { table } from "../ui/table.js";

/** @param {Report} report */
export function counts(report) {
  const { created, changed, unchanged, skipped, ignoredColumns, totals } = report;
  const rarer = {
    Returns: report.returns,
    "Stock corrections left out": report.stockCorrections,
    "Not to be billed, and left out": report.leftOut,
    "Put on hold": report.held,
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
    ignoredColumns.length > 0 && h("p", "muted", `Columns that were not used: ${ignoredColumns.join(", ")}.`),
  );
}

/** @param {Report} report @returns {Child} */
export const changeTable = ({ changes }) =>
  changes.length > 0 &&
  h(
    "section",
    "card",
    table(
      "Changes",
      [
        { label: "Document", look: "lead", cell: ({ document }) => document },
        { label: "Differs in", look: "prose span", cell: ({ fields }) => fields.map(fieldName).join(", ") },
        { label: "Total before", cell: ({ before, currency }) => money(before, currency) },
        { label: "Total after", cell: ({ after, currency }) => money(after, currency) },
      ],
      changes,
    ),
  );

/** @param {Report} report @returns {Child} */
export const rowProblems = (report) => [
  problemTable([...report.problems, ...report.ignored], report.problemCount + report.ignoredCount),
  noteTable(report.notes, report.noteCount),
];

/** @param {Report["notes"]} notes @param {number} noteCount @returns {Child} */
const noteTable = (notes, noteCount) =>
  notes.length > 0 &&
  h(
    "section",
    "card",
    table(
      "Notes",
      [
        { label: "Row", cell: ({ row }) => row },
        { label: "Column", cell: ({ column }) => column },
        { label: "Belongs to", cell: ({ document }) => document },
        { label: "Note", look: "prose span message", cell: ({ message }) => message },
      ],
      notes,
    ),
    noteCount > notes.length &&
      h("p", "table-footer", `The first ${number(notes.length)} of ${number(noteCount)} notes`),
  );

/** @param {Report["problems"]} problems @param {number} problemCount @returns {Child} */
const problemTable = (problems, problemCount) =>
  problems.length > 0 &&
  h(
    "section",
    "card",
    table(
      "Problems",
      [
        { label: "Row", cell: ({ row }) => row },
        { label: "Column", cell: ({ column }) => column },
        { label: "Belongs to", cell: ({ document }) => document },
        { label: "Problem", look: "prose span message", cell: ({ message }) => message },
      ],
      problems,
    ),
    problemCount > problems.length &&
      h("p", "table-footer", `The first ${number(problems.length)} of ${number(problemCount)} problems`),
  );
