/** Kinds of document, and the conversions between them. */

import { words } from "../ui/format.js";

export const [SALES_ORDER, INVOICE] = ["SalesOrder", "Invoice"];
export const [SALES_RETURN, CREDIT_NOTE] = ["SalesReturn", "CreditNote"];

/** @typedef {{ key: string, type: string, sourceKind: string, targetKind: string | null }} Conversion */

/** "CreditNote" gives "credit note". @param {string} kind */
export const kindName = (kind) => words(kind).toLowerCase();

/** Those in the company's books. Only they are sent, and written as e-invoices. @param {string} kind */
export const isBooked = (kind) => kind === INVOICE || kind === CREDIT_NOTE;

/** The conversion that turns one kind into another at once. @template {Conversion} T @param {T[]} conversions @param {string} from @param {string} to */
export const conversionOf = (conversions, from, to) =>
  conversions.find(
    ({ type, sourceKind, targetKind }) => type === "CONVERT" && sourceKind === from && targetKind === to,
  );
