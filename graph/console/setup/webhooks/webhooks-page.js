/** The endpoints that are told of events. */

/** @import { WEBHOOKS as Setup } from "#api" */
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
import { eventsOf, limitsOf, statusOf, webhookPage } from "./webhook-page.js";

/** @param {Setup} setup @returns {Column<Webhook>[]} */
const columnsOf = (setup) => [
  {
    label: "Webhook",
    look: "lead prose",
    cell: ({ id, label, url }) => twoLines(link(address("webhooks", id), label ?? url), label && url),
  },
  { label: "Status", look: "aside", cell: statusOf },
  { label: "Events", look: "prose", cell: eventsOf },
  { label: "Covers", look: "prose", cell: (each) => limitsOf(each, setup) },
  { label: "Failed", look: "figure", cell: ({ failed }) => tally(failed.totalCount, "bad") },
];

/** @param {Visit} visit */
export async function webhooksPage(visit) {
  const setup = await ask(WEBHOOKS, {}, visit.signal);
  const { webhooks } = setup;
  const chosen = webhooks.nodes.find(({ id }) => id === visit.id);
  if (visit.id) return chosen ? webhookPage(chosen, setup, visit) : notFound("Webhook");
  const create = () => editWebhook(null, setup).then(visit.reload);
  return [
    pageHeader("Webhooks", {
      below: "Other systems that are told when documents are made, voided or saved.",
      actions: button("New webhook", create, "primary"),
    }),
    card(
      webhooks.nodes.length
        ? table("Webhooks", columnsOf(setup), webhooks.nodes)
        : emptyState("No webhooks yet", "Add one for each system that is to hear of events."),
    ),
  ];
}
