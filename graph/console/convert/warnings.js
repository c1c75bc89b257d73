/** What is wrong with the selection, and the one-click remedies. */

/** @import { Preview, UserError } from "../api/types.js" */
/** @import { Screen } from "./screen.js" */
import { button } from "../ui/controls.js";
import { dialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { messageList, notice } from "../ui/feedback.js";
import { counted, plural } from "../ui/format.js";

const LISTED_BY_THE_API = 1_000;

/** @param {UserError[]} faults @param {string} noun */
const howMany = (faults, noun) =>
  `${faults.length < LISTED_BY_THE_API ? "" : "At least "}${counted(faults.length, noun)} ${faults.length === 1 ? "is" : "are"}`;

/** @param {Screen} screen @param {Preview} preview */
export function selectionWarnings({ conversion, noun, selection }, preview) {
  const { unavailableLines, rejectedRecords, shortOfStock } = preview;
  const gone = [...unavailableLines, ...rejectedRecords];
  const outcome = conversion.excludeErrors ? "will be skipped" : "would refuse the whole submission";
  const unselect = {
    label: selection.takesLines ? "Unselect short lines" : `Unselect their ${plural(noun)}`,
    run: () => selection.setLines(shortOfStock, false),
  };
  const review = () =>
    dialog(
      "Lines short of stock",
      messageList(shortOfStock, LISTED_BY_THE_API),
      [{ label: "Close" }, unselect],
      "wide",
    );
  return [
    gone.length > 0 &&
      notice(
        "bad",
        [
          unavailableLines.length > 0 &&
            h("b", "", `${howMany(unavailableLines, "line")} no longer available and ${outcome}. `),
          rejectedRecords.length > 0 && h("b", "", `${howMany(rejectedRecords, noun)} no longer eligible.`),
          messageList(gone),
        ],
        button("Remove unavailable", () => selection.setLines(gone, false)),
      ),
    shortOfStock.length > 0 &&
      notice(
        "warn",
        [
          h("b", "", `${howMany(shortOfStock, "line")} short of stock.`),
          " Short lines fail, or convert only in part.",
        ],
        button("Review lines", review),
        button(unselect.label, unselect.run),
      ),
  ];
}
