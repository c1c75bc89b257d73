/** The Convert screen's filters, search and sort. They are kept as its URL's query. */

/** @import { Company, Conversion, Filter, Viewer } from "../api/types.js" */
import { asDay } from "../ui/days.js";

export const ANY_DATE = "ANY";
export const CUSTOM_DATES = "CUSTOM";
export const DATE_PRESETS = ["TODAY", "YESTERDAY", "LAST_7_DAYS", "LAST_30_DAYS", "THIS_MONTH", "LAST_MONTH"];

/** By the field of a column. @type {Record<string, string>} */
export const SORT_FIELDS = {
  date: "DATE",
  number: "NUMBER",
  account: "ACCOUNT",
  accountName: "ACCOUNT",
  netAmount: "NET_AMOUNT",
  "attributes.route": "ROUTE",
  deliveryDate: "DELIVERY_DATE",
};

/** What a URL may say. Anything else there is dropped. @type {Record<string, (value: string) => unknown>} */
const VALID = {
  date: (value) => [...DATE_PRESETS, ANY_DATE, CUSTOM_DATES].includes(value),
  from: asDay,
  to: asDay,
  sort: (value) => Object.values(SORT_FIELDS).includes(value),
};

const ALWAYS_SHOWN = ["company", "branch", "date"];

/** @typedef {Record<string, string | string[]>} Changes an empty list removes its name */

export class Filters {
  #conversion;
  #companies;
  #viewer;

  /** @param {URLSearchParams} query @param {Conversion} conversion @param {Company[]} companies @param {Viewer} viewer */
  constructor(query, conversion, companies, viewer) {
    this.query = query;
    for (const [name, isValid] of Object.entries(VALID))
      if (!query.getAll(name).every(isValid)) query.delete(name);
    this.#conversion = conversion;
    this.#companies = companies;
    this.#viewer = viewer;
  }

  /** @param {Changes} changes */
  apply(changes) {
    for (const [name, values] of Object.entries(changes)) {
      this.query.delete(name);
      for (const value of [values].flat()) this.query.append(name, value);
    }
  }

  /** The definition's label for a filter, if it offers it. @param {string} field */
  label(field) {
    return this.#conversion.filters.find((filter) => filter.field === field)?.label;
  }

  get companies() {
    return this.#companies.map(({ code }) => code);
  }

  get branches() {
    const { company } = this;
    const covered = this.#companies.filter(({ code }) => !company || code === company);
    return [...new Set(covered.flatMap(({ branches }) => branches))];
  }

  get company() {
    return this.#place("company", this.#viewer.defaultCompany, this.companies);
  }

  get branch() {
    return this.#place("branch", this.#viewer.defaultBranch, this.branches);
  }

  get dates() {
    return this.label("date") ? (this.query.get("date") ?? "TODAY") : ANY_DATE;
  }

  /** The filters that can be added, each with the values chosen for it. */
  get optional() {
    return this.#conversion.filters
      .filter(({ field }) => !ALWAYS_SHOWN.includes(field))
      .map((shown) => ({ ...shown, values: this.query.getAll(`is.${shown.field}`) }));
  }

  /** @returns {Changes} */
  get cleared() {
    const names = ["search", "item", "import", ...this.optional.map(({ field }) => `is.${field}`)];
    return Object.fromEntries(names.filter((name) => this.query.has(name)).map((name) => [name, []]));
  }

  /** Of the import whose returns alone are shown. */
  get importId() {
    return this.query.get("import");
  }

  get lineSearch() {
    return this.query.get("item");
  }

  get orderBy() {
    return { field: this.query.get("sort") ?? "DATE", descending: this.query.has("descending") };
  }

  /** @returns {Filter} */
  get undated() {
    /** @type {Filter["where"]} */
    const where = this.optional
      .filter(({ values }) => values.length)
      .map(({ field, values }) => ({ field, operator: "IN", values }));
    if (this.importId) where.push({ field: "importId", operator: "IN", values: [this.importId] });
    return { company: this.company, branch: this.branch, search: this.query.get("search"), where };
  }

  /** @returns {Filter} */
  get filter() {
    const { dates, undated, query } = this;
    if (dates === ANY_DATE) return undated;
    if (dates !== CUSTOM_DATES)
      return { ...undated, datePreset: /** @type {Filter["datePreset"]} */ (dates) };
    return { ...undated, dateFrom: query.get("from") ?? undefined, dateTo: query.get("to") ?? undefined };
  }

  /** An empty value in the URL means all. @param {string} field @param {string | null} usual @param {string[]} offered */
  #place(field, usual, offered) {
    if (!this.label(field)) return null;
    const chosen = this.query.get(field) ?? offered.find((code) => code === usual);
    return chosen || (offered.length === 1 ? offered[0] : null);
  }
}
