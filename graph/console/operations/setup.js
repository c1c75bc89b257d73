/** The viewer, definitions and keys. */

/** @import { Operations } from "#api" */
import { CONDITION, CONVERSION, ERRORS, OPTION, PAGE } from "./parts.js";

/** @type {Operations["VIEWER"]} */
export const VIEWER = `query Viewer {
  viewer { user { name } role scopes { company branch } defaultCompany defaultBranch }
  tenant { name }
  companies { code }
}`;

/** @type {Operations["DEFINITIONS"]} */
export const DEFINITIONS = `query Definitions {
  conversions(includeInactive: true) {
    ${CONVERSION} version active usable pendingQuantityField actionName report checksStock bulkExecution
    transactionPerRecord syncStagingLimit chunkSize maxAttempts maxLineAttempts ownOptions ${OPTION}
    criteria ${CONDITION}
  }
  actions
}`;

/** @type {Operations["FIRST_BATCH"]} */
export const FIRST_BATCH = `query FirstBatch($key: String!) {
  batches(filter: { conversion: $key }, first: 1) { nodes { id } }
}`;

/** @type {Operations["DEFINITION_USE"]} */
export const DEFINITION_USE = `query DefinitionUse($key: String!) {
  batches(filter: { conversion: $key, status: [DRAFT, SCHEDULED, QUEUED, PROCESSING, PAUSED] }) { totalCount }
  schedules(first: 1000) { nodes { key label active conversionKey } }
}`;

/** @type {Operations["SAVE_DEFINITION"]} */
export const SAVE_DEFINITION = `mutation SaveDefinition($input: ConversionInput!) {
  payload: saveConversion(input: $input) { ${ERRORS} }
}`;

/** @type {Operations["KEYS"]} */
export const KEYS = `query Keys($first: Int!, $after: String) {
  apiKeys(first: $first, after: $after) {
    ${PAGE}
    nodes { id user { name } hint role scopes { company branch } conversions createdAt expiresAt revokedAt }
  }
}`;

/** @type {Operations["CREATE_KEY"]} */
export const CREATE_KEY = `mutation CreateKey($input: ApiKeyInput!, $requestKey: String!) {
  payload: createApiKey(input: $input, requestKey: $requestKey) { ${ERRORS} secret }
}`;

/** @type {Operations["REVOCATION"]} */
export const REVOCATION = `query Revocation($id: ID!) {
  previewRevocation(apiKeyId: $id) {
    isYourKey isLastAdminKey stoppingSchedules { key label } continuingSchedules { key label }
  }
}`;

/** @type {Operations["REVOKE_KEY"]} */
export const REVOKE_KEY = `mutation RevokeKey($id: ID!) { payload: revokeApiKey(apiKeyId: $id) { ${ERRORS} } }`;
