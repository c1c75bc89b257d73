/** A company's customers. */

/** @import { ACCOUNTS_accounts_nodes as Account } from "#api" */
/** @import { Visit } from "../shell/router.js" */
/** @import { Column } from "../ui/tables/table.js" */
/** @import { CompanyList } from "./company-list.js" */
import { ask, change } from "../api/http.js";
import { ACCOUNTS, PLACES, SAVE_ACCOUNT } from "../operations/companies.js";
import { chosenCompany, nowhere } from "../shell/place.js";
import { updateQuery } from "../shell/router.js";
import { formDialog } from "../ui/dialogs/dialog.js";
import { h } from "../ui/dom.js";
import { toast } from "../ui/feedback.js";
import { RecordForm } from "../ui/forms/record-form.js";
import { twoLines } from "../ui/tables/table.js";
import { TAX_CATEGORIES } from "./choices.js";
import { companyList } from "./company-list.js";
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

/** @type {Column<Account>[]} */
const COLUMNS = [
  { label: "Account", look: "lead prose", cell: ({ code, name }) => twoLines(name ?? code, name && code) },
  { label: "Place", look: "prose", cell: ({ city, country }) => [city, country].filter(Boolean).join(", ") },
  { label: "Tax number", cell: ({ taxId }) => taxId },
  { label: "E-mail", look: "prose", cell: ({ email }) => email },
  { label: "Days to pay", look: "figure", cell: ({ paymentDays }) => paymentDays },
];

/** @param {Visit} visit */
export async function accountsPage(visit) {
  const { companies } = await ask(PLACES, {}, visit.signal);
  const company = chosenCompany(companies, visit);
  if (!company) return nowhere("Accounts", "company", visit);
  /** @type {CompanyList<Account>} */
  const accounts = {
    noun: "account",
    about: `The customers of ${company.name ?? company.code}.`,
    ifEmpty: "An invoice takes from its account whatever its order leaves out.",
    searchHint: "Search for part of its code or name.",
    columns: COLUMNS,
    name: ({ code }) => code,
    load: async (wanted, signal) => (await ask(ACCOUNTS, wanted, signal)).accounts,
    edit: (account) => editAccount(company.code, account && account.code),
  };
  const { page, canEdit, refresh } = companyList(accounts, companies, company, visit);
  const asked = visit.query.get("edit");
  if (asked && canEdit) {
    updateQuery({ edit: null });
    editAccount(company.code, asked).then(refresh, (error) => toast(error.message, "bad"));
  }
  return page;
}
