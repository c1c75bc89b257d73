/** A company's customers. */

/** @import { ACCOUNTS_accounts_nodes as Account } from "#api" */
/** @import { Visit } from "../shell/router.js" */
/** @import { Column } from "../ui/tables/table.js" */
import { ask, change } from "../api/http.js";
import { ACCOUNTS, PLACES, SAVE_ACCOUNT } from "../operations/companies.js";
import { chosenCompany, companyChoice, nowhere } from "../shell/place.js";
import { hasRole, seesWhole } from "../shell/roles.js";
import { address, updateQuery } from "../shell/router.js";
import { button } from "../ui/controls.js";
import { formDialog } from "../ui/dialogs/dialog.js";
import { h } from "../ui/dom.js";
import { emptyState, toast } from "../ui/feedback.js";
import { searchBox } from "../ui/forms/inputs.js";
import { RecordForm } from "../ui/forms/record-form.js";
import { card, link, pageHeader } from "../ui/page.js";
import { PagedTable } from "../ui/tables/paged-table.js";
import { rowButton, twoLines } from "../ui/tables/table.js";
import { TAX_CATEGORIES } from "./choices.js";
import { addressFields, termFields } from "./party-fields.js";

const INHERITED = "The company's";

/** @param {string} company @param {string} code */
const findAccount = async (company, code) =>
  (await ask(ACCOUNTS, { company, code, first: 1 })).accounts.nodes.at(0);

/** Resolves to whether it was saved. @param {string} company @param {string | null} code null for a new one */
async function editAccount(company, code) {
  const form = new RecordForm(code ? ((await findAccount(company, code)) ?? { code }) : {});
  const fields = h(
    "div",
    "fields pairs",
    !code && form.text("code", "Code", "As its orders give it.", { required: true }),
    form.text("name", "Name"),
    form.text("email", "E-mail address", "Its invoices are sent here. Put commas between several."),
    addressFields(form),
    form.choice("taxCategory", "Tax category", [["", "By each line's rate"], ...TAX_CATEGORIES]),
    form.text("buyerReference", "Buyer's reference", "For every invoice whose order has none."),
    termFields(form, { language: INHERITED, format: INHERITED }),
  );

  async function run() {
    const own = form.draft.code;
    if (!code && (await findAccount(company, own))) throw new Error(`The account ${own} exists already.`);
    const [account, expected] = [form.changes, form.expected].map((each) => ({
      ...each,
      company,
      code: own,
    }));
    await form.saved(change(SAVE_ACCOUNT, { account, expected }));
    toast(`The account ${own} is saved.`);
  }
  const body = [fields, form.tick("dueAtMonthEnd", "Payment is due at the end of the month")];
  return formDialog(code ? `Account ${code}` : "New account", body, "Save account", run, "wide");
}

/** @param {Visit} visit */
export async function accountsPage(visit) {
  const { query, viewer, signal } = visit;
  const { companies } = await ask(PLACES, {}, signal);
  const company = chosenCompany(companies, visit);
  if (!company) return nowhere("Accounts", "company", visit);
  const seesAll = seesWhole(viewer, company);
  const canEdit = seesAll && hasRole(viewer, "OPERATOR");
  let search = query.get("search");

  /** @param {string | null} code */
  const edit = async (code) => (await editAccount(company.code, code)) && list.refresh();
  /** @type {Column<Account>[]} */
  const columns = [
    { label: "Account", look: "lead prose", cell: ({ code, name }) => twoLines(name ?? code, name && code) },
    {
      label: "Place",
      look: "prose",
      cell: ({ city, country }) => [city, country].filter(Boolean).join(", "),
    },
    { label: "Tax number", cell: ({ taxId }) => taxId },
    { label: "E-mail", look: "prose", cell: ({ email }) => email },
    { label: "Days to pay", look: "figure", cell: ({ paymentDays }) => paymentDays },
  ];
  if (canEdit)
    columns.push({
      label: "Actions",
      look: "figure aside",
      cell: ({ code }) => rowButton("Edit", `Edit ${code}`, () => edit(code)),
    });
  /** @type {PagedTable<Account>} */
  const list = new PagedTable({
    noun: "account",
    columns,
    load: async (page, signal) =>
      (await ask(ACCOUNTS, { company: company.code, search, ...page }, signal)).accounts,
    empty: () =>
      !seesAll
        ? emptyState("Accounts are hidden", "They need a key that covers every branch of the company.")
        : search
          ? emptyState("No account matches", "Search for part of its code or name.")
          : emptyState("No accounts yet", "An invoice takes from its account whatever its order leaves out."),
    signal,
  });
  const onSearch = (/** @type {string | null} */ text) => {
    updateQuery({ search: (search = text) });
    list.reload();
  };
  const asked = query.get("edit");
  if (asked && canEdit) {
    updateQuery({ edit: null });
    edit(asked).catch((error) => toast(error.message, "bad"));
  }
  return [
    pageHeader("Accounts", {
      below: `The customers of ${company.name ?? company.code}.`,
      actions: canEdit && [
        link(address("import", "", { of: "accounts", company: company.code }), "Import a file", "button"),
        button("New account", () => edit(null), "primary"),
      ],
    }),
    card(
      h(
        "div",
        "toolbar filters",
        companyChoice(companies, company, visit),
        searchBox("Search accounts", search, onSearch),
      ),
      list.element,
    ),
  ];
}
