/** The selection in words: its figures, and what the main button does with it. */

/** @import { Preview } from "../../api/types.js" */
/** @import { Screen } from "../screen.js" */
import { DELIVERY_NOTE, kindName } from "../../documents/kinds.js";
import { h } from "../../ui/dom.js";
import { counted, day, money, number, plural } from "../../ui/format.js";

/** @type {Record<string, string>} */
const VERBS = {
  PRINT: "Print",
  SCHEDULE: "Schedule",
  Invoice: "Invoice",
  DeliveryNote: "Deliver",
  CreditNote: "Credit",
  GoodsReceipt: "Receive",
};

/** @param {Preview} preview */
export const netValues = ({ value }) => value.map(({ amount, currency }) => `${money(amount, currency)} net`);

/** @param {Screen} screen */
function recordsText({ noun, previewer, selection }) {
  if (previewer.preview) return counted(previewer.preview.records, noun);
  return selection.all ? `all matching ${plural(noun)}` : counted(selection.recordIds.size, noun);
}

/** @param {Screen} screen @param {Preview} preview */
function figures({ conversion, options, selection }, preview) {
  const made = counted(preview.documents, kindName(conversion.targetKind ?? ""));
  return [
    counted(preview.lines, "line"),
    `${number(preview.quantity)} ${Number(preview.quantity) === 1 ? "unit" : "units"}`,
    ...netValues(preview),
    options.consolidate && `makes ${made}, by account and branch`,
    preview.documentDate && `dated ${day(preview.documentDate)}`,
    selection.all && options.documentDate && "leaves out what is dated later",
  ];
}

/** @param {Screen} screen */
export function totals(screen) {
  const { conversion, noun, previewer, selection } = screen;
  if (selection.loading) return h("span", "muted", "Finding the lines…");
  if (selection.isEmpty) return h("span", "muted", `Tick ${plural(noun)} to select them.`);
  const { preview, error } = previewer;
  const but = selection.excluded.size ? ` but ${number(selection.excluded.size)}` : "";
  const saved = previewer.saved.map(
    ({ currency, records, netAmount }) =>
      `${counted(records, noun)} saved at ${money(netAmount, currency)} net`,
  );
  const meanwhile = conversion.type === "PRINT" || error ? [] : [...saved, "Adding up…"];
  const detail = preview ? figures(screen, preview) : meanwhile;
  return [
    h(
      "b",
      "",
      `Selected: ${recordsText(screen)}`,
      selection.all && preview && h("span", "scope", ` (every match${but})`),
    ),
    h("span", "muted", detail.filter(Boolean).join(" · ")),
  ];
}

/** @param {Screen} screen @param {boolean} countsLines and not records */
export function actionLabel(screen, countsLines) {
  const { conversion, noun, previewer, selection } = screen;
  // These have no twin that only converts, so the button must not read as if it could only schedule.
  const isDelivery =
    conversion.targetKind && [conversion.sourceKind, conversion.targetKind].includes(DELIVERY_NOTE);
  const verb =
    VERBS[isDelivery && !selection.isEmpty ? "" : conversion.type] ?? VERBS[conversion.targetKind ?? ""];
  const lines = previewer.preview ? counted(previewer.preview.lines, "line") : "the selected lines";
  const what = selection.isEmpty ? plural(noun) : countsLines ? lines : recordsText(screen);
  return verb ? `${verb} ${what}` : `Convert ${what} to ${plural(kindName(conversion.targetKind ?? ""))}`;
}
