/** Where a document stands: its status, and whether it is converted, sent and posted. */

/** @import { DOCUMENTS_documents_nodes_postings as Posting } from "#api" */
/** @import { Listed, Route } from "../api/types.js" */
import { badge, statusBadge } from "../ui/feedback.js";
import { capitalised } from "../ui/format.js";
import { doneWord } from "./kinds.js";
import { mailBadge } from "./mails.js";

export const MAIL_POLL_MS = 5_000;

/** No event tells when that ends. @param {Listed} shown */
export const isBeingSent = ({ mail }) => mail?.status === "PENDING";

/** The variables that ask for a conversion's quantities, or for none. @param {Route | undefined} route */
export const routeVariables = (route) => ({ conversion: route?.key ?? "", converts: Boolean(route) });

/** @param {Listed} shown */
export const isStarted = ({ quantities }) =>
  Number(quantities?.convertedHere) > 0 || Number(quantities?.convertedElsewhere) > 0;

/** @param {Posting} posting */
export const postingBadge = ({ externalId, inProgress }) =>
  externalId ? badge("good", "Posted") : inProgress ? badge("busy", "Posting") : badge("bad", "Not posted");

/** @param {Listed} shown @param {Route} route */
function progressBadge({ quantities }, route) {
  const word = doneWord(route);
  return Number(quantities?.pending) > 0 ? badge("warn", `Part ${word}`) : badge("plain", capitalised(word));
}

/** By money, since a credit may use up no quantity. @param {Listed} shown */
const creditBadge = ({ creditedAmount, totalAmount, roundingAmount }) =>
  Number(creditedAmount) < Number((Number(totalAmount) + Number(roundingAmount)).toFixed(6))
    ? badge("warn", "Part credited")
    : badge("plain", "Credited");

/** @param {Listed} shown @param {Route | undefined} route the one whose quantities it has */
export function stateBadges(shown, route) {
  const { status, sentAt, mail, postings } = shown;
  const posting = postings.find(({ externalId }) => !externalId) ?? postings.at(0);
  const isVoid = status === "VOID";
  return [
    statusBadge(status),
    Number(shown.creditedAmount) > 0
      ? creditBadge(shown)
      : route && isStarted(shown) && progressBadge(shown, route),
    Number(shown.billedDifference) !== 0 && badge("warn", "Billed differently"),
    shown.hasUnsignedRest && badge("warn", "Unsigned rest"),
    !isVoid && mail && mailBadge(sentAt ? { status: "DELIVERED" } : mail),
    !isVoid && posting && postingBadge(posting),
  ];
}
