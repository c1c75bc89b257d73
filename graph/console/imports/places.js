/** Where an import writes. */

/** @import { Visit } from "../shell/router.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Place, Report } from "./upload.js" */
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { notice } from "../ui/feedback.js";
import { number, place } from "../ui/format.js";

/** The place that the user came from. It wins over a layout's. @param {Visit} visit @param {string} subject */
export function origin({ query }, subject) {
  const fields = ["documents", "stock"].includes(subject) ? ["company", "branch"] : ["company"];
  return Object.fromEntries(fields.filter((name) => query.get(name)).map((name) => [name, query.get(name)]));
}

/** @param {string[]} names @param {number} count */
const listed = (names, count) =>
  names.join(", ") + (count > names.length ? ` and ${number(count - names.length)} more` : "");

/** @param {Place} each */
const named = ({ company, branch }) =>
  branch ? `the branch ${branch} of ${company}` : `the company ${company}`;

/** @param {Report} report */
const newNames = ({ newPlaces, newPlaceCount }) => listed(newPlaces.map(named), newPlaceCount);

/** @param {Report} report @param {() => unknown} create */
export const newPlacesQuestion = (report, create) =>
  h(
    "div",
    "asks-first",
    notice(
      "warn",
      [
        h("b", "", `This would create ${newNames(report)}.`),
        " Nothing is imported yet. If a code is mistyped, correct it and import again.",
      ],
      button("Create and import", create),
    ),
  );

/** @param {Report} report @returns {Child} */
export function placesWritten(report) {
  const { places, placeCount, newPlaceCount, dryRun } = report;
  const shares = places.map((each) => `${place(each)} (${number(each.count)})`);
  return [
    placeCount > 0 && h("p", "prose", `${dryRun ? "Would go" : "Went"} to ${listed(shares, placeCount)}.`),
    newPlaceCount > 0 && notice("warn", `It ${dryRun ? "would create" : "created"} ${newNames(report)}.`),
  ];
}
