/** What is wrong with the selection, and the remedies. */

/** @import { Preview, UserError } from "../../api/types.js" */
/** @import { Child } from "../../ui/dom.js" */
/** @import { Screen } from "../screen.js" */
import { kindName } from "../../documents/kinds.js";
import { remedies } from "../../setup/remedies.js";
import { hasRole } from "../../shell/roles.js";
import { address } from "../../shell/router.js";
import { button } from "../../ui/controls.js";
import { dialog } from "../../ui/dialogs/dialog.js";
import { h } from "../../ui/dom.js";
import { bullets, notice } from "../../ui/feedback.js";
import { counted, number, plural } from "../../ui/format.js";
import { link } from "../../ui/page.js";
import { netValues } from "./totals.js";

const LISTED_BY_THE_API = 1_000;
const ABOUT_THE_DATE = ["DATED_BEFORE_SOURCE", "PERIOD_CLOSED", "NEXT_NUMBER_UNKNOWN"];

/** @typedef {Pick<UserError, "message" | "documentId">} Fault */
/** @typedef {{ label: string, run: () => void }} Remedy */

/** @param {Fault[]} faults @param {string} noun */
const howMany = (faults, noun) =>
  `${faults.length < LISTED_BY_THE_API ? "" : "At least "}${counted(faults.length, noun)}`;

/** @param {Fault[]} faults @param {string} noun */
const howManyAre = (faults, noun) => `${howMany(faults, noun)} ${faults.length === 1 ? "is" : "are"}`;

/**
 * It quotes the first fault, and lists them all in a dialog.
 * @param {"bad" | "warn"} tone @param {string} title @param {Fault[]} faults @param {Remedy | null} remedy
 * @param {Child[]} ways to where the cause is corrected
 */
function warning(tone, title, faults, remedy, ...ways) {
  if (!faults.length) return null;
  const item = (/** @type {Fault} */ { message, documentId }) => [
    message,
    " ",
    documentId && link(address("documents", documentId), "Open"),
  ];
  const choices = [{ label: "Close" }, ...(remedy ? [remedy] : [])];
  return notice(
    tone,
    [h("b", "", `${title}.`), " ", faults[0].message],
    button("Review", () => dialog(title, bullets(faults.map(item)), choices, "wide")),
    ...ways,
    remedy && button(remedy.label, remedy.run),
  );
}

/** @param {{ leftForLater: number }} answer of a preview or a submission */
export const laterNotice = ({ leftForLater }) =>
  leftForLater > 0 &&
  notice("warn", [
    h("b", "", `Left for later: ${counted(leftForLater, "order")} to be delivered after the next day.`),
    " To deliver one earlier, tick it by hand.",
  ]);

/** @param {Screen} screen @param {Preview} preview */
function changeNotice({ noun, previewer, selection }, preview) {
  const summary = (/** @type {Preview} */ each) =>
    [counted(each.records, noun), counted(each.lines, "line"), ...netValues(each)].join(" · ");
  const before = summary(previewer.first ?? preview);
  if (before === summary(preview)) return null;
  const title =
    selection.all && !preview.records
      ? `Another batch has taken these ${plural(noun)}, or they no longer match.`
      : "The totals have changed since you selected.";
  return notice("warn", [h("b", "", title), ` They were ${before}.`]);
}

/** @param {Screen} screen @param {Preview} preview @param {() => void} changeDate */
export function selectionWarnings(screen, preview, changeDate) {
  const { conversion, filters, lineNames, noun, selection, viewer } = screen;
  const { unavailableLines, rejectedRecords, shortOfStock, beyondStock, movedLines, notes } = preview;
  const target = kindName(conversion.targetKind ?? "");
  const outcome = conversion.excludeErrors ? "will be skipped" : "would refuse the whole submission";
  /** @param {string} label @param {Parameters<typeof selection.setLines>[0]} faults */
  const unselecting = (label, faults) => ({ label, run: () => selection.setLines(faults, false) });
  const place = { company: filters.company ?? "", branch: filters.branch ?? "" };
  /** @param {string} role @param {string} href @param {string} label */
  const way = (role, href, label) => hasRole(viewer, role) && link(href, label, "button");
  /** @param {Fault[]} faults */
  const toDetails = (faults) =>
    remedies(
      faults.map(({ message }) => message),
      filters.company,
      viewer,
    );

  const incomplete = rejectedRecords.filter(({ code }) => code === "INCOMPLETE");
  const misdated = rejectedRecords.filter(({ code }) => ABOUT_THE_DATE.includes(code));
  const others = rejectedRecords.filter(({ code }) => !["INCOMPLETE", ...ABOUT_THE_DATE].includes(code));
  /** @param {string} wanted */
  const noted = (wanted) => notes.filter(({ code }) => code === wanted);
  const backdated = noted("DATED_BEFORE_LAST");
  const taxedAtHome = noted("HOME_VAT_ABROAD");
  const refunded = noted("ALREADY_REFUNDED");
  const unnamed = notes.filter(
    (note) => ![backdated, taxedAtHome, refunded].some((each) => each.includes(note)),
  );
  const lacksNumber = misdated.some(({ code }) => code === "NEXT_NUMBER_UNKNOWN");
  const reduced = preview.changedLines
    .filter(({ askedQuantity, takenQuantity }) => Number(takenQuantity) < Number(askedQuantity))
    .map(({ lineId, askedQuantity, takenQuantity }) => ({
      message: `${lineNames.get(lineId)} has ${number(takenQuantity)} available, not ${number(askedQuantity)}.`,
    }));
  return [
    changeNotice(screen, preview),
    laterNotice(preview),
    warning(
      "bad",
      `${howManyAre(unavailableLines, "line")} no longer available and ${outcome}`,
      unavailableLines,
      unselecting("Remove unavailable", unavailableLines),
    ),
    warning(
      "bad",
      `${howManyAre(incomplete, noun)} incomplete and will not be converted`,
      incomplete,
      unselecting("Unselect incomplete", incomplete),
      toDetails(incomplete),
    ),
    warning(
      "bad",
      `${howMany(misdated, noun)} cannot be converted on this date`,
      misdated,
      unselecting("Unselect them", misdated),
      button("Change the date", changeDate),
      lacksNumber && way("ADMIN", address("numbering"), "Numbering"),
    ),
    warning(
      "bad",
      `${howMany(others, noun)} cannot be converted`,
      others,
      unselecting("Unselect them", others),
    ),
    warning(
      "warn",
      `${howMany(movedLines, "line")} changed after you typed`,
      movedLines,
      unselecting("Unselect changed", movedLines),
    ),
    warning(
      "warn",
      "A document with a later date is already made",
      backdated,
      null,
      button("Choose another date", changeDate),
    ),
    warning("warn", `${howManyAre(reduced, "line")} smaller now`, reduced, null),
    warning(
      "warn",
      `${howManyAre(shortOfStock, "line")} short of stock, and would fail or convert only in part`,
      shortOfStock,
      unselecting(`Unselect short ${selection.takesLines ? "lines" : plural(noun)}`, beyondStock),
      way("OPERATOR", address("stock", "", place), "Stock levels"),
      way("ADMIN", address("definitions", conversion.key), "Stock check"),
    ),
    warning(
      "warn",
      `${howMany(taxedAtHome, noun)} to another country would bear your own country's VAT`,
      taxedAtHome,
      unselecting("Unselect them", taxedAtHome),
    ),
    warning("warn", `${howManyAre(refunded, "line")} already refunded by a shop`, refunded, null),
    warning("warn", `${howMany(unnamed, target)} would lack a name`, unnamed, null, toDetails(unnamed)),
  ];
}
