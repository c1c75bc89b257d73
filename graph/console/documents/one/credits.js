/** What has followed an invoice: its credit notes, an order's billed difference, and a correction's steps. */

/** @import { DOCUMENT_document_billings as Billing } from "#api" */
/** @import { WholeDocument } from "../../api/types.js" */
/** @import { Start } from "../dialogs/credit-cases.js" */
import { address } from "../../shell/router.js";
import { button } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { notice } from "../../ui/feedback.js";
import { day, money } from "../../ui/format.js";
import { link } from "../../ui/page.js";
import { table } from "../../ui/tables/table.js";
import { creditDialog } from "../dialogs/credit.js";
import { documentLink } from "../fields.js";
import { listPanel } from "./panels.js";

const MOST_OFFERED = 3;

/** @param {{ actions: WholeDocument["actions"] }} shown @param {string} wanted */
const allowed = ({ actions }, wanted) =>
  actions.find(({ name, applies, refusal }) => name === wanted && applies && !refusal);

/** @param {WholeDocument} shown @param {() => unknown} onChange */
export function differenceNotice({ billedDifference, currency, billings }, onChange) {
  if (Number(billedDifference) === 0) return null;
  const [isLess, amount] = [billedDifference.startsWith("-"), billedDifference.replace("-", "")];
  const open = billings.filter(({ invoice }) => allowed(invoice, "CREDIT"));
  /** @param {string} label @param {Billing} billing @param {Start} start */
  const way = (label, { invoice }, start) =>
    button(label, async () => {
      const conversion = allowed(invoice, "CREDIT")?.conversion;
      if (await creditDialog({ documents: [invoice] }, conversion, start)) onChange();
    });
  return notice(
    "warn",
    [
      h("b", "", `What is billed would now come to ${money(amount, currency)} ${isLess ? "less" : "more"}.`),
      h("p", "", "The order was edited after it was invoiced. Put that right, or dismiss the difference."),
    ],
    ...open
      .slice(0, MOST_OFFERED)
      .map((each) => way(`Correct ${each.invoice.number}`, each, { what: "wrong" })),
    isLess &&
      open.length === 1 &&
      way(`Give ${money(amount, currency)} back`, open[0], { what: "money", amount }),
  );
}

/** Until the order has a newer invoice. @param {WholeDocument} shown @param {string | false} [converting] where it is invoiced */
export function correctionGuide(shown, converting) {
  const newest = shown.billings.at(0);
  const note = newest?.creditNotes.findLast(({ rebills }) => rebills);
  if (!newest || !note || !converting) return null;
  const editing = allowed(shown, "EDIT")
    ? link(address("edit", shown.id), "Edit the order")
    : "Edit the order";
  const steps = [
    ["Done: ", documentLink(note), " credits ", documentLink(newest.invoice), "."],
    [editing, ", unless it is right already."],
    [link(converting, "Invoice it again"), "."],
  ];
  const items = steps.map((step) => h("li", "", step));
  return notice("busy", [h("b", "", "Its invoice is being corrected."), h("ol", "correction", items)]);
}

/** @param {WholeDocument} shown */
const invoiceTable = ({ billings, currency }) =>
  table(
    "Invoices",
    [
      { label: "Invoice", look: "lead", cell: ({ invoice }) => documentLink(invoice) },
      { label: "Date", cell: ({ invoice }) => day(invoice.date) },
      { label: "Invoiced", look: "figure", cell: ({ invoicedAmount }) => money(invoicedAmount, currency) },
      { label: "Credited", look: "figure", cell: ({ creditedAmount }) => money(creditedAmount, currency) },
      { label: "Left", look: "figure", cell: ({ leftAmount }) => money(leftAmount, currency) },
      {
        label: "Credit notes",
        look: "prose span",
        cell: ({ creditNotes }) =>
          creditNotes.length ? h("span", "links", creditNotes.map(documentLink)) : "–",
      },
    ],
    billings,
  );

/** @param {WholeDocument} shown */
const creditNoteTable = ({ creditNotes, currency }) =>
  table(
    "Credit notes",
    [
      { label: "Credit note", look: "lead", cell: documentLink },
      { label: "Date", cell: ({ date }) => day(date) },
      { label: "Made from", cell: ({ sourceNumber }) => sourceNumber },
      {
        label: "Reason",
        look: "prose",
        cell: ({ creditReason, rebills }) =>
          [creditReason, rebills && "To be invoiced again"].filter(Boolean).join(" · ") || "–",
      },
      { label: "Total", look: "figure", cell: ({ totalAmount }) => money(totalAmount, currency) },
    ],
    creditNotes,
  );

/** @param {WholeDocument} shown */
export const creditPanels = (shown) => [
  shown.billings.length > 0 && listPanel("Invoices", invoiceTable(shown)),
  shown.creditNotes.length > 0 && listPanel("Credit notes", creditNoteTable(shown)),
];
