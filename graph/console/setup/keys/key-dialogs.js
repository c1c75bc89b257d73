/** Making an API key and showing its secret once, and revoking one after saying what that does. */

/** @import { KEYS_apiKeys_nodes as ApiKey } from "#api" */
/** @import { Choices } from "../../ui/forms/inputs.js" */
import { changeOnce } from "../../api/change-once.js";
import { ask, change } from "../../api/http.js";
import { CONVERSIONS } from "../../operations/converting.js";
import { CREATE_KEY, REVOCATION, REVOKE_KEY } from "../../operations/setup.js";
import { nameOf } from "../../schedules/schedule-actions.js";
import { ROLES } from "../../shell/roles.js";
import { confirmed, formDialog } from "../../ui/dialogs/dialog.js";
import { showSecret } from "../../ui/dialogs/secret.js";
import { h } from "../../ui/dom.js";
import { bullets, notice, toast } from "../../ui/feedback.js";
import { place } from "../../ui/format.js";
import { checkboxes, field, input, select, worded } from "../../ui/forms/inputs.js";

/** @param {string} legend @param {Set<string>} ticked @param {Choices} choices */
const limit = (legend, ticked, choices) =>
  h(
    "fieldset",
    "stack",
    h("legend", "", legend),
    h("div", "actions", checkboxes(ticked, choices)),
    h("small", "", "With none ticked, the key covers all."),
  );

export async function createKey() {
  const { conversions, companies } = await ask(CONVERSIONS);
  const scopes = companies.flatMap(({ code, branches }) =>
    [null, ...branches].map((branch) => ({ company: code, branch })),
  );
  /** @type {Choices} */
  const scopeChoices = scopes.map((scope, index) => [String(index), place(scope)]);
  const draft = { userName: "", role: "OPERATOR", expiresAt: "", home: "" };
  const [tickedScopes, tickedConversions] = [new Set(), new Set()];
  const limits = h(
    "div",
    "stack",
    limit("Limit to companies and branches", tickedScopes, scopeChoices),
    limit(
      "Limit to conversions",
      tickedConversions,
      conversions.map(({ key, displayName }) => [key, displayName]),
    ),
  );
  const create = changeOnce(CREATE_KEY, "key");
  let secret = "";

  async function run() {
    const { userName, role, expiresAt, home } = draft;
    const usual = home ? scopes[Number(home)] : null;
    const limited = role !== "ADMIN" && {
      scopes: tickedScopes.size ? [...tickedScopes].map((index) => scopes[index]) : null,
      conversions: tickedConversions.size ? [...tickedConversions] : null,
    };
    const starts = { defaultCompany: usual?.company, defaultBranch: usual?.branch };
    const key = { userName, role, expiresAt: expiresAt ? new Date(expiresAt) : null, ...starts, ...limited };
    ({ secret } = await create({ input: key }));
  }

  const fields = h(
    "div",
    "fields pairs",
    field("User name", input(draft, "userName", { required: true })),
    field(
      "Role",
      select(draft, "role", worded(ROLES), { onchange: () => (limits.hidden = draft.role === "ADMIN") }),
    ),
    field("Usual branch", select(draft, "home", [["", "Every branch"], ...scopeChoices])),
    field("Expires", input(draft, "expiresAt", { type: "datetime-local" }), "Leave it empty for never."),
  );
  await formDialog("New key", [fields, limits], "Make key", run, "wide");
  if (secret) await showSecret(secret, "Key");
}

const LAST_ADMIN =
  "This is the last admin key. Without it no key can make keys or change the set-up, and only whoever runs " +
  "the server can issue another. Make a new admin key first.";

/** @param {string} lead @param {Parameters<typeof nameOf>[0][]} schedules */
const listed = (lead, schedules) =>
  schedules.length > 0 && h("div", "", lead, bullets(schedules.map(nameOf)));

/** @param {ApiKey} key */
export async function revokeKey({ id, user }) {
  const { previewRevocation: effect } = await ask(REVOCATION, { id });
  if (!effect) return toast("This key has already stopped working.");
  const consequences = [
    effect.isLastAdminKey && notice("bad", LAST_ADMIN),
    h(
      "p",
      "",
      "It stops working at once. Batches that were submitted with it go on.",
      effect.isYourKey && h("b", "", " You are signed in with it, and will be signed out."),
    ),
    listed("These schedules stop, until someone takes them over:", effect.stoppingSchedules),
    listed(`These schedules go on, since ${user.name} has another key:`, effect.continuingSchedules),
  ];
  const label = effect.isLastAdminKey ? "Revoke the last admin key" : "Revoke key";
  await confirmed(`Revoke the key of ${user.name}?`, consequences, label, () => change(REVOKE_KEY, { id }));
}
