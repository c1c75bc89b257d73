/** What a file leaves open, and the controls that settle it. */

/** @import { Upload } from "./upload.js" */
import { Refused } from "../api/http.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { errorNotice, notice } from "../ui/feedback.js";
import { field, input, select, worded } from "../ui/forms/inputs.js";

/** @type {Record<string, string>} */
const NOTATIONS = {
  dmy: "Day first (31/01/2030)",
  mdy: "Month first (01/31/2030)",
  ".": "Point (1,234.50)",
  ",": "Comma (1.234,50)",
  fraction: "Fractions (0.15 is 15%)",
  percent: "Percents (0.15 is 0.15%)",
  line: "Each line's own tax",
  document: "The whole document's tax",
  none: "No layout",
  cp1252: "Western European (Windows)",
  cp1250: "Central European (Windows)",
  "utf-16": "Unicode text (UTF-16)",
};
const USUAL_ENCODINGS = ["cp1252", "cp1250", "utf-16"];
const WORKBOOK = /\.(xlsx?|ods)$/i;

/** @param {Upload} upload */
export function notationFields({ file, notation, seen }) {
  /** @param {string} name @param {string[]} values */
  function choice(name, ...values) {
    const saved = seen?.notation[name];
    const unset = saved ? `From the layout: ${NOTATIONS[saved]}` : "As the file shows";
    return select(
      notation,
      name,
      ["", ...values].map((value) => [value, NOTATIONS[value] ?? unset]),
    );
  }
  return [
    field("Dates", choice("dateOrder", "dmy", "mdy")),
    field("Decimal mark", choice("decimalMark", ".", ",")),
    field("Rates", choice("rates", "fraction", "percent")),
    WORKBOOK.test(file.name)
      ? field("Sheet", input(notation, "sheet", { name: "sheet", placeholder: "The one with the data" }))
      : field("Encoding", input(notation, "encoding", { name: "encoding", placeholder: "UTF-8" })),
  ];
}

/** @param {string[]} names @returns {[string, string][]} */
export const layoutChoices = (names) => names.map((name) => [name, name === "none" ? NOTATIONS.none : name]);

/**
 * Where the server names the choices that would settle a refusal, each is a control.
 * @param {unknown} error @param {Upload} upload @param {() => unknown} again
 */
export function question(error, { notation, statuses, payments }, again) {
  if (!(error instanceof Refused)) return errorNotice(error);
  /** @type {{ option?: string, choices?: string[], about?: string[] }} */
  const { option = "", choices = [], about = [] } = error.body.errors[0].extensions ?? {};
  if (option === "status" || option === "payment") {
    const answers = option === "status" ? statuses : payments;
    const meanings = about.map((value) =>
      field(`“${value}” means`, select(answers, value, [["", "Choose…"], ...worded(choices)])),
    );
    return notice(
      "warn",
      h("div", "stack", error.message, h("div", "fields pairs", meanings)),
      button("Go on", again),
    );
  }
  const choose = (/** @type {string} */ value) => {
    notation[option] = value;
    return again();
  };
  return notice(
    choices.length ? "warn" : "bad",
    error.message,
    ...(option === "encoding" ? USUAL_ENCODINGS : choices).map((value) =>
      button(NOTATIONS[value] ?? value, () => choose(value)),
    ),
  );
}
