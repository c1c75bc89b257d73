/** The endpoints that are told of events. */

/** @import { Webhook } from "../../api/types.js" */
/** @import { Visit } from "../../shell/router.js" */
/** @import { Column } from "../../ui/tables/table.js" */
import { ask } from "../../api/http.js";
import { tally } from "../../batches/runs.js";
import { WEBHOOKS } from "../../operations/webhooks.js";
import { address } from "../../shell/router.js";
import { button } from "../../ui/controls.js";
import { emptyState } from "../../ui/feedback.js";
import { card, link, notFound, pageHeader } from "../../ui/page.js";
import { table, twoLines } from "../../ui/tables/table.js";
import { editWebhook } from "./webhook-dialogs.js";
import { eventsOf, statusOf, webhookPage } from "./webhook-page.js";

/** @type {Column<Webhook>[]} */
const COLUMNS = [
  {
    label: "Webhook",
    look: "lead prose",
    cell: ({ id, label, url }) => twoLines(link(address("webhooks", id), label ?? url), label && url),
  },
  { label: "Status", look: "aside", cell: statusOf },
  { label: "Events", look: "prose", cell: eventsOf },
  { label: "Company", cell: ({ company }) => company ?? "All" },
  { label: "Failed", look: "figure", cell: ({ failed }) => tally(failed.totalCount, "bad") },
];

/** @param {Visit} visit */
export async function webhooksPage(visit) {
  const { webhooks, companies } = await ask(WEBHOOKS, {}, visit.signal);
  const chosen = webhooks.nodes.find(({ id }) => id === visit.id);
  if (visit.id) return chosen ? webhookPage(chosen, companies, visit) : notFound("Webhook");
  const create = () => editWebhook(null, companies).then(visit.reload);
  return [
    pageHeader("Webhooks", {
      below: "Other systems that are told when documents are made, voided or saved.",
      actions: button("New webhook", create, "primary"),
    }),
    card(
      webhooks.nodes.length
        ? table("Webhooks", COLUMNS, webhooks.nodes)
        : emptyState("No webhooks yet", "Add one for each system that is to hear of events."),
    ),
  ];
}
