/** A file of confirmations: it is checked, and then what the check showed is submitted. */

/** @import { IMPORT_SETTING_conversions as Conversion } from "#api" */
/** @import { Visit } from "../shell/router.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Note, Upload } from "./upload.js" */
import { randomKey } from "../api/change-once.js";
import { Refused, Unanswered } from "../api/http.js";
import { address, updateQuery } from "../shell/router.js";
import { button } from "../ui/controls.js";
import { draw, h } from "../ui/dom.js";
import { loading, notice } from "../ui/feedback.js";
import { counted, money, number } from "../ui/format.js";
import { field, select } from "../ui/forms/inputs.js";
import { optionFields } from "../ui/forms/options.js";
import { figures, link } from "../ui/page.js";
import { table } from "../ui/tables/table.js";
import { sendFile } from "./upload.js";

/**
 * @typedef {{ number: string | null, reference: string | null, rows: number[], problems: Note[] }} Finding
 * @typedef {{ dryRun: boolean, total: number, accepted: number, ignored: number, rejected: number,
 *   repeats: Finding[], rejections: Finding[], failures: Finding[], notes: Note[], ignoredColumns: string[],
 *   batches: { id: string, number: string }[], preview: { token: string, documents: number, notes: string[],
 *   totals: { currency: string, amount: string }[] } | null }} Report
 *
 * @typedef {object} Page
 * @property {HTMLElement} outcome
 * @property {(error: unknown, upload: Upload, again: () => unknown) => Child} refusal
 * @property {(upload: Upload, result: { isTaken: boolean, isWhole: boolean }) => void} finish
 */

const LISTED_FINDINGS = 1_000;
const LISTED_ROWS = 10;
const LABEL_LENGTH = 200;
const LOST_ANSWER =
  "The server did not answer, so this may or may not have been submitted. Nothing is converted twice.";

/** @param {Conversion[]} conversions @param {Visit} visit @param {Page} page */
export function confirmationSteps(conversions, { query }, { outcome, refusal, finish }) {
  const offered = conversions.filter(({ targetKind }) => targetKind);
  const named = offered.find(({ key }) => offered.length === 1 || key === query.get("conversion"));
  const chosen = { conversion: named?.key ?? "", options: {} };

  function fields() {
    const choices = offered.map(
      ({ key, displayName }) => /** @type {[string, string]} */ ([key, displayName]),
    );
    const conversion = select(chosen, "conversion", [["", "Choose…"], ...choices], { required: true });
    const [own, element] = [field("Conversion", conversion), h("div", "fields padded")];
    function showOptions() {
      const options = offered.find(({ key }) => key === chosen.conversion)?.options ?? [];
      // Each confirmation makes a document of its own.
      const fitting = options.filter(({ key }) => key !== "consolidate");
      while (own.nextSibling) own.nextSibling.remove();
      own.after(...optionFields(fitting, chosen.options));
    }
    conversion.addEventListener("input", () => {
      chosen.options = {};
      updateQuery({ conversion: chosen.conversion });
      showOptions();
    });
    element.append(own);
    showOptions();
    return element;
  }

  /** @param {Child[]} content */
  function show(...content) {
    draw(outcome, content);
    outcome.firstElementChild?.scrollIntoView({ block: "center" });
  }

  /** A file of which all is rejected has a report too. @param {Upload} upload @param {Record<string, string | boolean>} parameters @returns {Promise<Report>} */
  const send = (upload, parameters) =>
    sendFile(upload, parameters).catch((error) => {
      if (error instanceof Refused && error.body.rejections) return error.body;
      throw error;
    });

  /** @param {Upload} upload */
  async function check(upload) {
    const terms = { conversion: chosen.conversion, options: JSON.stringify(chosen.options) };
    show(loading("Checking… A large file takes a while."));
    try {
      const report = await send(upload, { ...terms, dryRun: true });
      const checked = {
        ...terms,
        label: upload.file.name.slice(0, LABEL_LENGTH),
        previewToken: report.preview?.token ?? "",
        submissionKey: randomKey(),
      };
      const label = `Submit ${counted(report.accepted, "confirmation")}`;
      const next = report.accepted > 0 && button(label, () => submit(upload, checked));
      show(h("div", "asks-first stack", verdict(upload.file.name, report, next), details(report)));
    } catch (error) {
      show(refusal(error, upload, () => check(upload)));
    }
  }

  /** @param {Upload} upload @param {Record<string, string>} checked */
  async function submit(upload, checked) {
    show(loading("Submitting…"));
    try {
      const report = await send(upload, checked);
      finish(upload, { isTaken: report.rejected < report.total, isWhole: !report.rejected });
      show(verdict(upload.file.name, report, batchLinks(report)), details(report));
    } catch (error) {
      if (error instanceof Unanswered)
        show(
          notice(
            "bad",
            LOST_ANSWER,
            button("Send it again", () => submit(upload, checked)),
          ),
        );
      else show(refusal(error, upload, () => check(upload)));
    }
  }

  return { fields, check };
}

