/** The viewer, definitions and keys. */

import { CONDITION, CONVERSION, ERRORS, OPTION, PAGE } from "./parts.js";

export const VIEWER = `query Viewer {
  viewer { user { name } role scopes { company branch } defaultCompany defaultBranch }
  tenant { name }
  companies { code }
}`;

export const DEFINITIONS = `query Definitions {
  conversions(includeInactive: true) {
    ${CONVERSION} version active usable pendingQuantityField actionName report checksStock bulkExecution
    transactionPerRecord syncStagingLimit chunkSize maxAttempts maxLineAttempts ownOptions ${OPTION}
    criteria ${CONDITION}
  }
  actions
  stockTakenTwice { message }
}`;

export const FIRST_BATCH = `query FirstBatch($key: String!) {
  batches(filter: { conversion: $key }, first: 1) { nodes { id } }
}`;

export const DEFINITION_USE = `query DefinitionUse($key: String!) {
  batches(filter: { conversion: $key, status: [DRAFT, SCHEDULED, QUEUED, PROCESSING, PAUSED] }) { totalCount }
  schedules(first: 1000) { nodes { key label active conversionKey } }
}`;

export const SAVE_DEFINITION = `mutation SaveDefinition($input: ConversionInput!) {
  payload: saveConversion(input: $input) { ${ERRORS} }
}`;

export const KEYS = `query Keys($first: Int!, $after: String) {
  apiKeys(first: $first, after: $after) {
    ${PAGE}
    nodes { id user { name } hint role scopes { company branch } conversions createdAt expiresAt revokedAt }
  }
}`;

export const CREATE_KEY = `mutation CreateKey($input: ApiKeyInput!, $requestKey: String!) {
  payload: createApiKey(input: $input, requestKey: $requestKey) { ${ERRORS} secret }
}`;

export const REVOCATION = `query Revocation($id: ID!) {
  previewRevocation(apiKeyId: $id) {
    isYourKey isLastAdminKey stoppingSchedules { key label } continuingSchedules { key label }
  }
}`;

export const REVOKE_KEY = `mutation RevokeKey($id: ID!) { payload: revokeApiKey(apiKeyId: $id) { ${ERRORS} } }`;
