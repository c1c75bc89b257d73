/** Making an API key, and showing its secret once. */

/** @import { Choices } from "../../ui/forms/inputs.js" */
import { changeOnce } from "../../api/change-once.js";
import { ask } from "../../api/http.js";
import { CONVERSIONS } from "../../operations/converting.js";
import { CREATE_KEY } from "../../operations/setup.js";
import { ROLES } from "../../shell/roles.js";
import { formDialog } from "../../ui/dialogs/dialog.js";
import { showSecret } from "../../ui/dialogs/secret.js";
import { h } from "../../ui/dom.js";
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
