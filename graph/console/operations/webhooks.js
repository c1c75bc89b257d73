/** Webhooks and their deliveries. */

/** @import { Company, Operation, Page } from "../api/types.js" */
import { ERRORS, PAGE } from "./parts.js";

/**
 * @typedef {{ id: string, url: string, label: string | null, company: string | null, eventTypes: string[],
 *   active: boolean, throttledUntil: string | null, previousSecretExpiresAt: string | null, createdAt: string,
 *   failed: { totalCount: number } }} Webhook
 * @typedef {{ id: string, messageId: string, type: string, status: string, createdAt: string,
 *   nextAttemptAt: string | null, responseStatus: number | null, error: string | null,
 *   attempts: { totalCount: number } }} Delivery
 * @typedef {{ startedAt: string, responseStatus: number | null, error: string | null }} Attempt
 */

const WEBHOOK_FIELDS = `id url label company eventTypes active throttledUntil previousSecretExpiresAt createdAt
  failed: deliveries(status: FAILED, first: 1) { totalCount }`;

/** @type {Operation<{ webhooks: { nodes: Webhook[] }, companies: Company[] }>} */
export const WEBHOOKS = `query Webhooks {
  webhooks { nodes { ${WEBHOOK_FIELDS} } }
  companies { code name branches }
}`;

/** @type {Operation<{ webhook: { deliveries: Page<Delivery> } | null }>} */
export const DELIVERIES = `query Deliveries($id: ID!, $status: DeliveryStatus, $first: Int!, $after: String) {
  webhook(id: $id) {
    deliveries(status: $status, first: $first, after: $after) {
      ${PAGE} nodes { id messageId type status createdAt nextAttemptAt responseStatus error attempts(first: 1) { totalCount } }
    }
  }
}`;

/** @type {Operation<{ webhook: { deliveries: { nodes: { attempts: Page<Attempt> }[] } } | null }>} */
export const ATTEMPTS = `query Attempts($id: ID!, $deliveryId: ID!, $first: Int!, $after: String) {
  webhook(id: $id) {
    deliveries(id: $deliveryId, first: 1) {
      nodes { attempts(first: $first, after: $after) { ${PAGE} nodes { startedAt responseStatus error } } }
    }
  }
}`;

/** @type {Operation<{ secret: string }>} */
export const CREATE_WEBHOOK = `mutation CreateWebhook($input: WebhookInput!) {
  payload: createWebhook(input: $input) { ${ERRORS} secret }
}`;

export const CHANGE_WEBHOOK = `mutation ChangeWebhook($id: ID!, $input: WebhookChangesInput!, $expected: WebhookChangesInput) {
  payload: changeWebhook(webhookId: $id, input: $input, expected: $expected) { ${ERRORS} }
}`;

/** @type {Operation<{ secret: string }>} */
export const ROTATE_SECRET = `mutation RotateSecret($id: ID!, $overlapHours: Int!) {
  payload: rotateWebhookSecret(webhookId: $id, overlapHours: $overlapHours) { ${ERRORS} secret }
}`;

export const DELETE_WEBHOOK = `mutation DeleteWebhook($id: ID!) {
  payload: deleteWebhook(webhookId: $id) { ${ERRORS} }
}`;

/** @type {Operation<{ deliveryCount: number }>} */
export const REDELIVER = `mutation Redeliver($id: ID!, $deliveryId: ID) {
  payload: redeliverWebhook(webhookId: $id, deliveryId: $deliveryId) { ${ERRORS} deliveryCount }
}`;
