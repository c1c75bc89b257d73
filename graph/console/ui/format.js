/** Numbers, dates and codes as people read them, in the browser's locale. */

const NUMBER = new Intl.NumberFormat(undefined, { maximumFractionDigits: 6 });
const DECIMAL_MARK = NUMBER.format(0.5).includes(",") ? "," : ".";
const COUNTRIES = new Intl.DisplayNames("en", { type: "region" });
const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const BRIEF = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
});

/** @type {Record<string, Intl.NumberFormat>} */
const currencies = {};

/** Intl reads a decimal string exactly, so no figure passes through a float. @param {string | number} value */
export const number = (value) => NUMBER.format(/** @type {number} */ (value));

/** A decimal as this user would type it. @param {string | number} value */
export const typedNumber = (value) => String(value).replace(".", DECIMAL_MARK);

/**
 * Reads a typed number as a decimal string. A point and a comma both mark decimals, except that the one that is
 * foreign to the locale is refused where it could mark thousands.
 * @param {string} text @returns {string | null} null if it is no number, or could be two
 */
export function readNumber(text) {
  const [, sign, whole, mark, decimals] = text.trim().match(/^(-?)(\d*)(?:([.,])(\d*))?$/) ?? [];
  if (!whole && !decimals) return null;
  if (mark !== DECIMAL_MARK && /^[1-9]\d{0,2}$/.test(whole) && decimals?.length === 3) return null;
  return `${sign}${whole || 0}${decimals ? `.${decimals}` : ""}`;
}

/** @param {string} amount @param {string} currency */
export function money(amount, currency) {
  currencies[currency] ??= new Intl.NumberFormat(undefined, {
    style: "currency",
    currency,
    maximumFractionDigits: 6,
  });
  return currencies[currency].format(/** @type {`${number}`} */ (amount));
}

/** @param {string | null} code */
export const countryName = (code) => code && (COUNTRIES.of(code) ?? code);

/** @param {string | null} date */
export const day = (date) => date && DAY.format(new Date(date));

/** @param {string | null} time */
export const moment = (time) => time && MOMENT.format(new Date(time));

/** Without the year, for lists. @param {string | null} time */
export const briefMoment = (time) => time && BRIEF.format(new Date(time));

/** On the clocks of a time zone. @param {string | null | undefined} time @param {string} timeZone */
export function momentIn(time, timeZone) {
  if (!time) return null;
  const parts = /** @type {const} */ ({
    weekday: "short",
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
  });
  return new Date(time).toLocaleString(undefined, { ...parts, timeZone });
}

/** @param {string} from @param {string} [to] left out: now */
export const secondsBetween = (from, to) => ((to ? Date.parse(to) : Date.now()) - Date.parse(from)) / 1000;

/** @param {number} seconds */
export function duration(seconds) {
  const whole = Math.round(seconds);
  const minutes = Math.round(seconds / 60);
  if (whole < 1) return "under 1 s";
  if (whole < 90) return `${whole} s`;
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** "NO_STOCK" and "noStock" both give "No stock". @param {string} code */
export const words = (code) =>
  capitalised(
    code
      .replace(/([a-z])([A-Z])/g, "$1 $2")
      .replace(/[_.]/g, " ")
      .toLowerCase(),
  );

/** @param {string} noun */
export const plural = (noun) => noun.replace(/([^aeiou])y$/, "$1ie").replace(/(s|x|ch|sh)$/, "$1e") + "s";

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${number(count)} ${count === 1 ? noun : plural(noun)}`;

/** "SalesOrder" gives "order". @param {string} kind */
export const nounOf = (kind) => words(kind).toLowerCase().replace(/.* /, "");

/** @param {{ company?: string | null, branch?: string | null }} scope */
export const place = ({ company, branch }) => [company, branch].filter(Boolean).join(" / ");
