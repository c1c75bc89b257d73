/** Importing a file of documents, stock or accounts. */

/** @import { Visit } from "../shell/router.js" */
/** @import { FilePreview, Mode, Report, Upload } from "./upload.js" */
import { Refused } from "../api/http.js";
import { address, updateQuery } from "../shell/router.js";
import { button, segments } from "../ui/controls.js";
import { draw, h } from "../ui/dom.js";
import { loading, notice } from "../ui/feedback.js";
import { counted } from "../ui/format.js";
import { field, input, select } from "../ui/forms.js";
import { link, pageHeader } from "../ui/page.js";
import { supersedingSignals } from "../ui/timing.js";
import { mappingTables } from "./mapping.js";
import { layoutChoices, notationFields, question } from "./questions.js";
import { changeTable, counts, rowProblems } from "./report.js";
import { importFile, previewFile } from "./upload.js";

const SUBJECTS = { documents: "Documents", stock: "Stock levels", accounts: "Accounts" };
const ADVICE = {
  documents:
    "One row for each line. Rows with the same number make one document, which amends any earlier one.",
  stock: "One row for each item at a branch, with its new quantity on hand.",
  accounts: "One row for each customer of a company, with its code.",
};

/** @param {Visit} visit */
export function importPage({ query, signal }) {
  let subject = /** @type {keyof SUBJECTS} */ (
    Object.keys(SUBJECTS).find((each) => each === query.get("of")) ?? "documents"
  );
  /** @type {Upload["notation"]} */
  const notation = {};
  const advice = h("p", "muted", ADVICE[subject]);
  const picker = h("input", {
    type: "file",
    accept: ".csv,.tsv,.txt,.xlsx,.xls,.ods",
    onchange: readAnother,
  });
  const settings = h("div", "fields", notationFields(notation));
  const [mapping, outcome] = [h("div"), h("div", "stack")];
  const nextSignal = supersedingSignals(signal);

  /** @param {unknown} error @param {Upload} upload @param {() => unknown} again */
  const refusal = (error, upload, again) =>
    question(error, upload, () => {
      draw(settings, notationFields(notation));
      return again();
    });

  /** @param {Upload} upload @param {Report} report */
  function told(upload, report) {
    const { name } = upload.file;
    if (report.dryRun)
      return [
        notice("good", h("b", "", `${name} is checked. Nothing was saved.`)),
        counts(report),
        changeTable(report),
      ];
    if (report.skipped && !(report.created + report.changed + report.unchanged))
      return [notice("bad", h("b", "", `Nothing in ${name} could be imported.`)), counts(report)];
    picker.value = "";
    draw(mapping);
    const next =
      upload.subject === "documents" &&
      link(address("convert", "", new URLSearchParams({ date: "ANY" })), "Go to Convert", "button");
    return [notice("good", h("b", "", `${name} is imported.`), next), counts(report)];
  }

  /** @param {Upload} upload @param {Mode} mode */
  async function run(upload, mode) {
    draw(outcome, loading(`${mode.dryRun ? "Checking" : "Importing"}… A large file takes a while.`));
    try {
      const report = await importFile(upload, mode);
      draw(outcome, told(upload, report), rowProblems(report));
    } catch (error) {
      const report = error instanceof Refused && error.body.problems && error.body;
      if (!report)
        draw(
          outcome,
          refusal(error, upload, () => run(upload, mode)),
        );
      else {
        const text = [
          h("b", "", `Nothing was imported: the file has ${counted(report.problemCount, "problem")}.`),
          " Correct it and choose it again, or leave out what is faulty.",
        ];
        const rest = button(`${mode.dryRun ? "Check" : "Import"} the rest`, () =>
          run(upload, { ...mode, skipInvalid: true }),
        );
        draw(outcome, notice("bad", text, rest), rowProblems(report));
      }
    }
    outcome.firstElementChild?.scrollIntoView({ block: "center" });
  }

  /** @param {Upload} upload @param {FilePreview} seen */
  function mappingForm(upload, seen) {
    Object.assign(upload, { seen, constants: { ...seen.constants } });
    const layout = select({ name: seen.layout ?? "none" }, "name", layoutChoices(seen.layouts));
    layout.addEventListener("input", () => {
      notation.layout = layout.value;
      readFile();
    });
    const start = (/** @type {Mode} */ mode) => () => form.reportValidity() && run(upload, mode);
    /** @type {HTMLFormElement} */
    const form = h(
      "form",
      "card",
      h("div", "toolbar", h("h2", "", `Match the columns of ${upload.file.name}`)),
      h(
        "div",
        "fields padded",
        field("Layout", layout),
        field("Save these choices as", input(upload, "saveLayout"), "For the next file with these headers."),
      ),
      mappingTables(upload, seen),
      h(
        "div",
        "table-footer",
        "Nothing is written unless every row is sound.",
        h(
          "div",
          "actions",
          button("Check only", start({ dryRun: true })),
          button(`Import ${SUBJECTS[subject].toLowerCase()}`, start({}), "primary"),
        ),
      ),
    );
    return form;
  }

  async function readFile() {
    const [loadSignal, file] = [nextSignal(), picker.files?.[0]];
    draw(outcome);
    draw(mapping, file && loading("Reading the file…"));
    if (!file) return;
    /** @type {Upload} */
    const upload = { file, subject, notation, columns: {}, constants: {}, statuses: {} };
    const content = await previewFile(upload).then(
      (seen) => mappingForm(upload, seen),
      (error) => refusal(error, upload, readFile),
    );
    if (!loadSignal.aborted) draw(mapping, content);
  }

  /** A layout that was chosen by hand is for that file alone. */
  function readAnother() {
    notation.layout = null;
    return readFile();
  }

  // The encoding and the sheet change the headers, so the file is read again.
  settings.addEventListener("change", ({ target }) => target instanceof HTMLInputElement && readFile());
  // A browser reports no change when the same file is chosen again, corrected or not.
  picker.addEventListener("click", () => (picker.value = ""));
  const subjects = segments("What the file holds", SUBJECTS, subject, (value) => {
    subject = /** @type {keyof SUBJECTS} */ (value);
    advice.textContent = ADVICE[subject];
    updateQuery({ of: subject });
    readAnother();
  });
  return [
    pageHeader("Import", {
      below: "Load documents, stock levels or accounts from a CSV file or a workbook.",
    }),
    h("section", "card padded stack", subjects, advice, field("File", picker), settings),
    mapping,
    outcome,
  ];
}
