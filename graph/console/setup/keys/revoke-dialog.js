/** Revoking an API key, after saying what that does. */

/** @import { KEYS_apiKeys_nodes as ApiKey } from "#api" */
import { ask, change } from "../../api/http.js";
import { REVOCATION, REVOKE_KEY } from "../../operations/setup.js";
import { nameOf } from "../../schedules/schedule-actions.js";
import { confirmed } from "../../ui/dialogs/dialog.js";
import { h } from "../../ui/dom.js";
import { notice, toast } from "../../ui/feedback.js";

const LAST_ADMIN =
  "This is the last admin key. Without it no key can make keys or change the set-up, and only whoever runs " +
  "the server can issue another. Make a new admin key first.";

/** @param {string} lead @param {Parameters<typeof nameOf>[0][]} schedules */
const listed = (lead, schedules) =>
  schedules.length > 0 &&
  h(
    "div",
    "",
    lead,
    h(
      "ul",
      "messages",
      schedules.map((each) => h("li", "", nameOf(each))),
    ),
  );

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
