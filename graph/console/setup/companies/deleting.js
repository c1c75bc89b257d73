/** Deleting a company, or one of its branches, that nothing uses. */

/** @import { Company } from "../../api/types.js" */
import { deleteOnce } from "../../api/change-once.js";
import { DELETE_BRANCH, DELETE_COMPANY } from "../../operations/places.js";
import { confirmed } from "../../ui/dialogs/dialog.js";
import { h } from "../../ui/dom.js";
import { toast } from "../../ui/feedback.js";
import { checkbox, field, select } from "../../ui/forms/inputs.js";

/** Resolves to whether anything was deleted. @param {Company} company */
export function deletePlace({ code, branches }) {
  const draft = { company: code, branch: branches.at(0) ?? "", withContents: false };
  /** @type {[string, string][]} */
  const choices = branches.map((branch) => [branch, `The branch ${branch}`]);
  choices.push(["", "The whole company, with its details and numbering"]);
  const body = [
    h("p", "", "Only a place without documents, batches, schedules and webhooks can be deleted."),
    field("What to delete", select(draft, "branch", choices)),
    checkbox(draft, "withContents", "Delete it with its contents: stock, and a company's accounts and rates"),
  ];

  async function run() {
    await deleteOnce(draft.branch ? DELETE_BRANCH : DELETE_COMPANY, draft);
    toast(`${draft.branch || code} is deleted.`);
  }
  return confirmed(`Delete ${code} or one of its branches?`, body, "Delete", run);
}
