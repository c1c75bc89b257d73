/** The shapes of what the console asks the API for. Decimals and dates are strings. */

/**
 * A GraphQL operation, with the type of its data.
 * @template T
 * @typedef {string & { data?: T }} Operation
 */

/**
 * @template T
 * @typedef {{ nodes: T[], totalCount?: number, pageInfo: { hasNextPage: boolean, endCursor: string | null } }} Page
 */

/**
 * @typedef {{ code: string, message: string, path?: string[], documentId?: string | null,
 *   lineId?: string | null }} UserError
 * @typedef {{ name: string }} User
 * @typedef {{ id: string, number: string }} Numbered
 * @typedef {{ company: string, branch: string | null }} Scope
 * @typedef {{ code: string, name: string | null, branches: string[] }} Company
 * @typedef {{ user: User, role: string, scopes: Scope[] | null, defaultCompany: string | null,
 *   defaultBranch: string | null }} Viewer
 * @typedef {{ id: string, user: User, hint: string, role: string, scopes: Scope[] | null,
 *   conversions: string[] | null, createdAt: string, expiresAt: string | null, revokedAt: string | null }} ApiKey
 */

/**
 * @typedef {{ field: string, operator: string, values: string[] }} Condition
 * @typedef {{ field: string, label: string }} ShownField
 * @typedef {{ key: string, label: string, type: string, default: unknown, required: boolean,
 *   choices: string[] }} Option
 * @typedef {{ key: string, displayName: string, type: string, sourceKind: string, targetKind: string | null,
 *   wholeDocument: boolean, excludeErrors: boolean, filters: ShownField[], columns: ShownField[],
 *   options: Option[], filterRules: Condition[] }} Conversion
 * @typedef {Omit<Conversion, "options"> & { active: boolean, usable: boolean, actionName: string | null,
 *   version: string, pendingQuantityField: string | null, ownOptions: Option[],
 *   criteria: Condition[] }} Definition
 * @typedef {{ company?: string | null, branch?: string | null, datePreset?: string, dateFrom?: string,
 *   dateTo?: string, numbers?: string[] | null, search?: string | null, notPostedTo?: string | null,
 *   where: Condition[] }} Filter
 */

/**
 * @typedef {{ id: string, kind: string, number: string, status: string, company: string, branch: string,
 *   date: string, account: string | null, accountName: string | null, buyerReference: string | null,
 *   currency: string, attributes: Record<string, unknown>, netAmount: string, taxAmount: string,
 *   totalAmount: string, shownAccountName: string | null }} DocumentHead
 * @typedef {{ id: string, number: number, item: string, description: string | null, quantity: string,
 *   unit: string | null, unitPrice: string }} Line
 * @typedef {{ id: string, number: number, quantities: { available: string } }} OpenLine
 * @typedef {DocumentHead & { lines?: { nodes: OpenLine[] }, quantities?: { available: string,
 *   pending: string, convertedHere: string, convertedElsewhere: string } }} SourceRecord
 * @typedef {Line & { document: Numbered & Pick<DocumentHead, "account" | "shownAccountName" | "currency">,
 *   quantities: { pending: string, held: string, available: string } }} SourceLine
 */

/**
 * @typedef {{ lineId: string, askedQuantity: string, takenQuantity: string }} ChangedLine
 * @typedef {{ documentId: string, lineId: string, availableQuantity: string, message: string }} MovedLine
 * @typedef {{ records: number, lines: number, quantity: string, value: { amount: string, currency: string }[],
 *   documentDate: string | null, unavailableLines: UserError[], shortOfStock: UserError[],
 *   beyondStock: UserError[], rejectedRecords: UserError[], notes: UserError[], documents: number,
 *   changedLines: ChangedLine[], movedLines: MovedLine[], total: { amount: string, currency: string }[] }} Preview
 * @typedef {{ batches: Run[], stagingInBackground: boolean, recordsSubmitted: number, linesQueued: number,
 *   linesExcluded: number, failedValidation: number, totalQuantity: string, changedLines: ChangedLine[],
 *   rejectedRecords: UserError[] }} Receipt
 */

/**
 * @typedef {{ id: string, number: string, label: string, status: string, version: number, isFinished: boolean,
 *   looksStuck: boolean, company: string | null, branch: string | null, totalLines: number,
 *   pendingLines: number, succeededLines: number, failedLines: number, skippedLines: number,
 *   cancelledLines: number, requestedQuantity: string, processedQuantity: string,
 *   estimatedCompletionAt: string | null, runAt: string | null, nextAttemptAt: string | null,
 *   queuedAt: string | null, startedAt: string | null, completedAt: string | null, createdAt: string,
 *   isVoiding: boolean, isVoided: boolean, voidRefusals: number }} Run
 * @typedef {{ reason: string, lines: number, example: string }} Problem
 * @typedef {Run & { canRetry: boolean, canCancel: boolean, canPause: boolean, canResume: boolean,
 *   errorMessage: string | null, conversionKey: string, actionName: string | null, sourceKind: string,
 *   targetKind: string, pendingQuantityField: string, processingMode: string,
 *   submissionKey: string, options: Record<string, unknown>, payload: unknown, documentDate: string,
 *   priority: number, chunkSize: number, attemptCount: number, maxAttempts: number,
 *   leaseOwner: string | null, leaseExpiresAt: string | null, updatedAt: string, hasDeletedLines: boolean,
 *   voidMessage: string | null, voidReason: string | null, voidedBy: User | null,
 *   createdBy: User, modifiedBy: User, owner: User, problems: Problem[] }} Batch
 * @typedef {{ currency: string, documents: number, voidDocuments: number, netAmount: string, taxAmount: string,
 *   totalAmount: string }} BatchTotal
 * @typedef {{ totals: BatchTotal[], mailCounts: { sent: number, waiting: number, failed: number } }} BatchOutcome
 * @typedef {{ item: string, lines: number, quantity: string, onHand: string | null,
 *   missingQuantity: string }} Shortage
 * @typedef {DocumentHead & { invoiceFormat: string | null }} MadeDocument
 * @typedef {{ id: string, sequence: number, status: string, sourceDocument: { id: string } | null,
 *   sourceDocumentNumber: string, sourceLineNumber: number, item: string, requestedQuantity: string,
 *   processedQuantity: string, reason: string | null,
 *   resultDocument: Pick<DocumentHead, "id" | "number" | "kind" | "company" | "status"> | null,
 *   validationMessage: string | null, errorMessage: string | null, attemptCount: number, createdAt: string,
 *   completedAt: string | null }} BatchLine
 * @typedef {BatchLine & { batch: Numbered & { label: string } }} PlacedBatchLine
 * @typedef {{ id: string, kind: string, status: string, subject: string, batch: { id: string } | null,
 *   worker: string, message: string | null, startedAt: string, finishedAt: string | null }} JobRun
 * @typedef {{ key: string, version: string, conversionKey: string, label: string | null, cron: string,
 *   cronText: string, timeZone: string, hasOwnTimeZone: boolean, active: boolean, filter: Filter,
 *   filterRules: Condition[] | null, options: Record<string, unknown>, scopes: Scope[] | null, owner: User,
 *   ownerMaySubmit: boolean, nextRuns: string[], lastRunAt: string | null, lastError: string | null,
 *   lastBatches: (Run | null)[] | null, canEdit: boolean }} Schedule
 */

export {};
