/** Choosing which column, or which fixed value, gives each field. */

/** @import { Field, FilePreview, Upload } from "./upload.js" */
import { h } from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { fieldName } from "../ui/forms/conditions.js";
import { input, select, verbatim, worded } from "../ui/forms/inputs.js";
import { table } from "../ui/tables/table.js";

/** Whether a file has every column that an earlier one was read by. @param {Upload} earlier @param {FilePreview} file */
export const fitsMapping = ({ columns, seen }, file) =>
  Object.values({ ...seen?.columns, ...columns }).every((header) => !header || file.headers.includes(header));

/** What was chosen by hand, to use for a corrected file. @param {Upload} earlier */
export const chosenMapping = ({ columns, constants, saveLayout, seen }) => ({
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
  const fields = [...file.fields, ...unlisted.map((name) => ({ name, required: false, ofLine: false }))];

  /** @param {Field} field */
  function row({ name, required }) {
    const label = fieldName(name);
    const sample = h("span", "muted");
    const chosen = { header: name in columns ? columns[name] : file.columns[name] };
    const column = select(chosen, "header", [["", "No column"], ...headers], {
      "aria-label": `Column for ${label}`,
    });
    const named = { "aria-label": `Fixed value for ${label}` };
    const constant =
      name === "kind"
        ? select(constants, name, worded([...new Set([constants.kind ?? "", ...kinds])]), named)
        : input(constants, name, named);

    function show() {
      const index = chosen.header ? file.headers.indexOf(chosen.header) : -1;
      const values = new Set(file.rows.map((cells) => cells[index]).filter(Boolean));
      sample.textContent = [...values].slice(0, 3).join(" · ");
      column.required = required && !constants[name];
    }
    column.addEventListener("input", () => {
      columns[name] = chosen.header;
      show();
    });
    constant.addEventListener("input", show);
    show();
    return { label: [label, required && h("span", "muted", " (required)")], column, constant, sample };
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
  const main = fields.filter(
    ({ name, required }) => required || [file.columns, columns, constants].some((given) => name in given),
  );
  const others = fields.filter((field) => !main.includes(field));
  return h(
    "div",
    "mapping",
    mapping("Fields", main),
    others.length > 0 &&
      h(
        "details",
        "",
        h("summary", "", counted(others.length, "more field")),
        mapping("More fields", others),
      ),
  );
}
