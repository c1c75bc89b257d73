/** Days, written as 2030-01-31. */

const DAY_MS = 86_400_000;

/** @param {Date} date */
const written = (date) => date.toISOString().slice(0, 10);

/** The text, if it is a day that the server takes. @param {string | null} text */
export function asDay(text) {
  if (!text || !/^(19|2\d)\d\d-\d\d-\d\d$/.test(text) || Number.isNaN(Date.parse(text))) return null;
  return written(new Date(text)) === text ? text : null;
}

/** @param {string} timeZone */
export function todayIn(timeZone) {
  const format = new Intl.DateTimeFormat("en", {
    timeZone,
    year: "numeric",
    month: "2-digit",
    day: "2-digit",
  });
  const parts = Object.fromEntries(format.formatToParts().map(({ type, value }) => [type, value]));
  return `${parts.year}-${parts.month}-${parts.day}`;
}

/** @param {string} day @param {number} count */
export const daysLater = (day, count) => written(new Date(Date.parse(day) + count * DAY_MS));

/** @param {string} from @param {string} to */
export const daysBetween = (from, to) => (Date.parse(to) - Date.parse(from)) / DAY_MS;

/** The month of a day, or one so many later. @param {string} day */
export function monthOf(day, later = 0) {
  const [year, month] = day.split("-").map(Number);
  return {
    dateFrom: written(new Date(Date.UTC(year, month - 1 + later, 1))),
    dateTo: written(new Date(Date.UTC(year, month + later, 0))),
  };
}
