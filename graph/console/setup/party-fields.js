/** The fields that a company and an account share. */

/** @import { RecordForm } from "../ui/forms/record-form.js" */
import { countries, INVOICE_FORMATS, LANGUAGES } from "./choices.js";

/** @param {RecordForm} form */
export const addressFields = (form) => [
  form.lines("address", "Street address"),
  form.text("postalCode", "Postal code"),
  form.text("city", "City"),
  form.text("region", "State or region"),
  form.choice("country", "Country", [["", "None"], ...countries()]),
  form.text("taxId", "VAT id or tax number"),
];

/** @param {RecordForm} form @param {{ language: string, format: string }} unset what an empty one stands for */
export const termFields = (form, unset) => [
  form.text("paymentDays", "Days to pay", "", { type: "number", min: 0 }),
  form.choice("language", "Language", [["", unset.language], ...LANGUAGES]),
  form.choice("invoiceFormat", "Invoice format", [["", unset.format], ...INVOICE_FORMATS]),
  form.text("endpoint", "Electronic address", "For e-invoices, such as 9930:DE123456789."),
];
