/** What a document says beside its lines. */

/** @import { Route, WholeDocument } from "../../api/types.js" */
/** @import { Child } from "../../ui/dom.js" */
import { batchLink } from "../../batches/runs.js";
import { h } from "../../ui/dom.js";
import { notice } from "../../ui/feedback.js";
import { capitalised, countryName, day, moment, money, number, words } from "../../ui/format.js";
import { facts, figures, panel } from "../../ui/page.js";
import { table } from "../../ui/tables/table.js";
import { documentLink, jsonText } from "../fields.js";
import { FORMATS } from "../formats.js";
import { CREDIT_NOTE, doneWord, isBooked, kindName, SALES_RETURN } from "../kinds.js";
import { mailList } from "../mails.js";
import { isStarted, postingBadge } from "../state.js";
import { taxTable } from "../taxes.js";

/** @param {Record<string, Child>} entries */
const given = (entries) => Object.fromEntries(Object.entries(entries).filter(([, value]) => value));

/** @param {(string | null)[]} parts */
const joined = (parts, between = ", ") => parts.filter(Boolean).join(between);

/** @param {WholeDocument} shown */
export const voidNotice = ({ status, voidedAt, voidedBy, voidReason }) =>
  status === "VOID" &&
  notice("bad", [
    h(
      "b",
      "",
      `${joined(["Voided", voidedBy && `by ${voidedBy.name}`, voidedAt && `on ${moment(voidedAt)}`], " ")}.`,
    ),
    h("p", "", voidReason ? `Reason: ${voidReason}` : "It keeps its number and counts for nothing."),
  ]);

/** @param {WholeDocument} shown */
export const holdNotice = ({ status, holdReason }) =>
  status === "ON_HOLD" &&
  holdReason &&
  notice("warn", [h("b", "", "An import put it on hold."), h("p", "", holdReason)]);

/** @param {WholeDocument} shown */
const shipTo = ({ shipToName, shipToAddress, shipToPostalCode, shipToCity, shipToRegion, shipToCountry }) =>
  joined([shipToName, shipToAddress, shipToPostalCode, shipToCity, shipToRegion, shipToCountry]);

/** @param {WholeDocument} shown */
const paidWord = ({ kind }) =>
  [SALES_RETURN, CREDIT_NOTE].includes(kind) ? "Already paid out" : "Paid in advance";

/** @param {WholeDocument} shown */
const originalLabel = ({ original }) => (original ? `For ${kindName(original.kind)}` : "For");

/** Whether its tax is settled only when it is converted. @param {WholeDocument} shown @param {Route | undefined} route */
const awaitsRate = ({ kind, statedTotal, taxes, lines }, route) =>
  !isBooked(kind) &&
  isBooked(route?.targetKind ?? "") &&
  statedTotal === null &&
  !taxes?.length &&
  lines.nodes.some(({ statedTaxPercent }) => statedTaxPercent === null);

/** @param {WholeDocument} shown @param {Route | undefined} route */
function units(shown, route) {
  const { kind, quantities } = shown;
  if (!route || !quantities || (isBooked(kind) && !isStarted(shown))) return {};
  const done = Number(quantities.convertedHere) + Number(quantities.convertedElsewhere);
  return {
    [`Units ${doneWord(route)}`]: number(done),
    [isBooked(kind) ? `Units not ${doneWord(route)}` : "Units open"]: number(quantities.pending),
  };
}

