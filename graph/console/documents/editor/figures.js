/** What the server says the typed document comes to. */

/** @import { PREVIEW_DOCUMENT_previewDocument as Preview } from "#api" */
/** @import { PREVIEW_DOCUMENT_previewDocument_targets as Figures } from "#api" */
/** @import { Route } from "../../api/types.js" */
import { h } from "../../ui/dom.js";
import { messageList, notice } from "../../ui/feedback.js";
import { capitalised, day, money, nounOf, words } from "../../ui/format.js";
import { facts } from "../../ui/page.js";
import { doneWord, kindName } from "../kinds.js";
import { taxTable } from "../taxes.js";

/** @param {string} title @param {Figures} figures */
function breakdown(title, figures) {
  const { currency, accountName, roundingAmount, paidAmount, dueAmount, dueDate } = figures;
  const entries = {
    ...(accountName && { To: accountName }),
    Net: money(figures.netAmount, currency),
    Tax: money(figures.taxAmount, currency),
    Total: money(figures.totalAmount, currency),
    ...(Number(roundingAmount) !== 0 && { Rounding: money(roundingAmount, currency) }),
    ...(Number(paidAmount) !== 0 && {
      Paid: money(paidAmount, currency),
      "To pay": money(dueAmount, currency),
    }),
    ...(dueDate && Number(dueAmount) !== 0 && { Due: day(dueDate) }),
  };
  return [
    h("h3", "", title),
    h("div", "filling", facts(entries, "ledger"), taxTable(figures.taxByRate, currency)),
  ];
}

/** A line without a rate gets one only when it is converted, and counts as zero rated until then. @param {Figures} own */
const lacksRates = ({ lines, taxByRate }) =>
  lines.some(({ taxPercent }) => taxPercent === null) &&
  taxByRate.some(({ category }) => category === "ZERO_RATED");

/** @param {Figures} own */
const linesAndCharges = (own) => h("b", "", `Lines and charges ${money(own.totalAmount, own.currency)}`);

/** @param {Preview} preview @param {string} kind @param {Route | undefined} route */
export function details({ document: own, targets, obstacles, notes }, kind, route) {
  if (!own) return null;
  const title = `The ${kindName(route?.targetKind ?? "")} for all that is open`;
  const isUnknown = obstacles.length > 0;
  return [
    notes.length > 0 && notice("warn", messageList(notes)),
    isUnknown && notice("warn", [h("b", "", "It can be saved as it is."), messageList(obstacles)]),
    targets.map((target) => breakdown(title, target)),
    !targets.length && route && !isUnknown && h("p", "", `Nothing is left to be ${doneWord(route)}.`),
    !targets.length &&
      !isUnknown &&
      (lacksRates(own)
        ? h("p", "muted", "No tax is shown, since a line without a rate gets one only when it is converted.")
        : breakdown(`The whole ${nounOf(kind)}`, own)),
  ];
}

/** One line, for the bar. @param {Preview} preview @param {string} kind @param {Route | undefined} route */
export function summary({ document: own, targets, obstacles, notes }, kind, route) {
  if (!own) return null;
  /** @param {string} name @param {Figures} figures */
  const sums = (name, { netAmount, taxAmount, totalAmount, currency }) => [
    h("b", "", `${name} ${money(totalAmount, currency)}`),
    ` (net ${money(netAmount, currency)}, tax ${money(taxAmount, currency)}) `,
  ];
  const noun = capitalised(nounOf(kind));
  if (route && obstacles.length)
    return [linesAndCharges(own), h("span", "warn", ` It cannot be ${doneWord(route)} yet: see Totals.`)];
  const whole = lacksRates(own) ? [linesAndCharges(own), " "] : sums(noun, own);
  return [
    targets.length ? targets.map((each) => sums(words(route?.targetKind ?? ""), each)) : whole,
    notes.length > 0 && h("span", "warn", "See the note under Totals."),
  ];
}
