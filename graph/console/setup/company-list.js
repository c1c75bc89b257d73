/** The page of a list that belongs to a company and to none of its branches: accounts, or rates. */

/** @import { Company, Page } from "../api/types.js" */
/** @import { Visit } from "../shell/router.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Column } from "../ui/tables/table.js" */
import { companyChoice } from "../shell/place.js";
import { hasRole, seesWhole } from "../shell/roles.js";
import { address, updateQuery } from "../shell/router.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { emptyState } from "../ui/feedback.js";
import { capitalised, plural } from "../ui/format.js";
import { searchBox } from "../ui/forms/search-box.js";
import { link, pageHeader } from "../ui/page.js";
import { PagedTable } from "../ui/tables/paged-table.js";
import { rowButton } from "../ui/tables/table.js";

/**
 * @template Row
 * @typedef {object} CompanyList
 * @property {string} noun its plural is also the page's title, and the name of its import
 * @property {string} about
 * @property {string} ifEmpty
 * @property {string} searchHint
 * @property {Column<Row>[]} columns
 * @property {(row: Row) => string} name
 * @property {(wanted: { company: string, search: string | null, first: number, after?: string | null },
 *   signal: AbortSignal) => Promise<Page<Row>>} load
 * @property {(row: Row | null) => Promise<unknown>} edit resolves to whether it changed anything
 */

/**
 * @template Row
 * @param {CompanyList<Row>} shown @param {Company[]} companies @param {Company} company @param {Visit} visit
 * @returns {{ page: Child, canEdit: boolean, refresh(): void }}
 */
export function companyList(shown, companies, company, visit) {
  const { query, viewer, signal } = visit;
  const { noun } = shown;
  const nouns = plural(noun);
  const seesAll = seesWhole(viewer, company);
  const canEdit = seesAll && hasRole(viewer, "OPERATOR");
  let search = query.get("search");

  /** @param {Row | null} row */
  const edit = async (row) => (await shown.edit(row)) && list.refresh();
  const columns = [...shown.columns];
  if (canEdit)
    columns.push({
      label: "Actions",
      look: "figure aside",
      cell: (row) => rowButton("Edit", `Edit ${shown.name(row)}`, () => edit(row)),
    });
  /** @type {PagedTable<Row>} */
  const list = new PagedTable({
    noun,
    columns,
    load: (page, signal) => shown.load({ company: company.code, search, ...page }, signal),
    empty: () =>
      !seesAll
        ? emptyState(
            `${capitalised(nouns)} are hidden`,
            "They need a key that covers every branch of the company.",
          )
        : search
          ? emptyState(`No ${noun} matches`, shown.searchHint)
          : emptyState(`No ${nouns} yet`, shown.ifEmpty),
    signal,
  });
  const onSearch = (/** @type {string | null} */ text) => {
    updateQuery({ search: (search = text) });
    list.reload();
  };
  const importing = address("import", "", { of: nouns.replace(" ", "-"), company: company.code });
  const tools = [companyChoice(companies, company, visit), searchBox(`Search ${nouns}`, search, onSearch)];
  const page = [
    pageHeader(capitalised(nouns), {
      below: shown.about,
      actions: canEdit && [
        link(importing, "Import a file", "button"),
        button(`New ${noun}`, () => edit(null), "primary"),
      ],
    }),
    h("section", "card", h("div", "toolbar filters", tools), list.element),
  ];
  return { page, canEdit, refresh: () => list.refresh() };
}
