/** Making and changing a webhook, and giving it a new secret. */

/** @import { WEBHOOKS as Setup } from "#api" */
/** @import { Webhook } from "../../api/types.js" */
/** @import { Choices } from "../../ui/forms/inputs.js" */
import { changeOnce } from "../../api/change-once.js";
import { change } from "../../api/http.js";
import { CHANGE_WEBHOOK, CREATE_WEBHOOK, ROTATE_SECRET } from "../../operations/webhooks.js";
import { formDialog } from "../../ui/dialogs/dialog.js";
import { showSecret } from "../../ui/dialogs/secret.js";
import { draw, h } from "../../ui/dom.js";
import { messageOf } from "../../ui/feedback.js";
import { checkboxes, verbatim, worded } from "../../ui/forms/inputs.js";
import { RecordForm } from "../../ui/forms/record-form.js";

const EVENTS = [
  "DOCUMENTS_CREATED",
  "DOCUMENTS_VOIDED",
  "DOCUMENTS_SAVED",
  "DOCUMENTS_DELETED",
  "BATCH_FINISHED",
];

/** The server names the setting that would allow a private address, which only its operator can use. @param {string} message */
export const withoutSetting = (message) => message.replace(/ with BATCHWRIGHT_\w+/, "");

/** Resolves to whether it was saved. @param {Webhook | null} stored @param {Setup} setup */
export async function editWebhook(stored, { companies, conversions }) {
  const form = new RecordForm({ ...stored });
  const events = new Set(stored?.eventTypes ?? EVENTS.slice(0, 2));
  const create = changeOnce(CREATE_WEBHOOK, "webhook");
  let secret = "";

  async function run() {
    form.draft.eventTypes = [...events];
    const input = form.changes;
    try {
      if (stored) await form.saved(change(CHANGE_WEBHOOK, { id: stored.id, input, expected: form.expected }));
      else ({ secret } = await form.saved(create({ input })));
    } catch (error) {
      throw new Error(withoutSetting(messageOf(error)), { cause: error });
    }
  }

  const branch = h("div", "contents");
  function drawBranch() {
    const branches = companies.find(({ code }) => code === form.draft.company)?.branches;
    draw(branch, branches && form.choice("branch", "Branch", [["", "Every branch"], ...verbatim(branches)]));
  }
  const company = form.choice("company", "Company", [
    ["", "Every company"],
    ...verbatim(companies.map(({ code }) => code)),
  ]);
  company.addEventListener("input", () => {
    form.draft.branch = null;
    drawBranch();
  });
  drawBranch();
  /** @type {Choices} */
  const making = conversions.filter((each) => each.targetKind).map((each) => [each.key, each.displayName]);
  const body = [
    form.text("url", "Address", "A public http or https URL.", { type: "url", required: true }),
    form.text("label", "Name"),
    company,
    branch,
    form.choice("conversion", "Conversion", [["", "Every conversion"], ...making]),
    h("fieldset", "", h("legend", "", "Events"), h("div", "actions", checkboxes(events, worded(EVENTS)))),
  ];
  const isSaved = await formDialog(stored ? "Edit the webhook" : "New webhook", body, "Save webhook", run);
  if (secret) await showSecret(secret, "Secret");
  return isSaved;
}

/** Resolves to whether it has a new one. @param {Webhook} webhook */
export async function rotateSecret({ id }) {
  const form = new RecordForm({ overlapHours: 24 });
  const rotate = changeOnce(ROTATE_SECRET, `secret.${id}`);
  let secret = "";
  const run = async () => ({ secret } = await form.saved(rotate({ id, ...form.draft })));
  const overlap = form.text(
    "overlapHours",
    "Hours that the old secret still signs",
    "Zero ends it at once.",
    {
      type: "number",
      min: 0,
      max: 168,
      required: true,
    },
  );
  await formDialog("New secret", overlap, "Make secret", run);
  if (secret) await showSecret(secret, "Secret");
  return Boolean(secret);
}
