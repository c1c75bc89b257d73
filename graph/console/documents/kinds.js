/** Kinds of document, and the conversions between them. */

/** @import { Route } from "../api/types.js" */
import { words } from "../ui/format.js";

export const [SALES_ORDER, INVOICE] = ["SalesOrder", "Invoice"];
export const [SALES_RETURN, CREDIT_NOTE] = ["SalesReturn", "CreditNote"];

/** "CreditNote" gives "credit note". @param {string} kind */
export const kindName = (kind) => words(kind).toLowerCase();

/** Those in the company's books. Only they are sent, and written as e-invoices. @param {string} kind */
export const isBooked = (kind) => kind === INVOICE || kind === CREDIT_NOTE;

/** The conversion that turns one kind into another at once. @template {Route} T @param {T[]} conversions @param {string} from @param {string} to */
export const conversionOf = (conversions, from, to) =>
  conversions.find(
    ({ type, sourceKind, targetKind }) => type === "CONVERT" && sourceKind === from && targetKind === to,
  );

/** Every kind that these conversions take or make, the sales kinds first. @param {Route[]} conversions */
export function kindsOf(conversions) {
  const named = conversions.flatMap(({ sourceKind, targetKind }) => [sourceKind, targetKind ?? sourceKind]);
  const sales = [INVOICE, SALES_ORDER, CREDIT_NOTE, SALES_RETURN].filter((kind) => named.includes(kind));
  return [...new Set([...sales, ...named])];
}

/** One conversion for each kind that this one can become, those into the books first. @param {Route[]} conversions @param {string} kind */
export function routesFrom(conversions, kind) {
  const targets = kindsOf(conversions).sort((a, b) => Number(isBooked(b)) - Number(isBooked(a)));
  return targets.flatMap((target) => conversionOf(conversions, kind, target) ?? []);
}

/** @type {Record<string, string>} */
const DONE = { [INVOICE]: "invoiced", [CREDIT_NOTE]: "credited", GoodsReceipt: "received" };

/** What a quantity is once the conversion has taken it. @param {Route} route */
export const doneWord = ({ targetKind }) => DONE[targetKind ?? ""] ?? "converted";
