/** How documents and batches are numbered. */

/** @import { ALL_SERIES_series as Series } from "#api" */
/** @import { Visit } from "../shell/router.js" */
/** @import { Choices } from "../ui/forms/inputs.js" */
/** @import { Column } from "../ui/tables/table.js" */
import { ask, change } from "../api/http.js";
import { INVOICE, kindName } from "../documents/kinds.js";
import { ALL_SERIES, SAVE_SERIES } from "../operations/companies.js";
import { formDialog } from "../ui/dialogs/dialog.js";
import { h } from "../ui/dom.js";
import { toast } from "../ui/feedback.js";
import { capitalised, plural } from "../ui/format.js";
import { RecordForm } from "../ui/forms/record-form.js";
import { card, pageHeader } from "../ui/page.js";
import { rowButton, table, twoLines } from "../ui/tables/table.js";

/** @typedef {Series & { branch: string }} Shown with a branch for its example */

const WHOLE = { type: "number", min: 1, required: true };
const MONTH = new Intl.DateTimeFormat(undefined, { month: "long" });
/** @type {Choices} */
const MONTHS = Array.from({ length: 12 }, (_, index) => [
  String(index + 1),
  MONTH.format(new Date(2000, index)),
]);

/** @param {Series} series */
const subjectOf = ({ kind }) => plural(kind ? kindName(kind) : "batch");

/** What a document of today would be called. @param {Shown} series */
function example({ pattern, width, nextNumber, yearStartMonth, branch }) {
  const month = new Date().getMonth() + 1;
  const year = String(new Date().getFullYear() - Number(month < yearStartMonth));
  /** @type {Record<string, string>} */
  const parts = {
    number: String(nextNumber ?? 1).padStart(width, "0"),
    month: String(month).padStart(2, "0"),
    yy: year.slice(2),
    year,
    branch,
  };
  return (pattern ?? "").replace(/\{(number|year|yy|month|branch)\}/g, (_, name) => parts[name]);
}

/** @param {Shown} stored */
function editSeries(stored) {
  const form = new RecordForm({ ...stored, yearStartMonth: String(stored.yearStartMonth) });
  const shown = h("b", "", example(stored));
  const oninput = () => (shown.textContent = example(/** @type {Shown} */ (form.draft)));
  const body = h(
    "div",
    { class: "stack", oninput },
    form.text("pattern", "Pattern", "Text with {number}, and perhaps {year}, {yy}, {month} and {branch}.", {
      required: true,
    }),
    h(
      "div",
      "fields",
      form.text("width", "Digits", "", { ...WHOLE, max: 18 }),
      form.text("nextNumber", "Next number", "To go on from another system.", WHOLE),
      form.text("firstNumber", "First number", "Where a new year starts.", WHOLE),
      form.choice("yearStartMonth", "The year begins in", MONTHS),
    ),
    form.tick("yearlyRestart", "Count afresh each year"),
    h("p", "", "The next one will be ", shown),
  );

  async function run() {
    const { company, kind } = stored;
    const [input, expected] = [form.changes, form.expected];
    for (const each of [input, expected]) each.yearStartMonth &&= Number(each.yearStartMonth);
    // Only other digits leave the count as it is. Any other change goes on at the number that is shown.
    if (Object.keys(input).some((key) => key !== "width"))
      [input.nextNumber, expected.nextNumber] = [form.draft.nextNumber, stored.nextNumber];
    await form.saved(change(SAVE_SERIES, { input: { ...input, company, kind }, expected }));
    toast(`The numbers of ${subjectOf(stored)} are set.`);
  }
  return formDialog(`Numbers of ${subjectOf(stored)}`, body, "Save numbers", run);
}

/** @param {Shown} series */
function editOtherYear(series) {
  const { company, kind, movedInYear, otherYears } = series;
  const form = new RecordForm({ year: (movedInYear ?? Number(series.year)) - 1, nextNumber: null });
  const known = otherYears.map(({ year, nextNumber }) => `${year} goes on at ${nextNumber}.`);
  const rule =
    movedInYear && `Nothing can be dated in a year before ${movedInYear} until its next number is known.`;
  const body = [
    (rule || known.length > 0) && h("p", "", [rule, ...known].filter(Boolean).join(" ")),
    h(
      "div",
      "fields",
      form.text("year", "Year", "As the numbers show it, in four digits.", WHOLE),
      form.text("nextNumber", "Next number", "After the last that any system has issued in it.", WHOLE),
    ),
  ];

  async function run() {
    const { year } = form.draft;
    const seen = [series, ...otherYears].find((each) => each.year === year);
    const expected = { year, nextNumber: seen?.nextNumber };
    await form.saved(change(SAVE_SERIES, { input: { ...form.draft, company, kind }, expected }));
    toast(`The ${subjectOf(series)} of ${form.draft.year} go on at ${form.draft.nextNumber}.`);
  }
  return formDialog(`Another year's ${subjectOf(series)}`, body, "Save number", run);
}

/** @param {Visit} visit */
export async function seriesPage({ reload, signal }) {
  const { series, companies } = await ask(ALL_SERIES, {}, signal);
  const rank = (/** @type {Series} */ { kind }) => (kind === INVOICE ? 0 : kind ? 1 : 2);
  const rows = series
    .toSorted((a, b) => rank(a) - rank(b))
    .map((each) => ({
      ...each,
      branch: companies.find(({ code }) => code === each.company)?.branches[0] ?? "",
    }));
  /** @param {Shown} row */
  function buttons(row) {
    const named = `${subjectOf(row)}${row.company ? ` of ${row.company}` : ""}`;
    return [
      row.kind &&
        row.yearlyRestart &&
        rowButton("Another year", `Another year of ${named}`, () => editOtherYear(row).then(reload)),
      " ",
      rowButton("Edit", `Edit ${named}`, () => editSeries(row).then(reload)),
    ];
  }
  /** @type {Column<Shown>[]} */
  const columns = [
    {
      label: "Numbers of",
      look: "lead",
      cell: (row) => twoLines(capitalised(subjectOf(row)), row.company ?? "Every company"),
    },
    { label: "Pattern", look: "prose", cell: ({ pattern }) => h("code", "", pattern) },
    { label: "Next", look: "prose", cell: example },
    {
      label: "Restarts",
      cell: (row) => (row.yearlyRestart ? `Each ${MONTHS[row.yearStartMonth - 1][1]}` : "Never"),
    },
    { label: "Actions", look: "figure aside", cell: buttons },
  ];
  return [
    pageHeader("Numbering", { below: "Documents are numbered without gaps, by company and kind." }),
    card(table("Number series", columns, rows)),
  ];
}
