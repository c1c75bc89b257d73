/** Showing a document's fields. */

/** @import { DocumentHead, Numbered } from "../api/types.js" */
/** @import { Child } from "../ui/dom.js" */
import { address } from "../shell/router.js";
import { h } from "../ui/dom.js";
import { statusBadge } from "../ui/feedback.js";
import { day, money } from "../ui/format.js";
import { link } from "../ui/page.js";

/** @type {Record<string, string>} */
const LOOKS = {
  number: "lead",
  status: "",
  date: "",
  deliveryDate: "",
  company: "",
  branch: "",
  currency: "",
};

/** @param {Numbered | null} target */
export const documentLink = (target) => target && link(address("documents", target.id), target.number);

/** @param {{ item: string, description: string | null }} line */
export const itemText = ({ item, description }) => [
  item,
  description !== item && [" ", h("span", "muted", description)],
];

/** @param {unknown} value */
export const jsonText = (value) =>
  value == null || typeof value === "string" ? value : JSON.stringify(value);

/** @param {DocumentHead} head @param {string} field as in a condition @returns {Child} */
function fieldValue(head, field) {
  const attributes = /** @type {Record<string, unknown>} */ (head.attributes);
  if (field.startsWith("attributes.")) return jsonText(attributes[field.slice("attributes.".length)]);
  const value = /** @type {string} */ (head[/** @type {keyof DocumentHead} */ (field)]);
  if (field.endsWith("Amount")) return money(value, head.currency);
  if (field === "number") return documentLink(head);
  if (field === "date" || field === "deliveryDate") return value && day(value);
  if (field === "prepaid") return head.prepaid ? "Yes" : "No";
  if (field === "status") return statusBadge(value);
  if (field === "account" || field === "accountName") return head.shownAccountName ?? value;
  return value;
}

/** @param {string} field */
export const fieldColumn = (field) => ({
  look: field.endsWith("Amount") ? "figure" : (LOOKS[field] ?? "prose"),
  cell: (/** @type {DocumentHead} */ head) => fieldValue(head, field),
});
