/** Companies, and what belongs to one: accounts, stock and number series. */

/** @import { Operations } from "#api" */
import { ERRORS, PAGE } from "./parts.js";

const PARTY =
  "code name address city postalCode region country taxId email endpoint paymentDays language invoiceFormat";
const SERIES_FIELDS = `company kind pattern width firstNumber nextNumber yearlyRestart yearStartMonth
  year movedInYear otherYears { year nextNumber }`;

/** @type {Operations["PLACES"]} */
export const PLACES = `query Places {
  companies { code name branches closedThrough timeZone }
  conversions { key type sourceKind targetKind }
  tenant { timeZone }
}`;

/** @type {Operations["WHOLE_COMPANIES"]} */
export const WHOLE_COMPANIES = `query WholeCompanies($withLogos: Boolean!) {
  companies {
    ${PARTY} registrationId contactName phone iban bic currency footer timeZone defaultTaxPercent closedThrough
    receivableAccount prepaidAccount revenueAccount taxAccount roundingAccount
    accountsByRate { category percent name revenueAccount taxAccount } branches invoiceNeeds logo @include(if: $withLogos)
  }
  tenant { timeZone }
}`;

/** @type {Operations["SAVE_COMPANY"]} */
export const SAVE_COMPANY = `mutation SaveCompany($input: CompanyInput!, $expected: CompanyInput) {
  payload: saveCompany(input: $input, expected: $expected) { ${ERRORS} }
}`;

/** @type {Operations["REOPEN_PERIOD"]} */
export const REOPEN_PERIOD = `mutation ReopenPeriod($company: String!, $dateFrom: Date!, $closedThrough: Date!) {
  payload: reopenPeriod(company: $company, dateFrom: $dateFrom, expectedClosedThrough: $closedThrough) { ${ERRORS} }
}`;

/** @type {Operations["ACCOUNTS"]} */
export const ACCOUNTS = `query Accounts(
  $company: String!, $search: String, $code: String, $first: Int!, $after: String
) {
  accounts(company: $company, search: $search, code: $code, first: $first, after: $after) {
    ${PAGE} nodes { ${PARTY} buyerReference dueAtMonthEnd taxCategory }
  }
}`;

/** @type {Operations["SAVE_ACCOUNT"]} */
export const SAVE_ACCOUNT = `mutation SaveAccount($account: AccountInput!, $expected: [AccountInput!]) {
  payload: saveAccounts(accounts: [$account], expected: $expected) { ${ERRORS} }
}`;

/** @type {Operations["BRANCH_STOCK"]} */
export const BRANCH_STOCK = `query BranchStock(
  $company: String!, $branch: String!, $search: String, $first: Int!, $after: String
) {
  stock(company: $company, branch: $branch, search: $search, first: $first, after: $after) {
    ${PAGE} nodes { item onHand }
  }
}`;

/** @type {Operations["SET_STOCK_LEVEL"]} */
export const SET_STOCK_LEVEL = `mutation SetStockLevel($level: StockLevelInput!) {
  payload: setStock(levels: [$level]) { ${ERRORS} }
}`;

/** @type {Operations["ALL_SERIES"]} */
export const ALL_SERIES = `query AllSeries {
  series(includeUnused: true) { ${SERIES_FIELDS} }
  companies { code name branches }
}`;

/** @type {Operations["SAVE_SERIES"]} */
export const SAVE_SERIES = `mutation SaveSeries($input: SeriesInput!, $expected: SeriesInput) {
  payload: saveSeries(input: $input, expected: $expected) { ${ERRORS} }
}`;

/** @type {Operations["SET_UP_SO_FAR"]} */
export const SET_UP_SO_FAR = `query SetUpSoFar($company: String!, $branch: String!) {
  series { company kind }
  conversions { key type sourceKind targetKind checksStock }
  stock(company: $company, branch: $branch, first: 1) { nodes { item } }
  orders: documents(kind: "SalesOrder", filter: { company: $company }, orderBy: { descending: true }) {
    nodes { number account shownAccountName }
  }
  invoices: documents(
    kind: "Invoice", filter: { company: $company, where: { field: "status", operator: NOT_IN, values: "VOID" } }, first: 1
  ) { nodes { id } }
}`;
