/** Finding documents of any kind, and acting on several at once. */

/** @import { Listed } from "../../api/types.js" */
/** @import { Visit } from "../../shell/router.js" */
/** @import { Column } from "../../ui/tables/table.js" */
import { ask } from "../../api/http.js";
import { PLACES } from "../../operations/companies.js";
import { DOCUMENT_COUNT, DOCUMENTS } from "../../operations/documents.js";
import { BACKLOGS } from "../../operations/month-end.js";
import { hasRole } from "../../shell/roles.js";
import { address, updateQuery } from "../../shell/router.js";
import { button, segments } from "../../ui/controls.js";
import { todayIn } from "../../ui/days.js";
import { draw, h } from "../../ui/dom.js";
import { emptyState } from "../../ui/feedback.js";
import { counted, nounOf, number, plural, words } from "../../ui/format.js";
import { card, link, pageHeader } from "../../ui/page.js";
import { PagedTable } from "../../ui/tables/paged-table.js";
import { every } from "../../ui/timing.js";
import { documentActions } from "../actions.js";
import { fieldColumn } from "../fields.js";
import { INVOICE, isBooked, kindName, kindsOf, routesFrom, SALES_ORDER, SALES_RETURN } from "../kinds.js";
import { documentPage } from "../one/document-page.js";
import { isBeingSent, MAIL_POLL_MS, routeVariables, stateBadges } from "../state.js";
import { Search } from "./search.js";
import { Ticked } from "./ticked.js";

const MOST_TICKS = 1_000; // what one call takes
const FIELDS = { number: "Number", date: "Date", account: "Account", branch: "Branch", totalAmount: "Total" };

/** The systems that a company posts to. One day's backlog is asked for, since only their names matter. @param {string | null | undefined} company @param {AbortSignal} signal */
async function systemsOf(company, signal) {
  if (!company) return [];
  const day = todayIn("UTC");
  const { postingBacklogs } = await ask(BACKLOGS, { company, dateFrom: day, dateTo: day }, signal);
  return postingBacklogs.map(({ system }) => system);
}

/** Links to the other kinds that have a match. @param {string[]} kinds @param {Search} search @param {AbortSignal} signal */
function matchesElsewhere(kinds, { filter, values }, signal) {
  const links = h("span", "links");
  const kept = Object.entries(values).flatMap(([name, value]) => (value ? [[name, value]] : []));
  for (const kind of kinds)
    ask(DOCUMENT_COUNT, { kind, filter }, signal).then(
      ({ documents: { totalCount } }) => {
        const there = address("documents", "", [["kind", kind], ...kept]);
        if (totalCount) links.append(link(there, `Show ${counted(totalCount, kindName(kind))}`));
      },
      () => {}, // the empty list is true without them
    );
  return links;
}

/** @param {Visit} visit */
export async function documentsPage(visit) {
  if (visit.id) return documentPage(visit);
  const { query, viewer, signal, reload } = visit;
  const setting = { ...(await ask(PLACES, {}, signal)), viewer };
  const { conversions, companies } = setting;
  const kinds = kindsOf(conversions);
  const kind = kinds.find((each) => each === query.get("kind")) ?? kinds.at(0) ?? INVOICE;
  const [route] = routesFrom(conversions, kind);
  const company = companies.find(({ code }) => code === query.get("company") || companies.length === 1);
  const search = new Search(
    query,
    kind,
    companies,
    await systemsOf(isBooked(kind) ? company?.code : null, signal),
  );
  const nouns = plural(kindName(kind));
  const bar = h("section", { class: "selection-bar", "aria-label": "Selection" });

  async function tickMore() {
    await list.reload(MOST_TICKS);
    ticked.tickAll();
  }

  /** @param {Listed[]} chosen */
  function barOf(chosen) {
    const { rows, total } = list;
    const wanted = Math.min(total ?? 0, MOST_TICKS);
    const more = `Select ${wanted === total ? "all" : "the first"} ${number(wanted)}`;
    return h(
      "div",
      "bar",
      h("b", { class: "totals", role: "status" }, `Selected: ${counted(chosen.length, kindName(kind))}`),
      chosen.length === rows.length && rows.length < wanted && button(more, tickMore, "quiet"),
      h(
        "div",
        "actions",
        documentActions(chosen, setting, () => list.refresh()),
      ),
    );
  }

  /** @type {Ticked<Listed>} */
  const ticked = new Ticked(
    () => list.rows,
    (chosen) => draw(bar, chosen.length > 0 && barOf(chosen)),
  );
  /** @type {Column<Listed>[]} */
  const columns = [
    ticked.column,
    ...Object.entries(FIELDS).map(([field, label]) => ({ label, ...fieldColumn(field) })),
    { label: "State", look: "span", cell: (row) => h("span", "actions", stateBadges(row, route)) },
  ];
  const others = kinds.filter((each) => each !== kind);
  /** @type {PagedTable<Listed>} */
  const list = new PagedTable({
    noun: kindName(kind),
    columns,
    holdsControls: true,
    load: async (page, signal) =>
      (await ask(DOCUMENTS, { kind, ...search.variables, ...routeVariables(route), ...page }, signal))
        .documents,
    count: async (signal) =>
      (await ask(DOCUMENT_COUNT, { kind, ...search.variables }, signal)).documents.totalCount,
    empty: () =>
      search.isNarrowed
        ? emptyState(
            `No ${nouns} match`,
            "Change the search or the filters.",
            search.values.search && matchesElsewhere(others, search, signal),
          )
        : emptyState(`No ${nouns} yet`, "They appear here once they are imported, or made by a batch."),
    onRows: () => ticked.follow(),
    signal,
  });
  every(MAIL_POLL_MS, signal, () => list.rows.some(isBeingSent) && list.refresh());
  const chooseKind = (/** @type {string} */ chosen) => {
    updateQuery({ kind: chosen });
    reload();
  };
  const labels = Object.fromEntries(kinds.map((each) => [each, words(plural(each))]));
  const onSearch = () => {
    ticked.clear();
    list.reload();
  };
  return [
    pageHeader("Documents", {
      below: "Every document, whatever has become of it.",
      actions:
        hasRole(viewer, "OPERATOR") &&
        [SALES_ORDER, SALES_RETURN]
          .filter((each) => routesFrom(conversions, each).length)
          .map((each) => link(address("edit", "", { kind: each }), `New ${nounOf(each)}`, "button")),
    }),
    card(
      h("div", "toolbar", segments("Kind", labels, kind, chooseKind)),
      search.controls(onSearch),
      list.element,
    ),
    bar,
  ];
}
