/** Repeating schedules. */

import { CONDITION, CONVERSION, ERRORS, OPTION, PAGE, RUN } from "./parts.js";

export const SCHEDULES = `query Schedules($first: Int!, $after: String) {
  schedules(first: $first, after: $after) {
    ${PAGE}
    nodes {
      key version conversionKey label cron after cronText waitingRuns timeZone hasOwnTimeZone active options
      owner { name } ownerMaySubmit canEdit scopes { company branch }
      nextRuns(count: 1) lastRunAt lastError lastBatches { ${RUN} }
      filter { company branch datePreset numbers search notPostedTo where ${CONDITION} }
      filterRules ${CONDITION}
    }
  }
  conversions { ${CONVERSION} options ${OPTION} }
}`;

export const SCHEDULING = `query Scheduling {
  schedulePresets { label cron }
  tenant { timeZone }
  companies { code name branches timeZone }
  conversions { ${CONVERSION} options ${OPTION} }
}`;

export const CRON_RUNS = `query CronRuns($cron: String!, $timeZone: String) {
  cronRuns(cron: $cron, timeZone: $timeZone, count: 3)
}`;

export const PREVIEW_SCHEDULE = `query PreviewSchedule($input: ScheduleInput!) {
  previewSchedule(input: $input) { records rules { records withoutValue error } }
}`;

export const SAVE_SCHEDULE = `mutation SaveSchedule($input: ScheduleInput!) {
  payload: saveSchedule(input: $input) { ${ERRORS} }
}`;

export const DELETE_SCHEDULE = `mutation DeleteSchedule($key: String!) {
  payload: deleteSchedule(key: $key) { ${ERRORS} }
}`;
