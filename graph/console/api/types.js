/** Short names for the API's types that many views use. "#api" is generated for the type check. */

/** @import * as Api from "#api" */

/**
 * @template T
 * @typedef {{ nodes: T[], totalCount?: number, pageInfo: Api.RUNS_batches_pageInfo }} Page
 */

/**
 * @typedef {Api.BATCH_batch} Batch
 * @typedef {Api.CONVERSIONS_companies} Company
 * @typedef {Api.CONVERSIONS_conversions_filterRules} Condition
 * @typedef {Api.CONVERSIONS_conversions} Conversion
 * @typedef {Api.DEFINITIONS_conversions} Definition
 * @typedef {Api.DOCUMENTS_documents_nodes} Listed
 * @typedef {Api.ACTIVITY_activity_nodes_document} Numbered
 * @typedef {Api.CONVERSIONS_conversions_options} Option
 * @typedef {Api.PLACES_companies} Place
 * @typedef {Omit<Api.PREVIEW_previewConversion, "token">} Preview
 * @typedef {Api.PLACES_conversions} Route
 * @typedef {Api.RUNS_batches_nodes} Run
 * @typedef {Api.SCHEDULES_schedules_nodes} Schedule
 * @typedef {Api.SOURCE_RECORDS_sourceDocuments_nodes} SourceRecord
 * @typedef {Api.VIEWER_viewer} Viewer
 * @typedef {Api.WEBHOOKS_webhooks_nodes} Webhook
 * @typedef {Api.DOCUMENT_document & Listed} WholeDocument
 * @typedef {Omit<Api.BATCH_DOCUMENTS_batch_resultDocuments_nodes, "invoiceFormat" | "actions">} DocumentHead
 * @typedef {Omit<Api.DocumentFilter, "where"> & { where: Condition[] }} Filter
 * @typedef {{ code: string, message: string } & Partial<Omit<Api.SUBMIT_payload_errors, "code">>} UserError
 */

export {};
