/** Companies, and what belongs to one: accounts, stock and number series. */

import { ERRORS, PAGE } from "./parts.js";

const PARTY =
  "code name address city postalCode region country taxId email endpoint paymentDays language invoiceFormat";
const SERIES_FIELDS = `company kind pattern width firstNumber nextNumber yearlyRestart yearStartMonth
  year movedInYear otherYears { year nextNumber }`;

export const PLACES = `query Places {
  companies { code name branches closedThrough timeZone currency }
  conversions { key type sourceKind targetKind }
  tenant { timeZone }
}`;

export const WHOLE_COMPANIES = `query WholeCompanies($withLogos: Boolean!) {
  companies {
    ${PARTY} registrationId contactName phone iban bic currency footer timeZone defaultTaxPercent closedThrough
    receivableAccount prepaidAccount revenueAccount taxAccount roundingAccount collectedTaxAccount
    taxesAtDestination isEuVatSeller vatExemptReason latePenaltyTerms recoveryFeeTerms earlyPaymentTerms
    accountsByRate { category percent name country revenueAccount taxAccount } branches invoiceNeeds logo @include(if: $withLogos)
  }
  tenant { timeZone }
}`;

export const SAVE_COMPANY = `mutation SaveCompany($input: CompanyInput!, $expected: CompanyInput) {
  payload: saveCompany(input: $input, expected: $expected) { ${ERRORS} }
}`;

export const REOPEN_PERIOD = `mutation ReopenPeriod($company: String!, $dateFrom: Date!, $closedThrough: Date!) {
  payload: reopenPeriod(company: $company, dateFrom: $dateFrom, expectedClosedThrough: $closedThrough) { ${ERRORS} }
}`;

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

export const ALL_SERIES = `query AllSeries {
  series(includeUnused: true) { ${SERIES_FIELDS} }
  companies { code name branches }
}`;

export const SAVE_SERIES = `mutation SaveSeries($input: SeriesInput!, $expected: SeriesInput) {
  payload: saveSeries(input: $input, expected: $expected) { ${ERRORS} }
}`;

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
