/** Leading a company from nothing to its first invoice. */

/** @import { Visit } from "../shell/router.js" */
/** @import { Child } from "../ui/dom.js" */
import { ask, change } from "../api/http.js";
import { conversionOf, DELIVERY_NOTE, INVOICE, SALES_ORDER } from "../documents/kinds.js";
import { SET_UP_SO_FAR, WHOLE_COMPANIES } from "../operations/companies.js";
import { SAVE_DEFINITION } from "../operations/setup.js";
import { chosenBranch, chosenCompany, companyChoice } from "../shell/place.js";
import { address } from "../shell/router.js";
import { button } from "../ui/controls.js";
import { confirmed } from "../ui/dialogs/dialog.js";
import { h } from "../ui/dom.js";
import { badge } from "../ui/feedback.js";
import { link, pageHeader } from "../ui/page.js";
import { billingSteps } from "./billing-step.js";
import { NEW_COMPANY } from "./companies/companies-page.js";
import { lacking } from "./companies/company-form.js";
import { destinationStep } from "./companies/destination-tax.js";
import { showSample } from "./companies/sample.js";

/**
 * @typedef {{ title: string, text: string, isDone?: unknown, isOptional?: boolean, isQuestion?: boolean,
 *   actions?: Child }} Step a question recommends none of its answers
 */

/** @param {Step[]} steps */
function stepList(steps) {
  const next = steps.find(({ isDone, isOptional }) => !isDone && !isOptional);
  const items = steps.map((step) => {
    const [state, tone] = step.isDone
      ? ["Done", "good"]
      : step.isOptional
        ? ["Optional", "plain"]
        : step === next
          ? ["Next", "busy"]
          : ["To do", "plain"];
    const actions = h("span", "actions", step.actions);
    if (step === next && !step.isQuestion) actions.lastElementChild?.classList.add("primary");
    return h(
      "li",
      { "aria-current": step === next && "step" },
      badge(tone, state),
      h("div", "", h("h2", "", step.title), h("p", "muted", step.text)),
      actions,
    );
  });
  return h("section", "card padded", h("ol", "entries steps", items));
}

/** @param {string[]} keys the definitions that invoice or deliver orders @param {() => unknown} reload */
const stockSwitch = (keys, reload) =>
  button("Invoice without stock", async () => {
    const consequence =
      "Orders are then delivered and invoiced in full and move no stock, in every company. " +
      "You can switch the check on again under Definitions.";
    const run = async () => {
      for (const key of keys) await change(SAVE_DEFINITION, { input: { key, checksStock: false } });
    };
    if (await confirmed("Invoice without stock?", consequence, "Stop checking stock", run)) await reload();
  });

/** @param {Visit} visit */
export async function guidePage(visit) {
  const { companies } = await ask(WHOLE_COMPANIES, { withLogos: false }, visit.signal);
  const company = chosenCompany(companies, visit);
  const branch = company && chosenBranch(company, visit);
  const found =
    company && (await ask(SET_UP_SO_FAR, { company: company.code, branch: branch ?? "-" }, visit.signal));
  const conversions = found?.conversions ?? [];
  const checking = conversions.filter(
    (each) => each.checksStock && (each.targetKind === INVOICE || each.targetKind === DELIVERY_NOTE),
  );
  const invoicing = conversionOf(conversions, SALES_ORDER, INVOICE);
  const delivering = !invoicing && conversionOf(conversions, SALES_ORDER, DELIVERY_NOTE);
  const orders = found?.orders.nodes ?? [];
  const nameless = orders.find(({ account, shownAccountName }) => account && !shownAccountName);
  const lacksRate = company?.taxId && company.defaultTaxPercent === null;

  /** @param {string} text @param {string} section @param {string} [id] @param {Record<string, string>} [more] */
  const go = (text, section, id, more) =>
    company && link(address(section, id, { company: company.code, ...more }), text, "button");

  /** @param {string} text @param {{ key: string }} [conversion] */
  const convert = (text, conversion) => go(text, "convert", conversion?.key, { date: "ANY" });

  /** @type {Step[]} */
  const steps = [
    {
      title: "Company",
      isDone: company && !company.invoiceNeeds.length,
      text: company?.invoiceNeeds.length
        ? `A valid invoice still needs ${lacking(company)}.`
        : lacksRate
          ? "It has a tax number and no default tax rate, so every order line needs a rate of its own or of its item."
          : "The name, address, tax number, bank account and logo that its invoices show.",
      actions: company
        ? [
            button("Show a sample invoice", () => showSample(company.code)),
            link(address("companies", company.code), "Edit the company", "button"),
          ]
        : link(NEW_COMPANY, "Add your company", "button"),
    },
    ...(company?.isEuVatSeller ? [destinationStep(company, visit.reload)] : []),
    {
      title: "Invoice numbers",
      isDone: found?.series.some((each) => each.company === company?.code && each.kind === INVOICE),
      isOptional: true,
      text: "They start at INV-000001, unless you choose a pattern or go on from another system.",
      actions: go("Set the numbers", "numbering"),
    },
    ...billingSteps(conversions, visit.reload),
    {
      title: "Stock",
      isDone: found && (!checking.length || found.stock.nodes.length),
      text:
        found && !checking.length
          ? "Invoicing does not check stock."
          : "Only goods that are in stock are invoiced. Enter your stock, or do without the check.",
      actions: checking.length > 0 && [
        stockSwitch(
          checking.map(({ key }) => key),
          visit.reload,
        ),
        go("Enter stock", "stock"),
      ],
    },
    {
      title: "Orders",
      isDone: orders.length,
      text: "Import a CSV file or a workbook, with one row for each order line.",
      actions: go("Import orders", "import"),
    },
    {
      title: "Customers",
      isDone: !nameless && orders.some(({ shownAccountName }) => shownAccountName),
      text: nameless
        ? `The order ${nameless.number} has no buyer's name. Add or import its account, ${nameless.account}, and the others.`
        : "An invoice needs its buyer's name and address, from its order or else from its account.",
      actions: go("Go to accounts", "accounts"),
    },
    {
      title: "First invoice",
      isDone: found?.invoices.nodes.length,
      text:
        (delivering ? "Deliver an order, and invoice its delivery note." : "Tick an order and invoice it.") +
        " If it comes out wrong, void it and make it again.",
      actions: delivering
        ? [
            convert("Invoice delivery notes", conversionOf(conversions, DELIVERY_NOTE, INVOICE)),
            convert("Deliver orders", delivering),
          ]
        : convert("Invoice orders", invoicing),
    },
  ];
  return [
    pageHeader("Get started", {
      below: `The steps to the first invoice${company ? ` of ${company.name ?? company.code}` : ""}.`,
      actions: company && companyChoice(companies, company, visit),
    }),
    stepList(steps),
  ];
}
