/** Choosing which column, or which fixed value, gives each field. */

/** @import { Company } from "../api/types.js" */
/** @import { Visit } from "../shell/router.js" */
/** @import { Field, FilePreview, Upload } from "./upload.js" */
import { h } from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { fieldName } from "../ui/forms/conditions.js";
import { input, select, verbatim, worded } from "../ui/forms/inputs.js";
import { table } from "../ui/tables/table.js";

// An import goes through without these, but its invoices would be of little use.
const EXPECTED = "account accountName item taxPercent name email".split(" ");

/** The company, branch and currency, as far as there is no doubt about them. @param {(Company & { currency: string | null })[]} companies @param {Visit} visit */
export function usualValues(companies, { query }) {
  const company = companies.find(({ code }) => companies.length === 1 || code === query.get("company"));
  const branches = company?.branches ?? [];
  const branch = branches.find((code) => branches.length === 1 || code === query.get("branch"));
  return { company: company?.code, branch, currency: company?.currency };
}

/** The usual values of the required fields that a file lacks. @param {Record<string, string | null | undefined>} usual @param {FilePreview} file */
export function gapFillers(usual, { fields, columns }) {
  // A file that names its companies may be about any of them.
  const gaps = fields.filter(({ name, required }) => required && !columns[name] && !columns.company);
  return Object.fromEntries(gaps.flatMap(({ name }) => (usual[name] ? [[name, usual[name]]] : [])));
}

/** Whether a file has every column that an earlier one was read by. @param {Upload} earlier @param {FilePreview} file */
export const fitsMapping = ({ columns, seen }, file) =>
  Object.values({ ...seen?.columns, ...columns }).every((header) => !header || file.headers.includes(header));

/** What was chosen by hand, to use for a corrected file. @param {Upload} earlier */
export const chosenMapping = ({ columns, constants, numberPrefix, saveLayout, seen }) => ({
  ...(numberPrefix !== seen?.numberPrefix && { numberPrefix }),
  columns: { ...columns },
  constants: Object.fromEntries(
    Object.entries(constants).filter(([name, value]) => value !== seen?.constants[name]),
  ),
  saveLayout,
});

/** @param {Upload} upload @param {FilePreview} file @param {string[]} kinds of document */
export function mappingTables({ columns, constants }, file, kinds) {
  const headers = verbatim(file.headers.filter(Boolean));
  const unlisted = Object.keys(file.columns).filter(
    (name) => !file.fields.some((field) => field.name === name),
  );
  /** @type {Field[]} */
  const fields = [...file.fields, ...unlisted.map((name) => ({ name }))];

  const unused = h("p", "padded muted");
  /** @type {Map<Field, HTMLSelectElement>} */
  const pickers = new Map();
  const matched = () => ({ ...file.columns, ...columns });

  function showGaps() {
    const isGiven = (/** @type {string} */ name) => matched()[name] || constants[name];
    for (const [{ name, required, standIn }, picker] of pickers)
      picker.required = Boolean(required && !constants[name] && !isGiven(standIn ?? ""));
    const left = file.headers.filter((header) => header && !Object.values(matched()).includes(header));
    unused.hidden = !left.length || Boolean(file.layout);
    unused.textContent = `Not used yet: ${left.join(", ")}.`;
  }

  /** @param {Field} field */
  function row(field) {
    const { name, required, standIn } = field;
    const label = fieldName(name);
    const sample = h("span", "muted");
    const chosen = { header: matched()[name] };
    const column = select(chosen, "header", [["", "No column"], ...headers], {
      "aria-label": `Column for ${label}`,
    });
    const named = { "aria-label": `Fixed value for ${label}` };
    const constant =
      name === "kind"
        ? select(constants, name, worded([...new Set([constants.kind ?? "", ...kinds])]), named)
        : input(constants, name, named);

    function showSample() {
      const index = chosen.header ? file.headers.indexOf(chosen.header) : -1;
      const values = new Set(file.rows.map((cells) => cells[index]).filter(Boolean));
      sample.textContent = [...values].slice(0, 3).join(" · ");
    }
    column.addEventListener("input", () => {
      columns[name] = chosen.header;
      showSample();
    });
    showSample();
    pickers.set(field, column);
    const need = standIn ? ` (or ${fieldName(standIn).toLowerCase()})` : " (required)";
    return { label: [label, required && h("span", "muted", need)], column, constant, sample };
  }

  /** @param {string} name @param {Field[]} listed */
  const mapping = (name, listed) =>
    table(
      name,
      [
        { label: "Field", look: "lead", cell: ({ label }) => label },
        { label: "Column in the file", look: "half", cell: ({ column }) => column },
        { label: "Or a fixed value", look: "half", cell: ({ constant }) => constant },
        { label: "First values", look: "prose span", cell: ({ sample }) => sample },
      ],
      listed.map(row),
    );
  const lacking = fields.filter(({ name, required }) => required && !file.columns[name]);
  const wanted = [...EXPECTED, ...lacking.map(({ standIn }) => standIn)];
  const main = fields.filter(
    ({ name, required }) => required || wanted.includes(name) || name in matched() || name in constants,
  );
  const others = fields.filter((field) => !main.includes(field));
  const element = h(
    "div",
    { class: "mapping", oninput: showGaps },
    mapping("Fields", main),
    unused,
    others.length > 0 &&
      h(
        "details",
        "",
        h("summary", "", counted(others.length, "more field")),
        mapping("More fields", others),
      ),
  );
  showGaps();
  return element;
}
