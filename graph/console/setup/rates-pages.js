/** A company's item rates, and its exchange rates. */

/** @import { EXCHANGE_RATES_rates_nodes as ExchangeRate, ITEM_RATES_rates_nodes as ItemRate } from "#api" */
/** @import { RATE_OWNERS_companies as Owner } from "#api" */
/** @import { Visit } from "../shell/router.js" */
/** @import { Choice } from "../ui/dialogs/dialog.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { CompanyList } from "./company-list.js" */
import { ask, change } from "../api/http.js";
import {
  EXCHANGE_RATES,
  ITEM_RATES,
  RATE_OWNERS,
  SAVE_EXCHANGE_RATE,
  SAVE_ITEM_RATE,
} from "../operations/rates.js";
import { chosenCompany, nowhere } from "../shell/place.js";
import { dialog } from "../ui/dialogs/dialog.js";
import { toast } from "../ui/feedback.js";
import { countryName, number } from "../ui/format.js";
import { RecordForm } from "../ui/forms/record-form.js";
import { countries } from "./choices.js";
import { companyList } from "./company-list.js";

const AT_HOME = "The company's own";
const MONTH = new Intl.DateTimeFormat(undefined, { year: "numeric", month: "long", timeZone: "UTC" });

/** @param {string} date */
const monthName = (date) => MONTH.format(new Date(date));

/**
 * Resolves to whether the rate was saved or removed.
 * @param {string} noun @param {string | null} name of the stored rate @param {Child} fields
 * @param {(isKept: boolean) => Promise<unknown>} save
 */
async function rateDialog(noun, name, fields, save) {
  /** @param {boolean} isKept */
  const run = (isKept) => () =>
    save(isKept).then(() => toast(`The rate is ${isKept ? "saved" : "removed"}.`));
  /** @type {Choice[]} */
  const choices = [
    { label: "Cancel" },
    ...(name ? [{ label: "Remove rate", run: run(false) }] : []),
    { label: "Save rate", look: "primary", run: run(true) },
  ];
  return !["", "Cancel"].includes(await dialog(name ? `Rate of ${name}` : `New ${noun}`, fields, choices));
}

/** @param {ItemRate} rate */
const itemName = ({ item, country }) => (country ? `${item} in ${countryName(country)}` : item);

/** @param {Owner} company @param {ItemRate | null} stored */
function editItemRate({ code }, stored) {
  const form = new RecordForm({ ...stored, company: code });
  const fields = [
    !stored && [
      form.text("item", "Item", "Its code, as orders give it.", { required: true }),
      form.choice("country", "Country", [["", AT_HOME], ...countries()], "Whose tax the rate is."),
    ],
    form.decimal("taxPercent", "Tax rate, %", "", { min: 0, max: 100, required: true }),
  ];
  return rateDialog("item rate", stored && itemName(stored), fields, (isKept) => {
    const rate = { ...form.draft, taxPercent: isKept ? form.draft.taxPercent : null };
    return form.saved(change(SAVE_ITEM_RATE, { rate }));
  });
}

/** @param {Owner} company @returns {CompanyList<ItemRate>} */
const itemRates = (company) => ({
  noun: "item rate",
  about: `The tax rates of the items of ${company.name ?? company.code}, for lines that state none.`,
  ifEmpty: "An item without a rate of its own takes the company's default rate.",
  searchHint: "Search for part of an item's code.",
  columns: [
    { label: "Item", look: "lead prose", cell: ({ item }) => item },
    { label: "Country", look: "prose", cell: ({ country }) => countryName(country) ?? AT_HOME },
    { label: "Tax rate", look: "figure", cell: ({ taxPercent }) => `${number(taxPercent)}%` },
  ],
  name: itemName,
  load: async (wanted, signal) => (await ask(ITEM_RATES, wanted, signal)).rates,
  edit: (stored) => editItemRate(company, stored),
});

/** @param {ExchangeRate} rate */
const exchangeName = ({ currency, month }) => `${currency} in ${monthName(month)}`;

/** @param {Owner} company */
const booksCurrency = ({ currency }) => currency ?? "the company's currency";

/** @param {Owner} company @param {ExchangeRate | null} stored */
function editExchangeRate(company, stored) {
  const form = new RecordForm({ ...stored, month: stored?.month.slice(0, 7), company: company.code });
  const worth = `What one ${stored?.currency ?? "unit of it"} is worth in ${booksCurrency(company)}.`;
  // A browser that has no control for months shows a text box.
  const month = { type: "month", pattern: "\\d{4}-(0[1-9]|1[0-2])", placeholder: "YYYY-MM", required: true };
  const fields = [
    !stored && [
      form.text("currency", "Currency", "Of the invoices, such as USD.", { required: true }),
      form.text("month", "Month", "", month),
    ],
    form.decimal("rate", "Rate", worth, { min: 0, required: true }),
  ];
  return rateDialog("exchange rate", stored && exchangeName(stored), fields, (isKept) => {
    const rate = { ...form.draft, month: `${form.draft.month}-01`, rate: isKept ? form.draft.rate : null };
    return form.saved(change(SAVE_EXCHANGE_RATE, { rate }));
  });
}

/** @param {Owner} company @returns {CompanyList<ExchangeRate>} */
const exchangeRates = (company) => ({
  noun: "exchange rate",
  about: `What other currencies are worth in ${booksCurrency(company)}, for orders that give no rate.`,
  ifEmpty: "An invoice in another currency takes the rate of its month.",
  searchHint: "Search for a currency's code.",
  columns: [
    { label: "Month", look: "lead", cell: ({ month }) => monthName(month) },
    { label: "Currency", cell: ({ currency }) => currency },
    {
      label: "One unit is worth",
      look: "figure",
      cell: ({ rate }) => `${number(rate)} ${company.currency ?? ""}`,
    },
  ],
  name: exchangeName,
  load: async (wanted, signal) => (await ask(EXCHANGE_RATES, wanted, signal)).rates,
  edit: (stored) => editExchangeRate(company, stored),
});

/** @template Row @param {string} title @param {(company: Owner) => CompanyList<Row>} listOf */
const ratesPage = (title, listOf) => async (/** @type {Visit} */ visit) => {
  const { companies } = await ask(RATE_OWNERS, {}, visit.signal);
  const company = chosenCompany(companies, visit);
  return company
    ? companyList(listOf(company), companies, company, visit).page
    : nowhere(title, "company", visit);
};

export const itemRatesPage = ratesPage("Item rates", itemRates);
export const exchangeRatesPage = ratesPage("Exchange rates", exchangeRates);
