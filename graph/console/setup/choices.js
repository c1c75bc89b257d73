/** What a company's or an account's fields may be, by name. */

/** @import { Choices } from "../ui/forms/inputs.js" */
import { FORMATS } from "../documents/formats.js";
import { worded } from "../ui/forms/inputs.js";

const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
// Browsers name these regions too, but ISO 3166-1 does not assign them.
const NO_COUNTRIES = "AC CP CQ DG EA EU EZ IC QO TA UN XA XB ZZ".split(" ");

/** @param {string[]} codes @param {Intl.DisplayNamesType} type @returns {Choices} */
function named(codes, type) {
  const names = new Intl.DisplayNames("en", { type, fallback: "none" });
  /** @type {Choices} */
  const choices = codes.map((code) => [code, names.of(code) ?? ""]);
  return choices.filter(([, name]) => name).sort(([, a], [, b]) => a.localeCompare(b));
}

export const countries = () =>
  named(
    LETTERS.flatMap((first) => LETTERS.map((second) => first + second)).filter(
      (code) => !NO_COUNTRIES.includes(code) && new Intl.Locale(`und-${code}`).region === code,
    ),
    "region",
  );

export const LANGUAGES = named(["en", "de", "fr"], "language");

/** @type {Choices} */
export const INVOICE_FORMATS = Object.entries(FORMATS).map(([format, { title }]) => [format, title]);

export const TAX_CATEGORIES = worded(
  "STANDARD ZERO_RATED EXEMPT REVERSE_CHARGE INTRA_COMMUNITY EXPORT OUT_OF_SCOPE".split(" "),
);
