/** Selections that several operations share. */

export const FAULT = "{ code message documentId lineId }";
export const ERRORS = "errors { code message path documentId lineId }";
export const PAGE_INFO = "pageInfo { hasNextPage endCursor }";
export const PAGE = `totalCount ${PAGE_INFO}`;
export const CONDITION = "{ field operator values }";
export const DOCUMENT_HEAD = `id kind number status company branch date account accountName shownAccountName
  buyerReference currency attributes netAmount taxAmount totalAmount deliveryDate prepaid accountCountry
  shipToCountry`;
export const LINE = "id number item description quantity unit unitPrice";
export const RUN = `id number label status version isFinished looksStuck company branch totalLines pendingLines
  succeededLines failedLines skippedLines cancelledLines requestedQuantity processedQuantity
  estimatedCompletionAt runAt nextAttemptAt createdAt queuedAt startedAt completedAt
  isVoiding isVoided voidRefusals`;
export const OPTION = "{ key label type default required choices }";
export const CONVERSION = `key displayName type sourceKind targetKind wholeDocument excludeErrors
  filters { field label } columns { field label } filterRules ${CONDITION}`;
export const MAIL =
  "id status recipient error createdAt sentAt nextAttemptAt url attachmentUrl document { id number }";
export const TAX_BY_RATE =
  "taxByRate { category name country percent isEffective collectedBy netAmount taxAmount }";
export const ACTIONS = "actions { name applies conversion refusal { code message } }";
