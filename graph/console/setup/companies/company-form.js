/** All that a company's documents say of it. */

/** @import { WHOLE_COMPANIES_companies as WholeCompany } from "#api" */
/** @import { Visit } from "../../shell/router.js" */
/** @import { Child } from "../../ui/dom.js" */
import { change } from "../../api/http.js";
import { SAVE_COMPANY } from "../../operations/companies.js";
import { address } from "../../shell/router.js";
import { button } from "../../ui/controls.js";
import { draw, h } from "../../ui/dom.js";
import { errorNotice, notice, toast } from "../../ui/feedback.js";
import { listInput, timeZones } from "../../ui/forms/inputs.js";
import { RecordForm } from "../../ui/forms/record-form.js";
import { link, pageHeader, panel } from "../../ui/page.js";
import { addressFields, termFields } from "../party-fields.js";
import { destinationField } from "./destination-tax.js";
import { journalPanel } from "./journal-accounts.js";
import { logoField } from "./logo.js";
import { showSample } from "./sample.js";

/** @param {string} title @param {Child[]} fields */
const group = (title, ...fields) => panel(title, h("div", "fields", fields));

/** @param {WholeCompany} company */
export const lacking = ({ invoiceNeeds }) =>
  invoiceNeeds.map((need) => need.replace("the seller's", "its")).join(", ");

/** @param {{ country?: string | null, taxId?: string | null }} company */
const isFrench = ({ country, taxId }) => (country ?? taxId?.slice(0, 2).toUpperCase()) === "FR";

/** @param {RecordForm} form */
const frenchTerms = (form) =>
  group(
    "Terms that French invoices state",
    form.lines("latePenaltyTerms", "Penalties for late payment", "Left empty, the law's are stated."),
    form.lines("recoveryFeeTerms", "Fee for recovery", "Left empty, the law's 40 euros are stated."),
    form.lines("earlyPaymentTerms", "Discount for early payment", "Left empty, none is granted."),
  );

/** @param {RecordForm} form @param {WholeCompany | undefined} stored @param {string} tenantZone */
function groups(form, stored, tenantZone) {
  const branches = stored?.branches ?? [];
  const whereabouts = group("Address and tax number", addressFields(form));
  const french = frenchTerms(form);
  const followCountry = () => (french.hidden = !isFrench(form.draft));
  whereabouts.addEventListener("input", followCountry);
  followCountry();
  return [
    group(
      "Identity",
      form.text("name", "Legal name", "", { required: true }),
      !stored &&
        form.text("code", "Code", "Short, such as ACME. Files name the company by it.", { required: true }),
      form.add(
        "addBranches",
        branches.length ? "More branches" : "Branches",
        listInput(form.draft, "addBranches", { required: !branches.length }),
        `${branches.length ? `It has ${branches.join(", ")}` : "Each keeps its own stock"}. Put commas between codes.`,
      ),
      form.text("registrationId", "Trade register number"),
    ),
    whereabouts,
    group(
      "Tax",
      form.decimal(
        "defaultTaxPercent",
        "Default tax rate, %",
        "For lines that state none, and whose item has none.",
        {
          min: 0,
          max: 100,
        },
      ),
      destinationField(form),
      form.lines(
        "vatExemptReason",
        "Reason for charging no VAT",
        "Only for a small business. Its invoices say this.",
      ),
    ),
    group(
      "Contact and bank",
      form.text("contactName", "Contact name"),
      form.text("phone", "Phone", "", { type: "tel" }),
      form.text("email", "E-mail address", "Replies to its mails go here."),
      form.text("iban", "IBAN"),
      form.text("bic", "BIC"),
    ),
    group(
      "Invoices",
      form.text("currency", "Currency", "Of its books, such as GBP."),
      termFields(form, { language: "Default (English)", format: "Default (PDF)" }),
      form.choice(
        "timeZone",
        "Time zone",
        [["", `Default (${tenantZone})`], ...timeZones()],
        "It decides the day.",
      ),
      form.lines("footer", "Footer", "At the foot of every page."),
    ),
    french,
    panel("Letterhead", logoField(form)),
    journalPanel(form),
  ];
}

/** @param {WholeCompany | undefined} stored @param {WholeCompany[]} all @param {string} tenantZone @param {Visit} visit */
export function companyForm(stored, all, tenantZone, { reload }) {
  const form = new RecordForm({ accountsByRate: [], ...stored, addBranches: [] });
  if (!stored) form.draft.addBranches = ["MAIN"];
  const problem = h("div");

  /** Resolves to whether the form is saved. */
  async function save() {
    if (!element.reportValidity()) return false;
    const { code } = form.draft;
    draw(problem);
    try {
      if (!stored && all.some((each) => each.code === code))
        throw new Error(`The company ${code} exists already.`);
      const expected = { ...form.expected, code, logo: undefined };
      await form.saved(change(SAVE_COMPANY, { input: { ...form.changes, code }, expected }));
    } catch (error) {
      draw(problem, errorNotice(error));
      return false;
    }
    toast(`${code} is saved.`);
    if (stored) await reload();
    else location.replace(address("setup", "", { company: code }));
    return true;
  }

  async function sample() {
    const isSaved = !Object.keys(form.changes).length || (await save());
    if (stored && isSaved) await showSample(stored.code);
  }

  const saveButton = button("Save company", save, "primary");
  saveButton.type = "submit";
  saveButton.addEventListener("click", (event) => event.preventDefault());
  const element = h(
    "form",
    "stack",
    groups(form, stored, tenantZone),
    h(
      "div",
      "form-bar stack",
      problem,
      h("div", "actions", stored && button("Save and show sample", sample), saveButton),
    ),
  );
  return [
    pageHeader(stored?.name ?? stored?.code ?? "New company", {
      above: link(address("companies"), "Companies"),
      below: "Documents that are made already keep the details that they were made with.",
    }),
    stored?.invoiceNeeds.length ? notice("warn", `A valid invoice still needs ${lacking(stored)}.`) : null,
    element,
  ];
}
