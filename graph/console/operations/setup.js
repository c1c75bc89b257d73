/** The viewer, definitions and keys. */

/** @import { ApiKey, Definition, Operation, Page, Viewer } from "../api/types.js" */
import { CONDITION, CONVERSION, ERRORS, OPTION, PAGE } from "./parts.js";

/** @type {Operation<{ viewer: Viewer, tenant: { name: string } }>} */
export const VIEWER = `query Viewer {
  viewer { user { name } role defaultCompany defaultBranch }
  tenant { name }
}`;

/** @type {Operation<{ conversions: Definition[], actions: string[] }>} */
export const DEFINITIONS = `query Definitions {
  conversions(includeInactive: true) {
    ${CONVERSION} active usable pendingQuantityField actionName report checksStock bulkExecution
    transactionPerRecord syncStagingLimit chunkSize maxAttempts maxLineAttempts ownOptions ${OPTION}
    criteria ${CONDITION}
  }
  actions
}`;

export const SAVE_DEFINITION = `mutation SaveDefinition($input: ConversionInput!) {
  payload: saveConversion(input: $input) { ${ERRORS} }
}`;

/** @type {Operation<{ apiKeys: Page<ApiKey> }>} */
export const KEYS = `query Keys($first: Int!, $after: String) {
  apiKeys(first: $first, after: $after) {
    ${PAGE}
    nodes { id user { name } hint role scopes { company branch } conversions createdAt expiresAt revokedAt }
  }
}`;

/** @type {Operation<{ secret: string }>} */
export const CREATE_KEY = `mutation CreateKey($input: ApiKeyInput!) {
  payload: createApiKey(input: $input) { ${ERRORS} secret }
}`;

export const REVOKE_KEY = `mutation RevokeKey($id: ID!) { payload: revokeApiKey(apiKeyId: $id) { ${ERRORS} } }`;
