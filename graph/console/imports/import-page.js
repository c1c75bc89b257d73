/** Importing a file of documents, stock, accounts, rates or confirmations. */

/** @import { Visit } from "../shell/router.js" */
/** @import { FilePreview, Mode, Report, Upload } from "./upload.js" */
import { ask, Refused } from "../api/http.js";
import { CREDIT_NOTE, SALES_ORDER, SALES_RETURN } from "../documents/kinds.js";
import { IMPORT_SETTING } from "../operations/importing.js";
import { hasRole } from "../shell/roles.js";
import { address, updateQuery } from "../shell/router.js";
import { button, segments } from "../ui/controls.js";
import { draw, h } from "../ui/dom.js";
import { loading, notice } from "../ui/feedback.js";
import { capitalised, counted } from "../ui/format.js";
import { field, input, select } from "../ui/forms/inputs.js";
import { link, pageHeader } from "../ui/page.js";
import { supersedingSignals } from "../ui/timing.js";
import { confirmationSteps } from "./confirmations.js";
import { savedLayouts } from "./layouts.js";
import { chosenMapping, fitsMapping, gapFillers, mappingTables, usualValues } from "./mapping.js";
import { newPlacesQuestion, origin } from "./places.js";
import { layoutChoices, notationFields, question } from "./questions.js";
import { changeTable, counts, rowProblems, savedCount, verdict } from "./report.js";
import { importFile, newUpload, previewFile } from "./upload.js";

const SUBJECTS = {
  documents: "Documents",
  stock: "Stock levels",
  accounts: "Accounts",
  "item-rates": "Item rates",
  "exchange-rates": "Exchange rates",
  confirmations: "Confirmations",
};
const ADVICE = {
  documents:
    "One row for each line. Rows with the same number make one document, which amends any earlier one.",
  stock: "One row for each item at a branch, with its new quantity on hand.",
  accounts: "One row for each customer of a company, with its code.",
  "item-rates":
    "One row for each item and country, with its tax percent. No country means the company's own.",
  "exchange-rates":
    "One row for each currency and month, with what one unit is worth in the company's currency.",
  confirmations:
    "One row for each item that was shipped, signed for or received, with the document's number and your reference.",
};

/** To where what was imported can be seen or converted. @param {Upload} upload @param {Report} report */
function waysOn({ subject, constants }, report) {
  if (subject !== "documents") {
    const place = { company: constants.company ?? "", branch: constants.branch ?? "" };
    return link(address(subject, "", place), `Go to ${capitalised(subject.replace("-", " "))}`, "button");
  }
  /** @param {string} kind @param {string} label @param {Record<string, string>} [only] */
  const way = (kind, label, only) =>
    link(address("convert", "", { date: "ANY", kind, ...only }), label, "button");
  return [
    savedCount(report) > report.returns && way(constants.kind ?? SALES_ORDER, "Go to Convert"),
    report.importId !== null &&
      way(SALES_RETURN, "Credit the returns", { company: "", branch: "", import: report.importId }),
  ];
}

