/** Every attempt at one delivery. */

/** @import { ATTEMPTS_webhook_deliveries_nodes_attempts_nodes as Attempt } from "#api" */
/** @import { DELIVERIES_webhook_deliveries_nodes as Delivery } from "#api" */
/** @import { Column } from "../../ui/tables/table.js" */
import { ask } from "../../api/http.js";
import { ATTEMPTS } from "../../operations/webhooks.js";
import { dialog } from "../../ui/dialogs/dialog.js";
import { emptyState } from "../../ui/feedback.js";
import { counted, moment, words } from "../../ui/format.js";
import { PagedTable } from "../../ui/tables/paged-table.js";
import { rowButton } from "../../ui/tables/table.js";
import { withoutSetting } from "./webhook-dialogs.js";

/** @param {Attempt} attempt */
function outcome({ responseStatus, error }) {
  if (error) return withoutSetting(error);
  return responseStatus ? "Delivered" : "It is under way, or its worker stopped.";
}

/** @type {Column<Attempt>[]} */
const COLUMNS = [
  { label: "Began", look: "lead", cell: ({ startedAt }) => moment(startedAt) },
  { label: "Answer", look: "figure", cell: ({ responseStatus }) => responseStatus },
  { label: "Outcome", look: "prose span message", cell: outcome },
];

/** @param {string} id the webhook's @param {Delivery} delivery */
async function showAttempts(id, { id: deliveryId, type }) {
  const open = new AbortController();
  /** @type {PagedTable<Attempt>} */
  const list = new PagedTable({
    noun: "attempt",
    columns: COLUMNS,
    load: async (page, signal) =>
      (await ask(ATTEMPTS, { id, deliveryId, ...page }, signal)).webhook?.deliveries.nodes[0]?.attempts,
    empty: () => emptyState("No attempts", "This delivery is no longer in the log."),
    signal: open.signal,
  });
  await dialog(`Attempts: ${words(type)}`, list.element, [{ label: "Close" }], "wide");
  open.abort();
}

/** Their number, which opens the list of them. @param {string} id the webhook's @param {Delivery} delivery */
export function attemptsButton(id, delivery) {
  const count = delivery.attempts.totalCount;
  const name = `Show ${counted(count, "attempt")}: ${delivery.messageId}`;
  return count ? rowButton(String(count), name, () => showAttempts(id, delivery)) : 0;
}
