/** The console's sections, by the first part of their URL. */

/** @import { View } from "./router.js" */
import { batchLinePage } from "../batches/line-page.js";
import { batchPage } from "../batches/batch-page.js";
import { jobsPage } from "../batches/jobs-page.js";
import { runsPage } from "../batches/runs.js";
import { convertPage } from "../convert/convert-page.js";
import { documentPage } from "../documents/document-page.js";
import { importPage } from "../imports/import-page.js";
import { schedulesPage } from "../schedules/schedules-page.js";
import { definitionsPage } from "../setup/definitions-page.js";
import { keysPage } from "../setup/keys-page.js";

/**
 * @typedef {object} Section
 * @property {string} path
 * @property {View} view
 * @property {string} [label] its link in the top bar
 * @property {string} [under] the link to mark, if it has none of its own
 * @property {string} [role] the least that it needs
 * @property {boolean} [onPhone] whether its link stays out of the menu on a narrow screen
 */

/** @type {Section[]} */
export const SECTIONS = [
  { path: "convert", view: convertPage, label: "Convert", onPhone: true },
  { path: "runs", view: runsPage, label: "Runs", onPhone: true },
  { path: "schedules", view: schedulesPage, label: "Schedules" },
  { path: "import", view: importPage, label: "Import", role: "OPERATOR" },
  { path: "jobs", view: jobsPage, label: "Jobs" },
  { path: "definitions", view: definitionsPage, label: "Definitions", role: "ADMIN" },
  { path: "keys", view: keysPage, label: "Keys", role: "ADMIN" },
  { path: "batches", view: batchPage, under: "runs" },
  { path: "lines", view: batchLinePage, under: "runs" },
  { path: "documents", view: documentPage },
];
