/** Asking before a typed quantity is taken from a line that someone else has been at. */

/** @import { PREVIEW_previewConversion_movedLines as MovedLine } from "#api" */
import { dialog } from "../ui/dialogs/dialog.js";
import { h } from "../ui/dom.js";
import { messageList } from "../ui/feedback.js";

const GO_ON = "Submit anyway";

/** @typedef {{ expectedAvailable?: { lineId: string, quantity: string }[] }} Expecting a SelectionInput */

/**
 * Resolves to the selection that the user has agreed to, or to null.
 * @param {Expecting} selection @param {MovedLine[]} moved
 */
export async function agreedTo(selection, moved) {
  if (!moved.length) return selection;
  const body = [
    messageList(moved, 20),
    h(
      "p",
      "",
      "A colleague may already have done what you are about to do. Your quantity would come on top.",
    ),
  ];
  const choices = [{ label: "Go back" }, { label: GO_ON }];
  if ((await dialog("Is this still to be done?", body, choices)) !== GO_ON) return null;
  const now = new Map(moved.map(({ lineId, availableQuantity }) => [lineId, availableQuantity]));
  const expectedAvailable = selection.expectedAvailable?.map(({ lineId, quantity }) => ({
    lineId,
    quantity: now.get(lineId) ?? quantity,
  }));
  return { ...selection, expectedAvailable };
}