/** @param {WholeDocument} shown @param {Route | undefined} route */
export function head(shown, route) {
  const { currency, accountAddress, accountPostalCode, accountCity, accountRegion, accountCountry } = shown;
  const attributes = Object.entries(shown.attributes ?? {}).map(([name, value]) => [
    words(name),
    jsonText(value),
  ]);
  return h(
    "section",
    "card padded stack document-head",
    figures({
      Net: money(shown.netAmount, currency),
      Tax: money(shown.taxAmount, currency),
      Total: money(shown.totalAmount, currency),
      ...(Number(shown.paidAmount) !== 0 && { Paid: money(shown.paidAmount, currency) }),
      ...(Number(shown.dueAmount) !== Number(shown.totalAmount) && {
        "To pay": money(shown.dueAmount, currency),
      }),
      ...(Number(shown.creditedAmount) !== 0 && { Credited: money(shown.creditedAmount, currency) }),
      ...(Number(shown.refundAllowance) !== 0 && {
        "Refunded earlier": money(shown.refundAllowance, currency),
      }),
    }),
    Number(shown.refundAllowance) !== 0 &&
      h(
        "p",
        "muted",
        "That money was given back before its invoice was corrected. Its new invoices allow for it, and this total does not.",
      ),
    route &&
      awaitsRate(shown, route) &&
      h(
        "p",
        "muted",
        `Lines with no tax rate count as untaxed here. When they are ${doneWord(route)}, they take their item's rate or the company's default rate, if there is one.`,
      ),
    facts({
      Date: day(shown.date),
      Account: joined([shown.shownAccountName, shown.account], " · "),
      ...units(shown, route),
      ...given({
        Due: shown.prepaid ? paidWord(shown) : day(shown.dueDate),
        Delivered: joined([day(shown.deliveryStart), day(shown.deliveryDate)], " to "),
        Address: joined([accountAddress, accountPostalCode, accountCity, accountRegion, accountCountry]),
        "Ship to": shipTo(shown),
        "Tax country": countryName(shown.taxCountry),
        "Tax id": shown.accountTaxId,
        "E-mail": shown.accountEmail,
        "Buyer's reference": shown.buyerReference,
        "Customer's order": shown.customerOrderNumber,
        [originalLabel(shown)]: documentLink(shown.original) ?? shown.originalNumber,
        Order: shown.orderNumber,
        "Delivery note": shown.despatchNumber,
        Reference: shown.reference,
        "Sold on": shown.marketplace,
        "Made by": shown.batch ? batchLink(shown.batch) : shown.batchNumber,
        Format: shown.invoiceFormat && FORMATS[shown.invoiceFormat].title,
        Prices: shown.pricesIncludeTax && "Include tax",
        Rounding: Number(shown.roundingAmount) !== 0 && money(shown.roundingAmount, currency),
        "Exchange rate": shown.exchangeRate && number(shown.exchangeRate),
        "Tax exemption": shown.taxExemptionReason,
        Reason: shown.creditReason,
        "Its order": shown.rebills && "Is to be invoiced again",
        Note: shown.note,
      }),
      ...Object.fromEntries(attributes),
    }),
  );
}

/** @param {string} title @param {Child} content */
export const listPanel = (title, content) => h("section", "card", h("h2", "padded", title), content);

/** @param {WholeDocument} shown */
const charges = ({ adjustments, currency }) =>
  table(
    "Allowances and charges",
    [
      {
        label: "For",
        look: "lead prose",
        cell: ({ reason, orderNumber }) => joined([reason, orderNumber], " · "),
      },
      { label: "Type", cell: ({ type }) => capitalised(type.toLowerCase()) },
      {
        label: "Net",
        look: "figure",
        cell: ({ type, netAmount }) => `${type === "ALLOWANCE" ? "−" : "+"}${money(netAmount, currency)}`,
      },
    ],
    adjustments,
  );

/** @param {WholeDocument} shown */
const postingList = ({ postings }) =>
  h(
    "ul",
    "entries",
    postings.map((posting) =>
      h(
        "li",
        "",
        postingBadge(posting),
        h(
          "div",
          "",
          h("p", "", joined([posting.system, posting.externalId ?? posting.error], ": ")),
          h("small", "", moment(posting.recordedAt)),
        ),
      ),
    ),
  );

/** @param {WholeDocument} shown @param {Route | undefined} route */
export const panels = (shown, route) =>
  h(
    "div",
    "filling",
    shown.adjustments.length > 0 && listPanel("Allowances and charges", charges(shown)),
    !awaitsRate(shown, route) && listPanel("Tax by rate", taxTable(shown.taxByRate, shown.currency)),
    shown.mails.nodes.length > 0 && panel("E-mail", mailList(shown.mails.nodes, false)),
    shown.postings.length > 0 && panel("Postings", postingList(shown)),
  );
