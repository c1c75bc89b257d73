/** A period's sales, and what is still to be done in it. */

import { TAX_BY_RATE } from "./parts.js";

const SUMS = "invoices creditNotes netAmount taxAmount totalAmount";
const PERIOD = "company: $company, dateFrom: $dateFrom, dateTo: $dateTo";

export const SALES = `query Sales($company: String!, $dateFrom: Date!, $dateTo: Date!) {
  salesSummary(${PERIOD}) { currency ${SUMS} ${TAX_BY_RATE} days { date ${SUMS} } }
}`;

export const BACKLOGS = `query Backlogs($company: String!, $dateFrom: Date!, $dateTo: Date!) {
  postingBacklogs(${PERIOD}) { system unposted failed }
}`;

export const OPEN_BATCH_COUNT = `query OpenBatchCount($company: String!) {
  batches(filter: { company: $company, status: [DRAFT, SCHEDULED, QUEUED, PROCESSING, PAUSED, CANCELLING] }, first: 1) {
    totalCount
  }
}`;
