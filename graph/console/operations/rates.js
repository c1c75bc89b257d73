/** A company's item rates and exchange rates. */

/** @import { Operations } from "#api" */
import { ERRORS, PAGE } from "./parts.js";

const VARIABLES = "$company: String!, $search: String, $first: Int!, $after: String";
const ARGUMENTS = "company: $company, search: $search, first: $first, after: $after";

/** @type {Operations["ITEM_RATES"]} */
export const ITEM_RATES = `query ItemRates(${VARIABLES}) {
  rates: itemRates(${ARGUMENTS}) { ${PAGE} nodes { item country taxPercent } }
}`;

/** @type {Operations["SAVE_ITEM_RATE"]} */
export const SAVE_ITEM_RATE = `mutation SaveItemRate($rate: ItemRateInput!) {
  payload: saveItemRates(rates: [$rate]) { ${ERRORS} }
}`;

/** @type {Operations["EXCHANGE_RATES"]} */
export const EXCHANGE_RATES = `query ExchangeRates(${VARIABLES}) {
  rates: exchangeRates(${ARGUMENTS}) { ${PAGE} nodes { month currency rate } }
}`;

/** @type {Operations["SAVE_EXCHANGE_RATE"]} */
export const SAVE_EXCHANGE_RATE = `mutation SaveExchangeRate($rate: ExchangeRateInput!) {
  payload: saveExchangeRates(rates: [$rate]) { ${ERRORS} }
}`;

/** @type {Operations["RATE_OWNERS"]} */
export const RATE_OWNERS = `query RateOwners { companies { code name branches currency } }`;
