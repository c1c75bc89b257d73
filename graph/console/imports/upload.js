/** Sending a file to the import routes. */

import { request } from "../api/http.js";

/**
 * @typedef {object} Upload
 * @property {File} file
 * @property {string} subject "documents", "stock" or "accounts"
 * @property {Record<string, string | null>} notation dateOrder, decimalMark, rates, taxAmounts, encoding, sheet and layout
 * @property {Record<string, string | null>} columns field → header
 * @property {Record<string, string | null>} constants field → the value for rows that give none
 * @property {Record<string, string | null>} statuses a value in the file → the status that it means
 * @property {Record<string, string | null>} payments a payment method → PREPAID or UNPAID
 * @property {string | null} [numberPrefix] goes before each document's number
 * @property {string | null} [saveLayout] the name under which to keep these choices
 * @property {FilePreview} [seen] how the server reads the file when nothing is chosen
 *
 * @typedef {{ name: string, required?: boolean, standIn?: string | null }} Field a stand-in will do in its place
 * @typedef {{ headers: string[], rows: string[][], columns: Record<string, string>, fields: Field[],
 *   constants: Record<string, string>, layout: string | null, layouts: string[],
 *   notation: Record<string, string | null>, numberPrefix: string | null }} FilePreview
 * @typedef {{ company: string, branch: string | null }} Place
 * @typedef {{ row: number, column: string | null, document: string | null, message: string }} RowProblem
 * @typedef {{ row: number | null, column: string | null, document: string | null, message: string }} Note
 * @typedef {{ document: string, fields: string[], before: string, after: string, currency: string,
 *   moves: Record<string, { before: string, after: string }> }} Change
 * @typedef {{ total: number, created: number, changed: number, unchanged: number, skipped: number,
 *   ignoredColumns: string[], problemCount: number, problems: RowProblem[], advice: { message: string } | null,
 *   ignoredCount: number, ignored: RowProblem[], noteCount: number, notes: Note[], returns: number,
 *   stockCorrections: number, leftOut: number, held: number, unconfirmed: Record<string, number>,
 *   holdCount: number, holds: Note[], invoicedElsewhere: number,
 *   refundCount: number, refunds: Note[], importId: string | null,
 *   totals: { currency: string, amount: string }[], changes: Change[], dryRun: boolean, placeCount: number,
 *   places: (Place & { count: number })[], newPlaceCount: number, newPlaces: Place[] }} Report
 * @typedef {{ skipInvalid?: boolean, dryRun?: boolean, knownPlacesOnly?: boolean }} Mode
 */

// What the page shows of these is always sent, since the server takes them from a layout only for its own place.
const OF_THE_PLACE = ["company", "branch", "currency"];

/** @param {Upload} upload @param {string} suffix @param {string[][]} more */
function post({ file, subject, notation, columns, constants, statuses, payments, seen }, suffix, more) {
  const query = new URLSearchParams(more);
  for (const [name, value] of Object.entries(notation)) if (value) query.set(name, value);
  for (const [field, header] of Object.entries(columns)) query.append("map", `${field}=${header ?? ""}`);
  // Changing one column must not lose the layout that the page shows.
  if (seen) query.set("layout", seen.layout ?? "none");
  for (const [field, value] of Object.entries(constants))
    if (value !== (seen?.constants[field] ?? null) || (value && OF_THE_PLACE.includes(field)))
      query.append("set", `${field}=${value ?? ""}`);
  for (const [name, answers] of Object.entries({ status: statuses, payment: payments }))
    for (const [value, meant] of Object.entries(answers)) if (meant) query.append(name, `${value}=${meant}`);
  return request(`/imports/${subject}${suffix}?${query}`, { method: "POST", body: file }, "json");
}

/** A file of which nothing has been asked yet. @param {File} file @param {string} subject @returns {Upload} */
export const newUpload = (file, subject) => ({
  file,
  subject,
  notation: {},
  columns: {},
  constants: {},
  statuses: {},
  payments: {},
});

/** @param {Upload} upload @param {Upload["constants"]} constants @returns {Promise<FilePreview>} */
export function previewFile({ file, subject, notation: { encoding, sheet, layout } }, constants) {
  const notation = { encoding, sheet, layout };
  return post({ ...newUpload(file, subject), notation, constants }, "/preview", []);
}

/** @param {Upload} upload @param {Mode} mode @returns {Promise<Report>} */
export const importFile = (upload, mode) => sendFile(upload, mode);

/** @param {Upload} upload @param {Record<string, string | boolean>} parameters */
export const sendFile = (upload, parameters) =>
  post(upload, "", [
    ...Object.entries(parameters).map(([name, value]) => [name, String(value)]),
    ["numberPrefix", upload.numberPrefix ?? ""],
    ...(upload.saveLayout ? [["saveLayout", upload.saveLayout]] : []),
  ]);
