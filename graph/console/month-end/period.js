/** The days that the month-end page is about. */

/** @import { Place } from "../api/types.js" */
/** @import { Visit } from "../shell/router.js" */
import { updateQuery } from "../shell/router.js";
import { button } from "../ui/controls.js";
import { asDay, daysLater, monthOf } from "../ui/days.js";
import { chooseDays } from "../ui/dialogs/day-range.js";
import { day } from "../ui/format.js";

/** @typedef {{ company: string, dateFrom: string, dateTo: string }} Period */

const MONTH = new Intl.DateTimeFormat(undefined, { month: "long", year: "numeric", timeZone: "UTC" });

/** The days in the URL, else the first month that is not closed, else this one. @param {Place} company @param {string} today @param {URLSearchParams} query @returns {Period} */
export function chosenPeriod({ code, closedThrough }, today, query) {
  const [dateFrom, dateTo] = [asDay(query.get("from")), asDay(query.get("to"))];
  if (dateFrom && dateTo && dateFrom <= dateTo) return { company: code, dateFrom, dateTo };
  const isBehind = closedThrough && closedThrough < today;
  return { company: code, ...monthOf(isBehind ? daysLater(closedThrough, 1) : today) };
}

/** @param {Period} period */
function periodName({ dateFrom, dateTo }) {
  const month = monthOf(dateFrom);
  const isMonth = month.dateFrom === dateFrom && month.dateTo === dateTo;
  return isMonth ? MONTH.format(new Date(dateFrom)) : `${day(dateFrom)} to ${day(dateTo)}`;
}

/** @param {Period} period @param {Visit} visit */
export function periodControls(period, { reload }) {
  /** @param {{ dateFrom: string, dateTo: string }} days */
  const show = ({ dateFrom, dateTo }) => {
    updateQuery({ from: dateFrom, to: dateTo });
    return reload();
  };

  async function choose() {
    const days = await chooseDays({ from: period.dateFrom, to: period.dateTo }, true);
    if (days) await show({ dateFrom: days.from, dateTo: days.to });
  }
  return [
    button("‹", () => show(monthOf(period.dateFrom, -1)), { "aria-label": "Previous month" }),
    button(periodName(period), choose, { name: "period", title: "Choose other days" }),
    button("›", () => show(monthOf(period.dateTo, 1)), { "aria-label": "Next month" }),
  ];
}
