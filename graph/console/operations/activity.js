/** The activity log. */

import { PAGE_INFO } from "./parts.js";

export const ACTIVITY = `query Activity($filter: ActivityFilter, $first: Int!, $after: String) {
  activity(filter: $filter, first: $first, after: $after) {
    ${PAGE_INFO} nodes { id at user { name } summary reason batch { id number } document { id number } }
  }
}`;
