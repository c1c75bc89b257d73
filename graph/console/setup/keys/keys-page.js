/** The tenant's API keys. */

/** @import { KEYS_apiKeys_nodes as ApiKey } from "#api" */
/** @import { Visit } from "../../shell/router.js" */
/** @import { Column } from "../../ui/tables/table.js" */
import { ask } from "../../api/http.js";
import { DEFINITIONS, KEYS } from "../../operations/setup.js";
import { button } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { emptyState, statusBadge } from "../../ui/feedback.js";
import { moment, place, secondsBetween, words } from "../../ui/format.js";
import { card, pageHeader } from "../../ui/page.js";
import { PagedTable } from "../../ui/tables/paged-table.js";
import { rowButton } from "../../ui/tables/table.js";
import { createKey, revokeKey } from "./key-dialogs.js";

/** @param {ApiKey} key */
const statusOf = ({ revokedAt, expiresAt }) =>
  revokedAt ? "REVOKED" : expiresAt && secondsBetween(expiresAt) > 0 ? "EXPIRED" : "ACTIVE";

/** @param {string[] | null | undefined} limits */
const limitsText = (limits) => (limits ? limits.join(", ") || "None" : "All");

/** @param {Visit} visit */
export async function keysPage({ signal }) {
  const { conversions: known } = await ask(DEFINITIONS, {}, signal);
  const nameOf = (/** @type {string} */ key) => known.find((each) => each.key === key)?.displayName ?? key;

  /** @param {ApiKey} key */
  const revokeButton = (key) =>
    rowButton("Revoke", `Revoke the key of ${key.user.name} ending ${key.hint}`, () =>
      revokeKey(key).then(() => list.refresh()),
    );

  /** @type {Column<ApiKey>[]} */
  const columns = [
    { label: "User", look: "lead prose", cell: ({ user }) => user.name },
    { label: "Status", look: "aside", cell: (key) => statusBadge(statusOf(key)) },
    { label: "Key", cell: ({ hint }) => h("code", "", `…${hint}`) },
    { label: "Role", cell: ({ role }) => words(role) },
    { label: "Branches", look: "prose", cell: ({ scopes }) => limitsText(scopes?.map(place)) },
    { label: "Conversions", look: "prose", cell: ({ conversions }) => limitsText(conversions?.map(nameOf)) },
    { label: "Made", look: "minor", cell: ({ createdAt }) => moment(createdAt) },
    { label: "Expires", cell: ({ expiresAt }) => moment(expiresAt) ?? "Never" },
    { label: "Actions", look: "figure span", cell: (key) => statusOf(key) === "ACTIVE" && revokeButton(key) },
  ];
  /** @type {PagedTable<ApiKey>} */
  const list = new PagedTable({
    noun: "key",
    columns,
    load: async (page, signal) => (await ask(KEYS, page, signal)).apiKeys,
    empty: () => emptyState("No keys yet", "Make one for each person or system that needs access."),
    signal,
  });
  const actions = button("New key", () => createKey().then(() => list.reload()), "primary");
  return [
    pageHeader("Keys", { below: "Who can sign in, and what they may do.", actions }),
    card(list.element),
  ];
}
