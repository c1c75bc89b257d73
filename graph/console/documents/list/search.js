/** The documents list's filters. They are kept in its URL, where anything unknown counts as not given. */

/** @import { Company } from "../../api/types.js" */
/** @import { Choices } from "../../ui/forms/inputs.js" */
import { updateQuery } from "../../shell/router.js";
import { button } from "../../ui/controls.js";
import { asDay } from "../../ui/days.js";
import { h } from "../../ui/dom.js";
import { field, input, searchBox, select, verbatim, worded } from "../../ui/forms/inputs.js";
import { DELIVERY_NOTE, isBooked, SALES_ORDER, SALES_RETURN } from "../kinds.js";

const STATUSES = ["CONFIRMED", "ON_HOLD", "DRAFT", "CLOSED", "CANCELLED", "VOID"];
const SEARCH = "Search";
export const UNSENT = "unsent";
export const DIFFERS = "differs";
export const WAITS = "waits";
export const UNSIGNED = "unsigned";
export const UNPOSTED = "unposted:";

/** @type {Choices} */
const ORDERS = [
  ["", "Newest first"],
  ["DATE", "Oldest first"],
  ["NUMBER", "Number"],
  ["ACCOUNT", "Account"],
  ["-NET_AMOUNT", "Largest first"],
  ["ROUTE", "Route"],
  ["DELIVERY_DATE", "Delivery date"],
];

/** The states that are no part of a filter. @param {string | null} state */
export const narrowedBy = (state) => ({
  unsent: state === UNSENT,
  differs: state === DIFFERS,
  waits: state === WAITS,
  unsigned: state === UNSIGNED,
});

export class Search {
  /** @type {Record<string, Choices>} */
  #choices;

  /** @param {URLSearchParams} query @param {string} kind @param {Company[]} companies @param {string[]} systems posted to */
  constructor(query, kind, companies, systems) {
    /** @type {Choices} */
    const outstanding = isBooked(kind) ? [[UNSENT, "Not sent"]] : [];
    if (kind === SALES_ORDER) outstanding.push([DIFFERS, "Billed differently"]);
    if (kind === SALES_RETURN) outstanding.push([WAITS, "Waiting for its invoice"]);
    if (kind === DELIVERY_NOTE) outstanding.push([UNSIGNED, "Unsigned rest"]);
    for (const system of systems) outstanding.push([UNPOSTED + system, `Not posted to ${system}`]);
    this.#choices = {
      company: verbatim(companies.map(({ code }) => code)),
      branch: verbatim([...new Set(companies.flatMap(({ branches }) => branches))]),
      state: [...outstanding, ...worded(STATUSES)],
      sort: ORDERS,
    };
    /** @type {Record<string, string | null>} */
    this.values = { search: query.get("search"), from: asDay(query.get("from")), to: asDay(query.get("to")) };
    for (const [name, choices] of Object.entries(this.#choices))
      this.values[name] = choices.find(([value]) => value === query.get(name))?.[0] || null;
  }

  get isNarrowed() {
    return Object.entries(this.values).some(([name, value]) => value && name !== "sort");
  }

  /** What picks documents of any kind. */
  get filter() {
    const { company, branch, search, from, to, state } = this.values;
    const where = STATUSES.filter((each) => each === state).map((status) => ({
      field: "status",
      operator: "IN",
      values: [status],
    }));
    return { company, branch, search, dateFrom: from, dateTo: to, where };
  }

  get variables() {
    const { state, sort } = this.values;
    const order = sort ?? "-DATE";
    return {
      filter: {
        ...this.filter,
        notPostedTo: state?.startsWith(UNPOSTED) ? state.slice(UNPOSTED.length) : null,
      },
      ...narrowedBy(state),
      orderBy: { field: order.replace("-", ""), descending: order.startsWith("-") },
    };
  }

  /** @param {() => void} onChange */
  controls(onChange) {
    const { values } = this;
    const { company, branch, state } = this.#choices;
    const onchange = () => {
      [values.from, values.to] = [asDay(values.from), asDay(values.to)];
      updateQuery(values);
      onChange();
    };
    const onSearch = (/** @type {string | null} */ text) => {
      values.search = text;
      onchange();
    };
    /** @param {string} label @param {string} name @param {Choices} choices */
    const choice = (label, name, choices) =>
      choices.length > 1 && field(label, select(values, name, [["", "All"], ...choices], { onchange }));
    const isFiltered = Object.entries(values).some(([name, value]) => value && name !== "search");
    const fold = button("Filters", () => (fold.ariaExpanded = String(fold.ariaExpanded === "false")), {
      class: "narrow-only",
      "aria-expanded": String(isFiltered),
    });
    return h(
      "div",
      { class: "search-fields", role: "search" },
      field(SEARCH, searchBox(SEARCH, values.search, onSearch, "Number, account or reference")),
      fold,
      choice("Company", "company", company),
      choice("Branch", "branch", branch),
      choice("State", "state", state),
      field("From", input(values, "from", { type: "date", onchange })),
      field("To", input(values, "to", { type: "date", onchange })),
      field("Sort by", select(values, "sort", ORDERS, { onchange })),
    );
  }
}
