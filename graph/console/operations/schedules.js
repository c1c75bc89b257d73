/** Repeating schedules. */

/** @import { Condition, Operation, Page, Schedule } from "../api/types.js" */
import { CONDITION, ERRORS, PAGE } from "./parts.js";

/** @type {Operation<{ schedules: Page<Schedule> }>} */
export const SCHEDULES = `query Schedules($first: Int!, $after: String) {
  schedules(first: $first, after: $after) {
    ${PAGE}
    nodes {
      key conversionKey label cron cronText timeZone active owner { name }
      nextRuns(count: 1) lastRunAt lastError
      filter { company branch numbers search where ${CONDITION} } filterRules ${CONDITION}
    }
  }
}`;

/**
 * @type {Operation<{ schedulePresets: { label: string, cron: string }[], tenant: { timeZone: string },
 *   companies: { code: string, timeZone: string | null }[] }>}
 */
export const SCHEDULING = `query Scheduling {
  schedulePresets { label cron }
  tenant { timeZone }
  companies { code timeZone }
}`;

/** @type {Operation<{ cronRuns: string[] }>} */
export const CRON_RUNS = `query CronRuns($cron: String!, $timeZone: String) {
  cronRuns(cron: $cron, timeZone: $timeZone, count: 3)
}`;

/** @type {Operation<{ filterRuleMatches: { rule: Condition, records: number | null, error: string | null }[] }>} */
export const RULE_MATCHES = `query RuleMatches($conversion: String!, $filter: DocumentFilter, $rules: [ConditionInput!]) {
  filterRuleMatches(conversion: $conversion, filter: $filter, filterRules: $rules) {
    rule ${CONDITION} records error
  }
}`;

export const SAVE_SCHEDULE = `mutation SaveSchedule($input: ScheduleInput!) {
  payload: saveSchedule(input: $input) { ${ERRORS} }
}`;

export const DELETE_SCHEDULE = `mutation DeleteSchedule($key: String!) {
  payload: deleteSchedule(key: $key) { ${ERRORS} }
}`;
