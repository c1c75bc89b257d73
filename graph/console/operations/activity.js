/** The activity log. */

/** @import { Numbered, Operation, Page, User } from "../api/types.js" */
import { PAGE_INFO } from "./parts.js";

/**
 * @typedef {{ id: string, at: string, user: User | null, summary: string, reason: string | null,
 *   batch: Numbered | null, document: Numbered | null }} Entry
 */

/** @type {Operation<{ activity: Page<Entry> }>} */
export const ACTIVITY = `query Activity($filter: ActivityFilter, $first: Int!, $after: String) {
  activity(filter: $filter, first: $first, after: $after) {
    ${PAGE_INFO} nodes { id at user { name } summary reason batch { id number } document { id number } }
  }
}`;
