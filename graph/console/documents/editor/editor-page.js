/** Typing a new order or return, and editing a saved one. The server checks and prices it all. */

/** @import { Place } from "../../api/types.js" */
/** @import { Visit } from "../../shell/router.js" */
import { ask } from "../../api/http.js";
import { PLACES } from "../../operations/companies.js";
import { DOCUMENT_TO_EDIT, EDITABLE_DOCUMENT } from "../../operations/entering.js";
import { chosenBranch, chosenCompany, nowhere } from "../../shell/place.js";
import { address } from "../../shell/router.js";
import { todayIn } from "../../ui/days.js";
import { nounOf, place, plural, words } from "../../ui/format.js";
import { deadEnd, link, notFound, pageHeader } from "../../ui/page.js";
import { routesFrom, SALES_ORDER, SALES_RETURN } from "../kinds.js";
import { fromInput, newLine } from "./draft.js";
import { Editor } from "./editor.js";

/** @param {Visit} visit */
async function newPage(visit) {
  const { companies: all, conversions, tenant } = await ask(PLACES, {}, visit.signal);
  const kind = visit.query.get("kind") === SALES_RETURN ? SALES_RETURN : SALES_ORDER;
  const title = `New ${nounOf(kind)}`;
  const companies = all.filter(({ branches }) => branches.length);
  const company = chosenCompany(companies, visit);
  if (!company) return nowhere(title, "branch", visit);
  /** @param {Place} chosen */
  const placeOf = (chosen) => ({
    company: chosen.code,
    branch: chosenBranch(chosen, visit),
    currency: chosen.currency,
  });
  const date = todayIn(company.timeZone ?? tenant.timeZone);
  const draft = { kind, ...placeOf(company), date, lines: [newLine([])], adjustments: [], taxes: [] };
  const back = address("documents", "", { kind });
  const setting = { visit, companies, route: routesFrom(conversions, kind).at(0), back, placeOf };
  return [pageHeader(title, { above: link(back, words(plural(kind))) }), new Editor(setting, draft).element];
}

/** @param {Visit} visit */
async function editPage(visit) {
  const { id, signal } = visit;
  const [{ document: found }, { companies, conversions }] = await Promise.all([
    ask(DOCUMENT_TO_EDIT, { id }, signal),
    ask(PLACES, {}, signal),
  ]);
  if (!found) return notFound("Document");
  const back = address("documents", id);
  const action = found.actions.find(({ name }) => name === "EDIT");
  if (!action?.applies || action.refusal) {
    const why = action?.refusal?.message ?? "Only an order or a return is edited here.";
    return deadEnd("It cannot be edited", why, link(back, "Show it", "button"));
  }
  const route = routesFrom(conversions, found.kind).at(0);

  async function load() {
    const { editableDocument: now } = await ask(EDITABLE_DOCUMENT, { id, conversion: route?.key }, signal);
    return (
      now && { input: fromInput(now.input), byRates: now.inputByRates ? fromInput(now.inputByRates) : null }
    );
  }
  const stored = await load();
  if (!stored) return notFound("Document");
  const { number, kind } = stored.input;
  const editor = new Editor({ visit, companies, route, back, load }, structuredClone(stored.input), stored);
  const below = `${words(kind)} · ${place(stored.input)}`;
  return [pageHeader(`Edit ${number}`, { above: link(back, number), below }), editor.element];
}

/** @param {Visit} visit */
export const editorPage = (visit) => (visit.id ? editPage(visit) : newPage(visit));
