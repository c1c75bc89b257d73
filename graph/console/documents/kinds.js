/** Kinds of document, and the conversions between them. */

/** @import { Route } from "../api/types.js" */
import { words } from "../ui/format.js";

export const [SALES_ORDER, INVOICE] = ["SalesOrder", "Invoice"];
export const DELIVERY_NOTE = "DeliveryNote";
export const [SALES_RETURN, CREDIT_NOTE] = ["SalesReturn", "CreditNote"];

/** "CreditNote" gives "credit note". @param {string} kind */
export const kindName = (kind) => words(kind).toLowerCase();

/** Those in the company's books. Only they are written as e-invoices. @param {string} kind */
export const isBooked = (kind) => kind === INVOICE || kind === CREDIT_NOTE;

/** @param {string} kind */
export const isSendable = (kind) => isBooked(kind) || kind === DELIVERY_NOTE;

/** The conversion that turns one kind into another, if possible without asking when. @template {Pick<Route, "type" | "sourceKind" | "targetKind">} T @param {T[]} conversions @param {string} from @param {string} to */
export function conversionOf(conversions, from, to) {
  const fitting = conversions.filter(
    ({ sourceKind, targetKind }) => sourceKind === from && targetKind === to,
  );
  return fitting.find(({ type }) => type === "CONVERT") ?? fitting.at(0);
}

/** Every kind that these conversions take or make, the sales kinds first. @param {Route[]} conversions */
export function kindsOf(conversions) {
  const named = conversions.flatMap(({ sourceKind, targetKind }) => [sourceKind, targetKind ?? sourceKind]);
  const sales = [INVOICE, SALES_ORDER, DELIVERY_NOTE, CREDIT_NOTE, SALES_RETURN].filter((kind) =>
    named.includes(kind),
  );
  return [...new Set([...sales, ...named])];
}

/** One conversion for each kind that this one can become, those into the books first. @param {Route[]} conversions @param {string} kind */
export function routesFrom(conversions, kind) {
  const targets = kindsOf(conversions).sort((a, b) => Number(isBooked(b)) - Number(isBooked(a)));
  return targets.flatMap((target) => conversionOf(conversions, kind, target) ?? []);
}

/** @type {Record<string, string>} */
const DONE = {
  [INVOICE]: "invoiced",
  [DELIVERY_NOTE]: "delivered",
  [CREDIT_NOTE]: "credited",
  GoodsReceipt: "received",
};

/** What a quantity is once the conversion has taken it. @param {Route} route */
export const doneWord = ({ targetKind }) => DONE[targetKind ?? ""] ?? "converted";
