/** One webhook, with its delivery log. */

/** @import { DELIVERIES_webhook_deliveries_nodes as Delivery } from "#api" */
/** @import { ATTEMPTS_webhook_deliveries_nodes_attempts_nodes as Attempt } from "#api" */
/** @import { WEBHOOKS as Setup } from "#api" */
/** @import { Webhook } from "../../api/types.js" */
/** @import { Visit } from "../../shell/router.js" */
/** @import { Column } from "../../ui/tables/table.js" */
import { deleteOnce } from "../../api/change-once.js";
import { ask, change } from "../../api/http.js";
import { seenWith } from "../../api/seen.js";
import {
  ATTEMPTS,
  CHANGE_WEBHOOK,
  DELETE_WEBHOOK,
  DELIVERIES,
  REDELIVER,
} from "../../operations/webhooks.js";
import { address, updateQuery } from "../../shell/router.js";
import { button, segments } from "../../ui/controls.js";
import { confirmed, dialog } from "../../ui/dialogs/dialog.js";
import { h } from "../../ui/dom.js";
import { badge, emptyState, statusBadge, toast } from "../../ui/feedback.js";
import { briefMoment, counted, moment, place, words } from "../../ui/format.js";
import { card, facts, link, pageHeader } from "../../ui/page.js";
import { PagedTable } from "../../ui/tables/paged-table.js";
import { rowButton, twoLines } from "../../ui/tables/table.js";
import { every } from "../../ui/timing.js";
import { editWebhook, rotateSecret, withoutSetting } from "./webhook-dialogs.js";

const REFRESH_MS = 3_000;
const GROUPS = { "": "All", PENDING: "Waiting", DELIVERED: "Delivered", FAILED: "Failed" };
/** @type {Record<string, string>} */
const TONES = { PENDING: "busy", DELIVERED: "good", FAILED: "bad" };

/** @param {Webhook} webhook */
export const statusOf = ({ active }) => statusBadge(active ? "ACTIVE" : "PAUSED");

/** @param {Webhook} webhook */
export const eventsOf = ({ eventTypes }) => eventTypes.map(words).join(", ");

/** @param {Webhook} webhook @param {Setup} setup */
export function limitsOf(webhook, { conversions }) {
  const named = conversions.find(({ key }) => key === webhook.conversion)?.displayName ?? webhook.conversion;
  return [place(webhook) || "Every company", named].filter(Boolean).join(" · ");
}

/** @param {Attempt} attempt */
function outcome({ responseStatus, error }) {
  if (error) return withoutSetting(error);
  return responseStatus ? "Delivered" : "It is under way, or its worker stopped.";
}

/** @type {Column<Attempt>[]} */
const ATTEMPT_COLUMNS = [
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
    columns: ATTEMPT_COLUMNS,
    load: async (page, signal) =>
      (await ask(ATTEMPTS, { id, deliveryId, ...page }, signal)).webhook?.deliveries.nodes[0]?.attempts,
    empty: () => emptyState("No attempts", "This delivery is no longer in the log."),
    signal: open.signal,
  });
  await dialog(`Attempts: ${words(type)}`, list.element, [{ label: "Close" }], "wide");
  open.abort();
}

/** Their number, which opens the list of them. @param {string} id the webhook's @param {Delivery} delivery */
function attemptsButton(id, delivery) {
  const count = delivery.attempts.totalCount;
  const name = `Show ${counted(count, "attempt")}: ${delivery.messageId}`;
  return count ? rowButton(String(count), name, () => showAttempts(id, delivery)) : 0;
}

/** @param {string} id the webhook's @param {Visit} visit */
function deliveryLog(id, { query, signal }) {
  let group = Object.keys(GROUPS).find((each) => each === query.get("status")) ?? "";

  /** @param {string | null} deliveryId null for all that have not arrived */
  async function redeliver(deliveryId) {
    const { deliveryCount } = await change(REDELIVER, { id, deliveryId });
    toast(
      deliveryCount ? `${counted(deliveryCount, "delivery")} will be sent again.` : "Everything has arrived.",
    );
    list.refresh();
  }

  /** @type {Column<Delivery>[]} */
  const columns = [
    {
      label: "Event",
      look: "lead",
      cell: ({ type, createdAt }) => twoLines(words(type), briefMoment(createdAt)),
    },
    {
      label: "Status",
      look: "aside",
      cell: ({ status }) => badge(TONES[status], GROUPS[/** @type {keyof GROUPS} */ (status)]),
    },
    { label: "Attempts", look: "figure", cell: (delivery) => attemptsButton(id, delivery) },
    { label: "Answer", look: "figure", cell: ({ responseStatus }) => responseStatus },
    { label: "Next attempt", cell: ({ nextAttemptAt }) => briefMoment(nextAttemptAt) },
    { label: "Problem", look: "prose span message", cell: ({ error }) => error && withoutSetting(error) },
    {
      label: "Actions",
      look: "figure span",
      cell: (delivery) =>
        rowButton("Send again", `Send again: ${delivery.messageId}`, () => redeliver(delivery.id)),
    },
  ];
  /** @type {PagedTable<Delivery>} */
  const list = new PagedTable({
    noun: "delivery",
    columns,
    load: async (page, signal) =>
      (await ask(DELIVERIES, { id, status: group || null, ...page }, signal)).webhook?.deliveries,
    empty: () => emptyState("No deliveries here", "Each event that it is told of appears in this log."),
    signal,
  });
  every(REFRESH_MS, signal, () => list.refresh());
  const choose = (/** @type {string} */ name) => {
    updateQuery({ status: (group = name) });
    list.reload();
  };
  const retry = button("Retry all that have not arrived", () => redeliver(null));
  return card(h("div", "toolbar", segments("Status", GROUPS, group, choose), retry), list.element);
}

/** @param {Webhook} webhook @param {Setup} setup @param {Visit} visit */
export function webhookPage(webhook, setup, visit) {
  const { id, active, throttledUntil, previousSecretExpiresAt } = webhook;
  const switchActive = async () => {
    await change(CHANGE_WEBHOOK, { id, input: { active: !active } }, seenWith(webhook));
    await visit.reload();
  };
  const remove = () =>
    confirmed(
      "Delete the webhook?",
      "Its log goes too, and what waits is never sent.",
      "Delete webhook",
      async () => {
        await deleteOnce(DELETE_WEBHOOK, { id });
        location.replace(address("webhooks"));
      },
    );
  return [
    pageHeader(webhook.label ?? "Webhook", {
      above: link(address("webhooks"), "Webhooks"),
      beside: statusOf(webhook),
      below: !active && "Its events wait until it is resumed.",
      actions: [
        button("Edit", () => editWebhook(webhook, setup).then(visit.reload)),
        button(active ? "Pause" : "Resume", switchActive, { name: "switch" }),
        button("New secret", async () => (await rotateSecret(webhook)) && visit.reload()),
        button("Delete", remove),
      ],
    }),
    h(
      "section",
      "card padded",
      facts({
        Address: webhook.url,
        Events: eventsOf(webhook),
        Covers: limitsOf(webhook, setup),
        Made: moment(webhook.createdAt),
        ...(throttledUntil && { "Asked to wait until": moment(throttledUntil) }),
        ...(previousSecretExpiresAt && { "The old secret signs until": moment(previousSecretExpiresAt) }),
      }),
    ),
    deliveryLog(id, visit),
  ];
}
