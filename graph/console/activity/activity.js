/** Who did what, when and why. */

/** @import { ACTIVITY_activity_nodes as Entry } from "#api" */
/** @import { Visit } from "../shell/router.js" */
/** @import { Column } from "../ui/tables/table.js" */
import { ask } from "../api/http.js";
import { batchLink } from "../batches/runs.js";
import { documentLink } from "../documents/fields.js";
import { ACTIVITY } from "../operations/activity.js";
import { emptyState } from "../ui/feedback.js";
import { moment } from "../ui/format.js";
import { card, pageHeader } from "../ui/page.js";
import { PagedTable } from "../ui/tables/paged-table.js";
import { twoLines } from "../ui/tables/table.js";

/** @param {{ documentId?: string, batchId?: string }} filter @param {AbortSignal} signal */
export function activityList(filter, signal) {
  /** @type {Column<Entry>[]} */
  const columns = [
    {
      label: "What",
      look: "prose span",
      cell: ({ summary, reason }) => twoLines(summary, reason && `Reason: ${reason}`),
    },
    { label: "Who", cell: ({ user }) => user?.name ?? "The server" },
    { label: "When", cell: ({ at }) => moment(at) },
    {
      label: "See",
      cell: ({ batch, document: about }) =>
        about && !filter.documentId ? documentLink(about) : batch && !filter.batchId && batchLink(batch),
    },
  ];
  return new PagedTable({
    noun: "entry",
    columns,
    load: async (page, signal) => (await ask(ACTIVITY, { filter, ...page }, signal)).activity,
    empty: () => emptyState("No activity", "What people do is recorded here."),
    signal,
  });
}

/** @param {Visit} visit */
export const activityPage = ({ signal }) => [
  pageHeader("Activity", { below: "Who did what, newest first." }),
  card(activityList({}, signal).element),
];
