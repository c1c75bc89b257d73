/** What an import did, or why it did nothing. */

/** @import { Child } from "../ui/dom.js" */
/** @import { Report } from "./upload.js" */
import { h } from "../ui/dom.js";
import { number } from "../ui/format.js";
import { figures } from "../ui/page.js";
import { table } from "../ui/table.js";

/** @param {Report} report */
export const counts = ({ created, changed, unchanged, skipped, ignoredColumns }) =>
  h(
    "section",
    "card padded stack",
    figures({
      Created: number(created),
      Changed: number(changed),
      Unchanged: number(unchanged),
      Skipped: number(skipped),
    }),
    ignoredColumns.length > 0 && h("p", "muted", `Columns that were not used: ${ignoredColumns.join(", ")}.`),
  );

/** @param {Report} report @returns {Child} */
export const rowProblems = (report) => [
  problemTable([...report.problems, ...report.ignored], report.problemCount + report.ignoredCount),
  noteTable(report.notes),
];

/** @param {Report["notes"]} notes @returns {Child} */
const noteTable = (notes) =>
  notes.length > 0 &&
  h(
    "section",
    "card",
    table(
      "Notes",
      [
        { label: "Row", cell: ({ row }) => row },
        { label: "Column", cell: ({ column }) => column },
        { label: "Note", look: "prose span message", cell: ({ message }) => message },
      ],
      notes,
    ),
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
