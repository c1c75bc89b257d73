/** What is still to be done before a period is closed. */

/** @import { Filter, Route } from "../api/types.js" */
/** @import { Period } from "./period.js" */
import { ask } from "../api/http.js";
import {
  conversionOf,
  CREDIT_NOTE,
  DELIVERY_NOTE,
  doneWord,
  INVOICE,
  kindName,
  SALES_ORDER,
  SALES_RETURN,
} from "../documents/kinds.js";
import { DIFFERS, narrowedBy, UNPOSTED, UNSENT, UNSIGNED, WAITS } from "../documents/list/search.js";
import { RECORD_COUNT } from "../operations/converting.js";
import { DOCUMENT_COUNT } from "../operations/documents.js";
import { BACKLOGS, OPEN_BATCH_COUNT } from "../operations/month-end.js";
import { address } from "../shell/router.js";
import { h } from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { link, panel } from "../ui/page.js";

/** @typedef {{ count: number, text: string, href: string }} Task */

/** @param {number} count @param {string} noun @param {string} state @param {string} href @returns {Task} */
const task = (count, noun, state, href) => ({ count, text: `${counted(count, noun)} ${state}`, href });

/** Older ones count too, since they are no less due. @param {Route} route @param {Period} period @param {AbortSignal} signal */
async function unconverted(route, { company, dateTo }, signal) {
  const found = await ask(RECORD_COUNT, { conversion: route.key, filter: { company, dateTo } }, signal);
  const view = { company, branch: "", date: "CUSTOM", to: dateTo };
  const state = `not ${doneWord(route)} in full`;
  return task(
    found.sourceDocuments.totalCount,
    kindName(route.sourceKind),
    state,
    address("convert", route.key, view),
  );
}

/** @param {Route[]} conversions @param {Period} period @param {AbortSignal} signal @returns {Promise<Task[]>} */
export async function openWork(conversions, period, signal) {
  const { company, dateTo } = period;

  /** @param {string} kind @param {string} words @param {string} state as the list's URL has it @param {Partial<Filter>} narrowing */
  async function listed(kind, words, state, narrowing) {
    const filter = { ...period, ...narrowing };
    const asked = { kind, filter, ...narrowedBy(state) };
    const view = { kind, company, from: filter.dateFrom ?? "", to: dateTo, state };
    const { totalCount } = (await ask(DOCUMENT_COUNT, asked, signal)).documents;
    return task(totalCount, kindName(kind), words, address("documents", "", view));
  }

  const routes = [
    conversionOf(conversions, SALES_ORDER, INVOICE) ?? conversionOf(conversions, SALES_ORDER, DELIVERY_NOTE),
    conversionOf(conversions, DELIVERY_NOTE, INVOICE),
    conversionOf(conversions, SALES_RETURN, CREDIT_NOTE),
  ];
  /** @type {Filter} */
  const onHold = { dateFrom: undefined, where: [{ field: "status", operator: "IN", values: ["ON_HOLD"] }] };
  const backlogs = (await ask(BACKLOGS, period, signal)).postingBacklogs.filter(({ unposted }) => unposted);
  const tasks = await Promise.all([
    ...routes.flatMap((route) => (route ? [unconverted(route, period, signal)] : [])),
    listed(SALES_ORDER, "on hold", "ON_HOLD", onHold),
    listed(SALES_ORDER, "billed differently", DIFFERS, { dateFrom: undefined }),
    listed(DELIVERY_NOTE, "with an unsigned rest", UNSIGNED, { dateFrom: undefined }),
    listed(SALES_RETURN, "on hold", "ON_HOLD", onHold),
    listed(SALES_RETURN, "waiting for an invoice", WAITS, { dateFrom: undefined }),
    ask(OPEN_BATCH_COUNT, { company }, signal).then(({ batches }) =>
      task(batches.totalCount, "batch", "not finished", address("runs")),
    ),
    ...[INVOICE, CREDIT_NOTE].flatMap((kind) => [
      listed(kind, "not sent", UNSENT, {}),
      ...backlogs.map(({ system }) =>
        listed(kind, `not posted to ${system}`, UNPOSTED + system, { notPostedTo: system }),
      ),
    ]),
  ]);
  return tasks.filter(({ count }) => count);
}

/** @param {Task[]} tasks */
export const openWorkPanel = (tasks) =>
  panel(
    "Still to do",
    tasks.length
      ? h(
          "ul",
          "entries",
          tasks.map(({ text, href }) => h("li", "", link(href, text))),
        )
      : h("p", "good", "Nothing that your key covers is left to invoice, credit, send or post."),
  );
