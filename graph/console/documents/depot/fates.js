/** The words for what becomes of a quantity. The server says which ways there are. */

/** @import { DOCUMENT_COURSE_confirmingOffer_drops as DropChoice } from "#api" */
import { DELIVERY_NOTE } from "../kinds.js";

/** @typedef {Record<string, [title: string, detail: string]>} Words */

/** @type {Words} */
const ANY_KIND = {
  KEEP: ["Keep it open", "It can still follow."],
  LOST: ["Drop it", "It will not follow. Stock stays as it is."],
  REFUSED: ["Undo it", "Its stock movement is undone."],
  REDELIVER: [
    "Undo it, and do it again",
    "Its stock movement is undone, and it is open on its source again.",
  ],
};

/** @type {Record<string, Words>} */
const BY_KIND = {
  [DELIVERY_NOTE]: {
    KEEP: ["Keep it open", "Someone decides later."],
    LOST: ["Lost", "It is not billed, and does not come back into stock."],
    REFUSED: ["Refused", "It is not billed, and comes back into stock."],
    REDELIVER: ["Deliver again", "It comes back into stock, and is open on its order again."],
  },
  GoodsReceipt: {
    REFUSED: ["Returned to the supplier", "It leaves the stock, and is not replaced."],
    REDELIVER: ["Returned, to be replaced", "It leaves the stock, and is open on its purchase order again."],
  },
};

/** @param {string} kind @param {string[]} fates @returns {[string, string, string][]} */
export const fateCards = (kind, fates) =>
  fates.map((fate) => [fate, ...(BY_KIND[kind]?.[fate] ?? ANY_KIND[fate])]);

/** A DropInput, or null to keep the rest. @param {DropChoice[]} drops @param {{ fate: string | null, reason: string | null }} draft */
export function chosenDrop(drops, { fate, reason }) {
  const drop = drops.find((each) => each.fate === fate);
  if (!drop) return null;
  return {
    undoStock: drop.undoStock,
    backToSource: drop.backToSource,
    reason: reason?.trim() || drop.reason,
  };
}
