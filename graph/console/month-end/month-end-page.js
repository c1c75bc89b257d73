/** A company's period: its sales, what is left to do, its exports and its closing. */

/** @import { Visit } from "../shell/router.js" */
import { ask } from "../api/http.js";
import { PLACES } from "../operations/companies.js";
import { SALES } from "../operations/month-end.js";
import { chosenCompany, companyChoice, nowhere } from "../shell/place.js";
import { seesWhole } from "../shell/roles.js";
import { todayIn } from "../ui/days.js";
import { h } from "../ui/dom.js";
import { badge, emptyState } from "../ui/feedback.js";
import { pageHeader } from "../ui/page.js";
import { closingPanel } from "./closing.js";
import { exportsPanel } from "./exports.js";
import { openWork, openWorkPanel } from "./open-work.js";
import { chosenPeriod, periodControls } from "./period.js";
import { salesCard } from "./sales.js";

/** @param {Visit} visit */
export async function monthEndPage(visit) {
  const { query, viewer, signal } = visit;
  const { companies, conversions, tenant } = await ask(PLACES, {}, signal);
  const company = chosenCompany(companies, visit);
  if (!company) return nowhere("Month end", "company", visit);
  const today = todayIn(company.timeZone ?? tenant.timeZone);
  const period = chosenPeriod(company, today, query);
  const findTasks = () => openWork(conversions, period, signal);
  const [{ salesSummary }, tasks] = await Promise.all([ask(SALES, period, signal), findTasks()]);
  const isClosed = (company.closedThrough ?? "") >= period.dateTo;
  const sales = salesSummary.length
    ? salesSummary.map((each) => salesCard(each, period))
    : h("section", "card", emptyState("No sales", "No invoice or credit note is dated in this period."));
  return [
    pageHeader("Month end", {
      beside: badge(isClosed ? "good" : "plain", isClosed ? "Closed" : "Open"),
      below: `${company.name ?? company.code}${seesWhole(viewer, company) ? "" : ` · only ${company.branches.join(", ")}`}`,
      actions: [companyChoice(companies, company, visit), periodControls(period, visit)],
    }),
    h(
      "div",
      "month-end",
      h("div", "stack", sales),
      h(
        "div",
        "stack",
        openWorkPanel(tasks),
        exportsPanel(period),
        closingPanel(company, period, today, findTasks, visit),
      ),
    ),
  ];
}
