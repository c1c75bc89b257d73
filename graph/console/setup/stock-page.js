/** What a branch has in stock. */

/** @import { BRANCH_STOCK_stock_nodes as StockLevel } from "#api" */
/** @import { Visit } from "../shell/router.js" */
/** @import { Column } from "../ui/tables/table.js" */
import { ask, change, isRefusedAs } from "../api/http.js";
import { newestSeen, seenWith } from "../api/seen.js";
import { BRANCH_STOCK, PLACES, SET_STOCK_LEVEL } from "../operations/companies.js";
import { chosenBranch, chosenCompany, companyChoice, nowhere, placeChoice } from "../shell/place.js";
import { hasRole } from "../shell/roles.js";
import { address, updateQuery } from "../shell/router.js";
import { button } from "../ui/controls.js";
import { formDialog } from "../ui/dialogs/dialog.js";
import { h } from "../ui/dom.js";
import { emptyState, toast } from "../ui/feedback.js";
import { number, place } from "../ui/format.js";
import { searchBox } from "../ui/forms/inputs.js";
import { RecordForm } from "../ui/forms/record-form.js";
import { card, link, pageHeader } from "../ui/page.js";
import { PagedTable } from "../ui/tables/paged-table.js";
import { rowButton } from "../ui/tables/table.js";

/**
 * It never overwrites a level that has moved since it was shown.
 * @param {{ company: string, branch: string }} store @param {StockLevel | null} stored
 */
export function editLevel(store, stored, remark = "", seen = stored ? seenWith(stored) : newestSeen()) {
  const form = new RecordForm({ ...stored });

  async function run() {
    const level = { ...store, ...form.draft, expectedOnHand: stored?.onHand ?? "0" };
    await form.saved(change(SET_STOCK_LEVEL, { level }, seen)).catch((error) => {
      if (!isRefusedAs(error, "STOCK_CHANGED")) throw error;
      const cause = stored ? "has moved since it was shown" : "is in stock already";
      throw new Error(`${form.draft.item} ${cause}. Cancel, and correct its present level in the list.`);
    });
    toast(`${form.draft.item} now has ${number(form.draft.onHand)} on hand.`);
  }
  const fields = [
    !stored && form.text("item", "Item", "Its code, as orders give it.", { required: true }),
    form.decimal("onHand", "On hand", `At ${place(store)}. ${remark}`, { min: 0, required: true }),
  ];
  return formDialog(stored ? `Stock of ${stored.item}` : "Add an item", fields, "Save stock", run);
}

/** @param {Visit} visit */
export async function stockPage(visit) {
  const { query, viewer, signal } = visit;
  const { companies } = await ask(PLACES, {}, signal);
  const placed = companies.filter(({ branches }) => branches.length);
  const company = chosenCompany(placed, visit);
  const branch = company && chosenBranch(company, visit);
  if (!company || !branch) return nowhere("Stock", "branch", visit);
  const store = { company: company.code, branch };
  const canEdit = hasRole(viewer, "OPERATOR");
  let search = query.get("search");

  /** @param {StockLevel | null} level */
  const edit = (level) => editLevel(store, level).then(() => list.refresh());
  /** @type {Column<StockLevel>[]} */
  const columns = [
    { label: "Item", look: "lead prose", cell: ({ item }) => item },
    { label: "On hand", look: "figure", cell: ({ onHand }) => number(onHand) },
  ];
  if (canEdit)
    columns.push({
      label: "Actions",
      look: "figure aside",
      cell: (level) => rowButton("Correct", `Correct ${level.item}`, () => edit(level)),
    });
  /** @type {PagedTable<StockLevel>} */
  const list = new PagedTable({
    noun: "item",
    columns,
    holdsControls: true,
    load: async (page, signal) => (await ask(BRANCH_STOCK, { ...store, search, ...page }, signal)).stock,
    empty: () =>
      search
        ? emptyState("No item matches", "Search for part of its code.")
        : emptyState(
            "No stock yet",
            "Where stock is checked, an item that is not listed cannot be invoiced.",
          ),
    signal,
  });
  const onSearch = (/** @type {string | null} */ text) => {
    updateQuery({ search: (search = text) });
    list.reload();
  };
  const tools = [
    companyChoice(placed, company, visit),
    placeChoice("Branch", company.branches, branch, visit),
    searchBox("Search items", search, onSearch),
  ];
  return [
    pageHeader("Stock", {
      below: `On hand at ${place(store)}.`,
      actions: canEdit && [
        link(address("import", "", { of: "stock", ...store }), "Import a file", "button"),
        button("Add an item", () => edit(null), "primary"),
      ],
    }),
    card(h("div", "toolbar filters", tools), list.element),
  ];
}
