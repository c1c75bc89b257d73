/** Net sales by day, as bars. Widths are in percent and text is not scaled, so it reads on any screen. */

/** @import { SALES_salesSummary_days as SalesDay } from "#api" */
/** @import { Period } from "./period.js" */
import { daysBetween, daysLater } from "../ui/days.js";
import { day, money } from "../ui/format.js";

const [PLOT_HEIGHT, TOP, BOTTOM] = [160, 10, 24];
const [GRID_LINES, DAY_LABELS] = [4, 5];
const AMOUNT = new Intl.NumberFormat(undefined, { notation: "compact", maximumSignificantDigits: 3 });
const DAY = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", timeZone: "UTC" });

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** Round amounts that span the values and zero. @param {number[]} values */
function gridOf(values) {
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const rough = (high - low || 1) / GRID_LINES;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(low / step);
  return Array.from(
    { length: Math.max(Math.ceil(high / step) - first, 1) + 1 },
    (_, n) => (first + n) * step,
  );
}

/** @param {SalesDay[]} days at least one @param {string} currency @param {Period} period */
export function salesChart(days, currency, { dateFrom, dateTo }) {
  const slots = daysBetween(dateFrom, dateTo) + 1;
  const grid = gridOf(days.map(({ netAmount }) => Number(netAmount)));
  const [lowest, highest] = [grid[0], grid[grid.length - 1]];
  const y = (/** @type {number} */ amount) => TOP + ((highest - amount) / (highest - lowest)) * PLOT_HEIGHT;
  const x = (/** @type {number} */ slot) => `${(100 * slot) / slots}%`;
  const told = (/** @type {SalesDay} */ { date, netAmount }) => `${day(date)}: ${money(netAmount, currency)}`;

  const lines = grid.flatMap((amount) => [
    svg("line", { class: amount ? "grid" : "zero", x1: 0, x2: "100%", y1: y(amount), y2: y(amount) }),
    svg("text", { x: -8, y: y(amount) + 4, "text-anchor": "end" }, AMOUNT.format(amount)),
  ]);
  const bars = days.map((each) => {
    const net = Number(each.netAmount);
    const across = { x: x(daysBetween(dateFrom, each.date) + 0.15), width: x(0.7) };
    const down = { y: y(Math.max(net, 0)), height: Math.max(Math.abs(y(net) - y(0)), 1) };
    return svg(
      "rect",
      { class: net < 0 ? "below" : "above", ...across, ...down },
      svg("title", {}, told(each)),
    );
  });
  const apart = Math.ceil(slots / DAY_LABELS);
  const labels = Array.from({ length: Math.ceil(slots / apart) }, (_, n) =>
    svg(
      "text",
      { x: x(n * apart + 0.5), y: TOP + PLOT_HEIGHT + 18, "text-anchor": "middle" },
      DAY.format(new Date(daysLater(dateFrom, n * apart))),
    ),
  );
  const best = days.reduce((a, b) => (Number(b.netAmount) > Number(a.netAmount) ? b : a));
  const label = `Net sales by day in ${currency}. The highest is ${told(best)}.`;
  const height = TOP + PLOT_HEIGHT + BOTTOM;
  return svg(
    "svg",
    { class: "chart", role: "img", "aria-label": label, height },
    ...lines,
    ...bars,
    ...labels,
  );
}
