/** The fields that a company, an account and a document share. */

/** @import { RecordForm } from "../ui/forms/record-form.js" */
import { capitalised } from "../ui/format.js";
import { countries, INVOICE_FORMATS, LANGUAGES } from "./choices.js";

/** @param {RecordForm} form @param {string} [prefix] of its keys, such as "shipTo" */
export function postalFields(form, prefix) {
  const key = (/** @type {string} */ name) => (prefix ? prefix + capitalised(name) : name);
  return [
    form.lines(key("address"), "Street address"),
    form.text(key("postalCode"), "Postal code"),
    form.text(key("city"), "City"),
    form.text(key("region"), "State or region"),
    form.choice(key("country"), "Country", [["", "None"], ...countries()]),
  ];
}

/** @param {RecordForm} form */
export const addressFields = (form) => [postalFields(form), form.text("taxId", "VAT id or tax number")];

/** @param {RecordForm} form @param {{ language: string, format: string }} unset what an empty one stands for */
export const termFields = (form, unset) => [
  form.text("paymentDays", "Days to pay", "", { type: "number", min: 0 }),
  form.choice("language", "Language", [["", unset.language], ...LANGUAGES]),
  form.choice("invoiceFormat", "Invoice format", [["", unset.format], ...INVOICE_FORMATS]),
  form.text("endpoint", "Electronic address", "For e-invoices, such as 9930:DE123456789."),
];
