/** Putting a schedule's timing into words. */

import { words } from "../ui/format.js";

const SIMPLE = /^(\d+) (\d+|\*) (\d+|L|\*) \* ([A-Z,]+|\*)$/;

/** For whatever the builder can make; otherwise null. @param {string} cron */
export function cronText(cron) {
  const [, minute, hour, monthDay, weekdays] = SIMPLE.exec(cron) ?? [];
  if (!minute || (monthDay !== "*" && weekdays !== "*")) return null;
  if (hour === "*") return monthDay === weekdays ? `Every hour at minute ${minute}` : null;
  const time = `at ${hour.padStart(2, "0")}:${minute.padStart(2, "0")}`;
  if (weekdays !== "*") return `${weekdays.split(",").map(words).join(", ")} ${time}`;
  if (monthDay === "*") return `Every day ${time}`;
  return `${monthDay === "L" ? "Last day" : `Day ${monthDay}`} of the month ${time}`;
}