/** @param {Report} report */
const batchLinks = ({ batches }) =>
  batches.length === 1
    ? link(address("batches", batches[0].id), `Open batch ${batches[0].number}`, "button")
    : batches.length > 1 && link(address("runs"), `Follow ${counted(batches.length, "batch")}`, "button");

/** @param {string} name the file's @param {Report} report @param {Child} next */
function verdict(name, { dryRun, total, accepted, rejected, failures }, next) {
  if (!accepted) {
    const why = rejected
      ? "Correct it and choose it again."
      : total
        ? "It has only repeats."
        : "It has no rows.";
    const title = `Nothing in ${name} ${dryRun ? "can be" : "was"} submitted.`;
    return notice(rejected ? "bad" : "warn", [h("b", "", title), ` ${why}`]);
  }
  const title = dryRun
    ? `${name} is checked. Nothing is submitted yet.`
    : `${name} is ${rejected ? "partly " : ""}submitted.`;
  const left =
    rejected > 0 &&
    ` Rejected: ${number(rejected)} of ${number(total)}. You can send the whole file again once it is corrected.`;
  const failing = failures.length > 0 && ` At least ${number(failures.length)} would fail.`;
  return notice(left || failing ? "warn" : "good", [h("b", "", title), left, failing], next);
}

/** @param {Report} report @returns {Child} */
function details(report) {
  const { preview, ignoredColumns } = report;
  const sums = preview?.totals.map(({ amount, currency }) => money(amount, currency)).join(", ");
  const notes = [
    ...report.notes.map(placed),
    ...(preview?.notes ?? []),
    ...(ignoredColumns.length ? [`Columns that were not used: ${ignoredColumns.join(", ")}.`] : []),
  ];
  return [
    h(
      "section",
      "card padded stack",
      figures({
        Accepted: number(report.accepted),
        "Repeats ignored": number(report.ignored),
        Rejected: number(report.rejected),
        ...(preview && { "New documents": number(preview.documents) }),
        ...(sums && { Total: sums }),
      }),
      notes.slice(0, LISTED_FINDINGS).map((text) => h("p", "muted", text)),
    ),
    findingTable("Rejected", report.rejections, report.rejected),
    findingTable("Would fail", report.failures, report.failures.length),
    findingTable("Repeats", report.repeats, report.ignored),
  ];
}

/** @param {Note} remark */
function placed({ row, column, message }) {
  const place = [row && `Row ${row}`, column].filter(Boolean).join(", ");
  return place ? `${place}: ${message}` : message;
}

/** @param {Finding} finding */
const rowsOf = ({ rows }) =>
  rows.slice(0, LISTED_ROWS).join(", ") +
  (rows.length > LISTED_ROWS ? ` and ${number(rows.length - LISTED_ROWS)} more` : "");

/** @param {string} title @param {Finding[]} findings @param {number} count @returns {Child} */
function findingTable(title, findings, count) {
  const listed = findings.slice(0, LISTED_FINDINGS);
  return (
    listed.length > 0 &&
    h(
      "section",
      "card",
      h("div", "toolbar", h("h2", "", title)),
      table(
        title,
        [
          { label: "Document", look: "lead", cell: (finding) => finding.number },
          { label: "Reference", cell: ({ reference }) => reference },
          { label: "Rows", look: "prose", cell: rowsOf },
          {
            label: "Why",
            look: "prose span message",
            cell: ({ problems }) => problems.map((each) => h("div", "", placed(each))),
          },
        ],
        listed,
      ),
      count > listed.length &&
        h("p", "table-footer", `The first ${number(listed.length)} of ${number(count)}`),
    )
  );
}