/** @param {Visit} visit */
export async function importPage(visit) {
  const { query, signal } = visit;
  const mayImport = hasRole(visit.viewer, "OPERATOR");
  const { conversions, companies } = await ask(IMPORT_SETTING, {}, signal);
  const usual = usualValues(companies, visit);
  const kinds = [...conversions.map(({ sourceKind }) => sourceKind), CREDIT_NOTE];
  let subject = /** @type {keyof SUBJECTS} */ (
    mayImport
      ? (Object.keys(SUBJECTS).find((each) => each === query.get("of")) ?? "documents")
      : "confirmations"
  );
  /** The file on the screen. @type {Upload | null} */
  let current = null;
  /** The last file that was mapped and is not wholly imported. Its correction may come next. @type {Upload | null} */
  let unfinished = null;
  const advice = h("p", "muted", ADVICE[subject]);
  const picker = h("input", { type: "file", accept: ".csv,.tsv,.txt,.xlsx,.xls,.ods" });
  const [settings, mapping, outcome] = [h("div", "fields"), h("div"), h("div", "stack")];
  const layouts = mayImport
    ? savedLayouts(signal, (name) => current?.seen?.layout === name && start(current.file))
    : null;
  const nextSignal = supersedingSignals(signal);

  /** @param {unknown} error @param {Upload} upload @param {() => unknown} again */
  const refusal = (error, upload, again) =>
    question(error, upload, () => {
      draw(settings, notationFields(upload));
      return again();
    });

  /** @param {Upload} upload @param {{ isTaken: boolean, isWhole: boolean }} result */
  function finish(upload, { isTaken, isWhole }) {
    if (upload.saveLayout || Object.keys(upload.payments).length) layouts?.reload();
    if (upload !== current || !isTaken) return;
    if (isWhole) unfinished = null;
    picker.value = "";
    start(undefined);
  }
  const confirming = confirmationSteps(conversions, visit, { outcome, refusal, finish });

  /** @param {Upload} upload @param {Mode} mode @param {Report} report */
  function faulty(upload, mode, report) {
    const hasRest = report.skipped < report.total;
    const text = [
      h("b", "", `Nothing was imported: the file has ${counted(report.problemCount, "problem")}.`),
      ` Correct it and choose it again${hasRest ? ", or leave out what is faulty" : ""}. Your columns are kept.`,
    ];
    const rest = () => run(upload, { ...mode, skipInvalid: true });
    return notice("bad", text, hasRest && button(`${mode.dryRun ? "Check" : "Import"} the rest`, rest));
  }

  /** @param {Upload} upload @param {Mode} mode */
  async function run(upload, mode) {
    draw(outcome, loading(`${mode.dryRun ? "Checking" : "Importing"}… A large file takes a while.`));
    try {
      const report = await importFile(upload, mode);
      const isTaken = savedCount(report) > 0 && !report.advice; // advice is about its columns
      if (!report.dryRun) finish(upload, { isTaken, isWhole: !report.skipped });
      const said = verdict(upload.file.name, report, waysOn(upload, report));
      draw(outcome, said, counts(report), changeTable(report), rowProblems(report));
    } catch (error) {
      const report = error instanceof Refused && error.body.problems && error.body;
      const again = () => run(upload, mode);
      const create = () => run(upload, { ...mode, knownPlacesOnly: false });
      if (!report) draw(outcome, refusal(error, upload, again));
      else if (report.errors[0].extensions.option === "knownPlacesOnly")
        draw(outcome, newPlacesQuestion(report, create));
      else draw(outcome, faulty(upload, mode, report), rowProblems(report));
    }
    outcome.firstElementChild?.scrollIntoView({ block: "center" });
  }

  /** @param {Upload} upload @param {FilePreview} seen */
  function mappingForm(upload, seen) {
    const layout = select({ name: seen.layout ?? "none" }, "name", layoutChoices(seen.layouts));
    layout.addEventListener("input", () => {
      upload.notation.layout = layout.value;
      unfinished = null;
      read(upload);
    });
    const send = (/** @type {Mode} */ mode) => () => form.reportValidity() && run(upload, mode);
    const confirms = subject === "confirmations";
    /** @type {HTMLFormElement} */
    const form = h(
      "form",
      // An answer about other choices must not be given for these.
      { class: "card", oninput: () => outcome.querySelector(".asks-first")?.remove() },
      h("div", "toolbar", h("h2", "", `Match the columns of ${upload.file.name}`)),
      confirms && confirming.fields(),
      h(
        "div",
        "fields padded",
        field("Layout", layout),
        (confirms || subject === "documents") &&
          field("Number prefix", input(upload, "numberPrefix"), "Keeps two stores' order numbers apart."),
        mayImport &&
          field(
            "Save these choices as",
            input(upload, "saveLayout"),
            "For the next file with these headers.",
          ),
      ),
      mappingTables(upload, seen, kinds),
      h(
        "div",
        "table-footer",
        confirms ? "A check writes nothing." : "Nothing is written unless every row is sound.",
        h(
          "div",
          "actions",
          confirms
            ? button("Check", () => form.reportValidity() && confirming.check(upload), "primary")
            : [
                button("Check only", send({ dryRun: true })),
                button(
                  `Import ${SUBJECTS[subject].toLowerCase()}`,
                  send({ knownPlacesOnly: true }),
                  "primary",
                ),
              ],
        ),
      ),
    );
    return form;
  }

  /** @param {Upload} upload */
  async function read(upload) {
    const loadSignal = nextSignal();
    draw(outcome);
    draw(mapping, loading("Reading the file…"));
    try {
      const from = origin(visit, subject);
      let seen = await previewFile(upload, from);
      const earlier = unfinished && fitsMapping(unfinished, seen) ? unfinished : null;
      if (
        earlier?.notation.layout &&
        !upload.notation.layout &&
        seen.layouts.includes(earlier.notation.layout)
      ) {
        upload.notation.layout = earlier.notation.layout;
        seen = await previewFile(upload, from);
      }
      if (loadSignal.aborted) return;
      const chosen = earlier ? chosenMapping(earlier) : { columns: {}, constants: {} };
      unfinished = Object.assign(upload, { numberPrefix: seen.numberPrefix }, chosen, {
        seen,
        constants: {
          ...gapFillers(subject === "exchange-rates" ? { company: usual.company } : usual, seen),
          ...seen.constants,
          ...chosen.constants,
        },
      });
      draw(settings, notationFields(upload));
      draw(mapping, mappingForm(upload, seen));
    } catch (error) {
      if (!loadSignal.aborted)
        draw(
          mapping,
          refusal(error, upload, () => read(upload)),
        );
    }
  }

  /** Answers about dates, numbers and statuses are for one file alone. @param {File | undefined} file */
  function start(file) {
    nextSignal();
    current = file ? newUpload(file, subject) : null;
    draw(settings, current && notationFields(current));
    draw(mapping);
    draw(outcome);
    if (current) read(current);
  }

  picker.addEventListener("change", () => start(picker.files?.[0]));
  // The encoding and the sheet change the headers, so the file is read again.
  settings.addEventListener(
    "change",
    ({ target }) => target instanceof HTMLInputElement && current && read(current),
  );
  // A browser reports no change when the same file is chosen again, corrected or not.
  picker.addEventListener("click", () => (picker.value = ""));
  const subjects = segments("What the file holds", SUBJECTS, subject, (value) => {
    subject = /** @type {keyof SUBJECTS} */ (value);
    advice.textContent = ADVICE[subject];
    updateQuery({ of: subject });
    unfinished = null;
    start(current?.file);
  });
  return [
    pageHeader("Import", {
      below: `Load ${mayImport ? "documents, stock levels, accounts, rates or " : ""}confirmations from a CSV file or a workbook.`,
    }),
    h("section", "card padded stack", mayImport && subjects, advice, field("File", picker), settings),
    mapping,
    outcome,
    layouts?.element,
  ];
}
