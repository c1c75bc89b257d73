/** Companies, and what belongs to one: accounts, stock and number series. */

/** @import { Company, Operation, Page } from "../api/types.js" */
/** @import { Route } from "../documents/kinds.js" */
import { ERRORS, PAGE } from "./parts.js";

/**
 * @typedef {Company & { closedThrough: string | null, timeZone: string | null }} Place
 * @typedef {Company & { logo: string | null, invoiceNeeds: string[], taxId: string | null, city: string | null,
 *   defaultTaxPercent: string | null, closedThrough: string | null }} WholeCompany
 * @typedef {{ code: string, name: string | null, city: string | null, country: string | null,
 *   taxId: string | null, email: string | null, paymentDays: number | null }} Account
 * @typedef {{ item: string, onHand: string }} StockLevel
 * @typedef {{ company: string | null, kind: string | null, pattern: string, width: number, firstNumber: number,
 *   nextNumber: number | null, yearlyRestart: boolean, yearStartMonth: number, year: number | null,
 *   movedInYear: number | null, otherYears: { year: number, nextNumber: number | null }[] }} Series
 */

const PARTY =
  "code name address city postalCode region country taxId email endpoint paymentDays language invoiceFormat";
const SERIES_FIELDS = `company kind pattern width firstNumber nextNumber yearlyRestart yearStartMonth
  year movedInYear otherYears { year nextNumber }`;

/** @type {Operation<{ companies: Place[], conversions: Route[], tenant: { timeZone: string } }>} */
export const PLACES = `query Places {
  companies { code name branches closedThrough timeZone }
  conversions { key type sourceKind targetKind }
  tenant { timeZone }
}`;

/** @type {Operation<{ companies: WholeCompany[], tenant: { timeZone: string } }>} */
export const WHOLE_COMPANIES = `query WholeCompanies($withLogos: Boolean!) {
  companies {
    ${PARTY} registrationId contactName phone iban bic currency footer timeZone defaultTaxPercent closedThrough
    receivableAccount prepaidAccount revenueAccount taxAccount roundingAccount
    accountsByRate { category percent name revenueAccount taxAccount } branches invoiceNeeds logo @include(if: $withLogos)
  }
  tenant { timeZone }
}`;

export const SAVE_COMPANY = `mutation SaveCompany($input: CompanyInput!, $expected: CompanyInput) {
  payload: saveCompany(input: $input, expected: $expected) { ${ERRORS} }
}`;

export const REOPEN_PERIOD = `mutation ReopenPeriod($company: String!, $dateFrom: Date!, $closedThrough: Date!) {
  payload: reopenPeriod(company: $company, dateFrom: $dateFrom, expectedClosedThrough: $closedThrough) { ${ERRORS} }
}`;

/** @type {Operation<{ accounts: Page<Account> }>} */
export const ACCOUNTS = `query Accounts(
  $company: String!, $search: String, $code: String, $first: Int!, $after: String
) {
  accounts(company: $company, search: $search, code: $code, first: $first, after: $after) {
    ${PAGE} nodes { ${PARTY} buyerReference dueAtMonthEnd taxCategory }
  }
}`;

export const SAVE_ACCOUNT = `mutation SaveAccount($account: AccountInput!, $expected: [AccountInput!]) {
  payload: saveAccounts(accounts: [$account], expected: $expected) { ${ERRORS} }
}`;

/** @type {Operation<{ stock: Page<StockLevel> }>} */
export const BRANCH_STOCK = `query BranchStock(
  $company: String!, $branch: String!, $search: String, $first: Int!, $after: String
) {
  stock(company: $company, branch: $branch, search: $search, first: $first, after: $after) {
    ${PAGE} nodes { item onHand }
  }
}`;

export const SET_STOCK_LEVEL = `mutation SetStockLevel($level: StockLevelInput!) {
  payload: setStock(levels: [$level]) { ${ERRORS} }
}`;

/** @type {Operation<{ series: Series[], companies: Company[] }>} */
export const ALL_SERIES = `query AllSeries {
  series(includeUnused: true) { ${SERIES_FIELDS} }
  companies { code name branches }
}`;

export const SAVE_SERIES = `mutation SaveSeries($input: SeriesInput!, $expected: SeriesInput) {
  payload: saveSeries(input: $input, expected: $expected) { ${ERRORS} }
}`;

/**
 * @type {Operation<{ series: { company: string | null, kind: string | null }[],
 *   conversions: (Route & { checksStock: boolean })[],
 *   stock: { nodes: unknown[] }, invoices: { nodes: unknown[] },
 *   orders: { nodes: { number: string, account: string | null, shownAccountName: string | null }[] } }>}
 */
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
