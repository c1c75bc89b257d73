/** Importing a file of documents or stock. */

/** @import { Visit } from "../shell/router.js" */
/** @import { Upload } from "./upload.js" */
import { Refused } from "../api/http.js";
import { address, updateQuery } from "../shell/router.js";
import { button, segments } from "../ui/controls.js";
import { draw, h } from "../ui/dom.js";
import { errorNotice, loading, notice } from "../ui/feedback.js";
import { counted } from "../ui/format.js";
import { field, input, select } from "../ui/forms.js";
import { link, pageHeader } from "../ui/page.js";
import { supersedingSignals } from "../ui/timing.js";
import { mappingTables } from "./mapping.js";
import { counts, rowProblems } from "./report.js";
import { importFile, previewFile } from "./upload.js";

const SUBJECTS = { documents: "Documents", stock: "Stock levels" };
const ADVICE = {
  documents:
    "One row for each line. Rows with the same number make one document, which replaces any earlier one.",
  stock: "One row for each item at a branch, with its new quantity on hand.",
};
/** @type {Record<string, string>} */
const NOTATIONS = {
  dmy: "Day first (31/01/2030)",
  mdy: "Month first (01/31/2030)",
  ".": "Point (1,234.50)",
  ",": "Comma (1.234,50)",
};

/** @param {Upload["notation"]} notation */
function notationFields(notation) {
  /** @param {string} name @param {string[]} values */
  const choice = (name, ...values) =>
    select(
      notation,
      name,
      ["", ...values].map((value) => [value, NOTATIONS[value] ?? "As the file shows"]),
    );
  return [
    field("Dates", choice("dateOrder", "dmy", "mdy")),
    field("Decimal mark", choice("decimalMark", ".", ",")),
    field("Encoding", input(notation, "encoding", { name: "encoding", placeholder: "UTF-8" })),
    field("Sheet", input(notation, "sheet", { name: "sheet", placeholder: "Of a workbook" })),
  ];
}

/** @param {Visit} visit */
export function importPage({ query, signal }) {
  let subject = /** @type {keyof SUBJECTS} */ (query.get("of") === "stock" ? "stock" : "documents");
  /** @type {Upload["notation"]} */
  const notation = {};
  const advice = h("p", "muted", ADVICE[subject]);
  const picker = h("input", { type: "file", accept: ".csv,.tsv,.txt,.xlsx,.xls,.ods", onchange: readFile });
  const settings = h("div", "fields", notationFields(notation));
  const [mapping, outcome] = [h("div"), h("div", "stack")];
  const nextSignal = supersedingSignals(signal);

  /** Where the server names the choices that would settle it, each is a button. @param {unknown} error @param {() => unknown} again */
  function refusal(error, again) {
    if (!(error instanceof Refused)) return errorNotice(error);
    /** @type {{ option?: string, choices?: string[] }} */
    const { option = "", choices = [] } = error.body.errors[0].extensions;
    const choose = (/** @type {string} */ value) => {
      notation[option] = value;
      draw(settings, notationFields(notation));
      return again();
    };
    return notice(
      "bad",
      error.message,
      ...choices.map((value) => button(NOTATIONS[value] ?? value, () => choose(value))),
    );
  }

  /** @param {Upload} upload @param {boolean} skipInvalid */
  async function run(upload, skipInvalid) {
    draw(outcome, loading("Importing… A large file takes a while."));
    try {
      const report = await importFile(upload, skipInvalid);
      picker.value = "";
      draw(mapping);
      const next =
        upload.subject === "documents" &&
        link(address("convert", "", new URLSearchParams({ date: "ANY" })), "Go to Convert", "button");
      draw(
        outcome,
        notice("good", h("b", "", `${upload.file.name} is imported.`), next),
        counts(report),
        rowProblems(report),
      );
    } catch (error) {
      const report = error instanceof Refused && error.body.problems && error.body;
      if (!report)
        draw(
          outcome,
          refusal(error, () => run(upload, skipInvalid)),
        );
      else {
        const text = [
          h("b", "", `Nothing was imported: the file has ${counted(report.problemCount, "problem")}.`),
          " Correct it and choose it again, or leave out what is faulty.",
        ];
        draw(
          outcome,
          notice(
            "bad",
            text,
            button("Import the rest", () => run(upload, true)),
          ),
          rowProblems(report),
        );
      }
    }
    outcome.firstElementChild?.scrollIntoView({ block: "center" });
  }

  async function readFile() {
    const [loadSignal, file] = [nextSignal(), picker.files?.[0]];
    draw(outcome);
    draw(mapping, file && loading("Reading the file…"));
    if (!file) return;
    /** @type {Upload} */
    const upload = {
      file,
      subject,
      notation,
      columns: {},
      constants: subject === "documents" ? { kind: "SalesOrder" } : {},
    };
    const content = await previewFile(upload).then(
      (seen) => {
        const start = button(
          `Import ${SUBJECTS[subject].toLowerCase()}`,
          () => form.reportValidity() && run(upload, false),
          "primary",
        );
        const heading = h("div", "toolbar", h("h2", "", `Match the columns of ${file.name}`));
        const form = h(
          "form",
          "card",
          heading,
          mappingTables(upload, seen),
          h("div", "table-footer", "Nothing is written unless every row is sound.", start),
        );
        return form;
      },
      (error) => refusal(error, readFile),
    );
    if (!loadSignal.aborted) draw(mapping, content);
  }

  // The encoding and the sheet change the headers, so the file is read again.
  settings.addEventListener("change", ({ target }) => target instanceof HTMLInputElement && readFile());
  // A browser reports no change when the same file is chosen again, corrected or not.
  picker.addEventListener("click", () => (picker.value = ""));
  const subjects = segments("What the file holds", SUBJECTS, subject, (value) => {
    subject = /** @type {keyof SUBJECTS} */ (value);
    advice.textContent = ADVICE[subject];
    updateQuery({ of: subject });
    readFile();
  });
  return [
    pageHeader("Import", { below: "Load documents or stock levels from a CSV file or a workbook." }),
    h("section", "card padded stack", subjects, advice, field("File", picker), settings),
    mapping,
    outcome,
  ];
}
