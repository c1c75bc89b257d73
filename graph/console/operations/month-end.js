/** A period's sales, and what is still to be done in it. */

/** @import { Operation } from "../api/types.js" */
/** @import { Tax } from "./documents.js" */
import { TAX_BY_RATE } from "./parts.js";

/**
 * @typedef {{ invoices: number, creditNotes: number, netAmount: string, taxAmount: string, totalAmount: string }} Sums
 * @typedef {Sums & { date: string }} SalesDay
 * @typedef {Sums & { currency: string, taxByRate: Tax[], days: SalesDay[] }} Sales
 */

const SUMS = "invoices creditNotes netAmount taxAmount totalAmount";
const PERIOD = "company: $company, dateFrom: $dateFrom, dateTo: $dateTo";

/** @type {Operation<{ salesSummary: Sales[] }>} */
export const SALES = `query Sales($company: String!, $dateFrom: Date!, $dateTo: Date!) {
  salesSummary(${PERIOD}) { currency ${SUMS} ${TAX_BY_RATE} days { date ${SUMS} } }
}`;

/** @type {Operation<{ postingBacklogs: { system: string, unposted: number, failed: number }[] }>} */
export const BACKLOGS = `query Backlogs($company: String!, $dateFrom: Date!, $dateTo: Date!) {
  postingBacklogs(${PERIOD}) { system unposted failed }
}`;

/** @type {Operation<{ batches: { totalCount: number } }>} */
export const OPEN_BATCH_COUNT = `query OpenBatchCount($company: String!) {
  batches(filter: { company: $company, status: [DRAFT, SCHEDULED, QUEUED, PROCESSING, PAUSED, CANCELLING] }, first: 1) {
    totalCount
  }
}`;
