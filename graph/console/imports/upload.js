/** Sending a file to the import routes. */

import { request } from "../api/http.js";

/**
 * @typedef {object} Upload
 * @property {File} file
 * @property {string} subject "documents" or "stock"
 * @property {Record<string, string | null>} notation dateOrder, decimalMark, encoding and sheet
 * @property {Record<string, string | null>} columns field → header
 * @property {Record<string, string | null>} constants field → the value for rows that give none
 *
 * @typedef {{ name: string, required: boolean, ofLine: boolean }} Field
 * @typedef {{ headers: string[], rows: string[][], columns: Record<string, string>, fields: Field[] }} FilePreview
 * @typedef {{ row: number, column: string | null, document: string | null, message: string }} RowProblem
 * @typedef {{ row: number | null, column: string | null, message: string }} Note
 * @typedef {{ total: number, created: number, changed: number, unchanged: number, skipped: number,
 *   ignoredColumns: string[], problemCount: number, problems: RowProblem[],
 *   ignoredCount: number, ignored: RowProblem[], notes: Note[] }} Report
 */

/** @param {Upload} upload @param {string} suffix @param {string[][]} more */
function post({ file, subject, notation, columns, constants }, suffix, more) {
  const query = new URLSearchParams(more);
  for (const [name, value] of Object.entries(notation)) if (value) query.set(name, value);
  for (const [field, header] of Object.entries(columns)) query.append("map", `${field}=${header ?? ""}`);
  for (const [field, value] of Object.entries(constants)) if (value) query.append("set", `${field}=${value}`);
  return request(`/imports/${subject}${suffix}?${query}`, { method: "POST", body: file }, "json");
}

/** @param {Upload} upload @returns {Promise<FilePreview>} */
export const previewFile = (upload) => post(upload, "/preview", []);

/** @param {Upload} upload @param {boolean} skipInvalid @returns {Promise<Report>} */
export const importFile = (upload, skipInvalid) => post(upload, "", [["skipInvalid", String(skipInvalid)]]);
