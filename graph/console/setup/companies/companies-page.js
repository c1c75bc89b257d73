/** The tenant's companies. */

/** @import { WHOLE_COMPANIES_companies as WholeCompany } from "#api" */
/** @import { Visit } from "../../shell/router.js" */
/** @import { Column } from "../../ui/tables/table.js" */
import { ask } from "../../api/http.js";
import { WHOLE_COMPANIES } from "../../operations/companies.js";
import { address } from "../../shell/router.js";
import { h } from "../../ui/dom.js";
import { badge, emptyState } from "../../ui/feedback.js";
import { day } from "../../ui/format.js";
import { link, notFound, pageHeader } from "../../ui/page.js";
import { rowButton, table, twoLines } from "../../ui/tables/table.js";
import { companyForm } from "./company-form.js";
import { deletePlace } from "./deleting.js";

export const NEW_COMPANY = address("companies", "", { new: "1" });

/** @type {Column<WholeCompany>[]} */
const COLUMNS = [
  {
    label: "Company",
    look: "lead prose",
    cell: ({ code, name }) => twoLines(link(address("companies", code), name ?? code), name && code),
  },
  {
    label: "Details",
    look: "aside",
    cell: ({ invoiceNeeds }) =>
      invoiceNeeds.length ? badge("warn", "Incomplete") : badge("good", "Complete"),
  },
  { label: "City", look: "prose", cell: ({ city }) => city },
  { label: "Tax number", cell: ({ taxId }) => taxId },
  { label: "Branches", look: "prose", cell: ({ branches }) => branches.join(", ") },
  { label: "Closed through", cell: ({ closedThrough }) => day(closedThrough) },
];

/** @param {Visit} visit */
export async function companiesPage(visit) {
  const { id, query, signal } = visit;
  const { companies, tenant } = await ask(WHOLE_COMPANIES, { withLogos: Boolean(id) }, signal);
  const chosen = companies.find(({ code }) => code === id);
  if (chosen || query.has("new")) return companyForm(chosen, companies, tenant.timeZone, visit);
  if (id) return notFound("Company");
  /** @param {WholeCompany} company */
  const remove = async (company) => (await deletePlace(company)) && visit.reload();
  /** @type {Column<WholeCompany>} */
  const actions = {
    label: "Actions",
    look: "figure span",
    cell: (company) => rowButton("Delete…", `Delete ${company.code} or a branch`, () => remove(company)),
  };
  return [
    pageHeader("Companies", {
      below: "Who issues the invoices.",
      actions: link(NEW_COMPANY, "New company", "button primary"),
    }),
    h(
      "section",
      "card",
      companies.length
        ? table("Companies", [...COLUMNS, actions], companies)
        : emptyState("No companies yet", "Add the one whose name is to stand on the invoices."),
    ),
  ];
}
