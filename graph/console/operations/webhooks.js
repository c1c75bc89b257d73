/** Webhooks and their deliveries. */

import { ERRORS, PAGE } from "./parts.js";

const WEBHOOK_FIELDS = `id url label company branch conversion eventTypes active throttledUntil previousSecretExpiresAt createdAt
  failed: deliveries(status: FAILED, first: 1) { totalCount }`;

export const WEBHOOKS = `query Webhooks {
  webhooks { nodes { ${WEBHOOK_FIELDS} } }
  companies { code name branches }
  conversions { key displayName targetKind }
}`;

export const DELIVERIES = `query Deliveries($id: ID!, $status: DeliveryStatus, $first: Int!, $after: String) {
  webhook(id: $id) {
    deliveries(status: $status, first: $first, after: $after) {
      ${PAGE} nodes { id messageId type status createdAt nextAttemptAt responseStatus error attempts(first: 1) { totalCount } }
    }
  }
}`;

export const ATTEMPTS = `query Attempts($id: ID!, $deliveryId: ID!, $first: Int!, $after: String) {
  webhook(id: $id) {
    deliveries(id: $deliveryId, first: 1) {
      nodes { attempts(first: $first, after: $after) { ${PAGE} nodes { startedAt responseStatus error } } }
    }
  }
}`;

export const CREATE_WEBHOOK = `mutation CreateWebhook($input: WebhookInput!, $requestKey: String!) {
  payload: createWebhook(input: $input, requestKey: $requestKey) { ${ERRORS} secret }
}`;

export const CHANGE_WEBHOOK = `mutation ChangeWebhook($id: ID!, $input: WebhookChangesInput!, $expected: WebhookChangesInput) {
  payload: changeWebhook(webhookId: $id, input: $input, expected: $expected) { ${ERRORS} }
}`;

export const ROTATE_SECRET = `mutation RotateSecret($id: ID!, $overlapHours: Int!, $requestKey: String!) {
  payload: rotateWebhookSecret(webhookId: $id, overlapHours: $overlapHours, requestKey: $requestKey) { ${ERRORS} secret }
}`;

export const DELETE_WEBHOOK = `mutation DeleteWebhook($id: ID!) {
  payload: deleteWebhook(webhookId: $id) { ${ERRORS} }
}`;

export const REDELIVER = `mutation Redeliver($id: ID!, $deliveryId: ID) {
  payload: redeliverWebhook(webhookId: $id, deliveryId: $deliveryId) { ${ERRORS} deliveryCount }
}`;
