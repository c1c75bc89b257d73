/** The console's sections, by the first part of their URL. */

/** @import { View } from "./router.js" */
import { activityPage } from "../activity/activity.js";
import { batchPage } from "../batches/batch-page.js";
import { jobsPage } from "../batches/jobs-page.js";
import { batchLinePage } from "../batches/line-page.js";
import { runsPage } from "../batches/runs.js";
import { convertPage } from "../convert/convert-page.js";
import { editorPage } from "../documents/editor/editor-page.js";
import { documentsPage } from "../documents/list/documents-page.js";
import { importPage } from "../imports/import-page.js";
import { monthEndPage } from "../month-end/month-end-page.js";
import { schedulesPage } from "../schedules/schedules-page.js";
import { accountsPage } from "../setup/accounts-page.js";
import { companiesPage } from "../setup/companies/companies-page.js";
import { definitionsPage } from "../setup/definitions/definitions-page.js";
import { guidePage } from "../setup/guide-page.js";
import { keysPage } from "../setup/keys/keys-page.js";
import { exchangeRatesPage, itemRatesPage } from "../setup/rates-pages.js";
import { seriesPage } from "../setup/series-page.js";
import { stockPage } from "../setup/stock-page.js";
import { webhooksPage } from "../setup/webhooks/webhooks-page.js";

/**
 * @typedef {object} Section
 * @property {string} path
 * @property {View} view
 * @property {string} [label] its link in the top bar
 * @property {string} [under] the link to mark, if it has none of its own
 * @property {boolean} [isSetUp] whether its link is in the second bar, under Set-up
 * @property {string} [role] the least that it needs
 * @property {boolean} [onPhone] whether its link stays out of the menu on a narrow screen
 */

/** @type {Section[]} */
export const SECTIONS = [
  { path: "convert", view: convertPage, label: "Convert", onPhone: true },
  { path: "runs", view: runsPage, label: "Runs", onPhone: true },
  { path: "documents", view: documentsPage, label: "Documents" },
  { path: "month-end", view: monthEndPage, label: "Month end" },
  { path: "schedules", view: schedulesPage, label: "Schedules" },
  { path: "import", view: importPage, label: "Import", role: "SUBMITTER" },
  { path: "jobs", view: jobsPage, label: "Jobs" },
  { path: "setup", view: guidePage, label: "Get started", role: "ADMIN", isSetUp: true },
  { path: "companies", view: companiesPage, label: "Companies", role: "ADMIN", isSetUp: true },
  { path: "accounts", view: accountsPage, label: "Accounts", isSetUp: true },
  { path: "stock", view: stockPage, label: "Stock", isSetUp: true },
  { path: "item-rates", view: itemRatesPage, label: "Item rates", isSetUp: true },
  { path: "exchange-rates", view: exchangeRatesPage, label: "Exchange rates", isSetUp: true },
  { path: "numbering", view: seriesPage, label: "Numbering", role: "ADMIN", isSetUp: true },
  { path: "definitions", view: definitionsPage, label: "Definitions", role: "ADMIN", isSetUp: true },
  { path: "webhooks", view: webhooksPage, label: "Webhooks", role: "ADMIN", isSetUp: true },
  { path: "keys", view: keysPage, label: "Keys", role: "ADMIN", isSetUp: true },
  { path: "activity", view: activityPage, label: "Activity", isSetUp: true },
  { path: "edit", view: editorPage, under: "documents", role: "OPERATOR" },
  { path: "batches", view: batchPage, under: "runs" },
  { path: "lines", view: batchLinePage, under: "runs" },
];
