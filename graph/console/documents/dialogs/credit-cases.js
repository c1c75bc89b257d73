/** What the Credit dialog asks about one invoice: what happened, and what follows from that. */

/** @import { CREDITABLE_creditable as Left } from "#api" */
/** @import { Option } from "../../api/types.js" */
/** @import { Child } from "../../ui/dom.js" */
/** @import { Draft } from "../../ui/forms/inputs.js" */
/** @import { Previewed } from "./credit-ways.js" */
import { ask } from "../../api/http.js";
import { CREDITABLE } from "../../operations/crediting.js";
import { draw, h } from "../../ui/dom.js";
import { notice } from "../../ui/feedback.js";
import { money, number } from "../../ui/format.js";
import { checkbox, checkboxes, decimalInput, field, radioCards, select } from "../../ui/forms/inputs.js";
import { optionFields } from "../../ui/forms/options.js";
import { facts } from "../../ui/page.js";
import { linePicker, openLines } from "./credit-lines.js";
import { bySelection, inOneStep } from "./credit-ways.js";

/** @typedef {{ what?: "goods" | "money" | "wrong", amount?: string }} Start answers that are known already */
/** @typedef {{ element: Child, preview: () => Promise<Previewed> | string }} Case a text says what is missing */

/** @param {Option[]} options @param {Draft} values @param {Child} [moreTicks] */
export function optionRows(options, values, moreTicks) {
  const { ticks = [], boxes = [] } = Object.groupBy(options, ({ type }) =>
    type === "BOOLEAN" ? "ticks" : "boxes",
  );
  return [
    h("div", "fields", optionFields(boxes, values)),
    h("div", "actions", moreTicks, optionFields(ticks, values)),
  ];
}

/** @param {Left} left @param {string} currency */
const standing = ({ invoicedAmount, creditedAmount, leftAmount, returns }, currency) => [
  facts(
    {
      Invoiced: money(invoicedAmount, currency),
      Credited: money(creditedAmount, currency),
      "Left to credit": money(leftAmount, currency),
    },
    "figures left-to-credit",
  ),
  returns.length > 0 &&
    notice(
      "warn",
      `Not credited yet: the return ${returns.map((each) => each.number).join(" and the return ")}. Check that this is not for the same thing.`,
    ),
];

/** @param {string} id the invoice's @param {string} conversion @param {Option[]} offered @param {Start} start */
export async function creditCases(id, conversion, offered, start) {
  const [{ creditable, document: invoice }, lines] = await Promise.all([
    ask(CREDITABLE, { id }),
    openLines(conversion, id),
  ]);
  if (!creditable || !invoice) throw new Error("The invoice is gone, or your key no longer covers it.");
  let left = creditable;
  const { currency } = invoice;
  const hasOrder = invoice.batchNumber !== null;
  /** @type {Draft} */
  const draft = { prepaid: false, furtherUnits: false, ...start };
  /** @type {Draft} */
  const values = {};
  const further = h("div", "actions");

  function offerFurther() {
    further.hidden = !left.refundedLines.length;
    draw(
      further,
      checkbox(draft, "furtherUnits", "These are further units, not those that the shop refunded"),
    );
  }
  offerFurther();

  /** The controls that end a case, and its options. @param {string[]} without @param {boolean} mayBePaid */
  function ending(without, mayBePaid) {
    const own = offered.filter(({ key }) => !without.includes(key));
    const paid = mayBePaid && checkbox(draft, "prepaid", "The money is already paid out");
    return {
      element: optionRows(own, values, paid),
      options: () => Object.fromEntries(own.map(({ key }) => [key, values[key]])),
    };
  }

  /** @param {object} asked @param {object} options */
  const credit = (asked, options) =>
    inOneStep({ invoiceId: id, ...asked, prepaid: draft.prepaid, options, expectedVersion: left.version });

  /** @param {Set<string>} ticked */
  const chargeTicks = (ticked) =>
    left.charges.length > 0 &&
    h(
      "div",
      { class: "actions", role: "group", "aria-label": "Charges to give back" },
      checkboxes(
        ticked,
        left.charges.map(({ reason, amount }) => [reason, `${reason}, ${money(amount, currency)}`]),
      ),
    );

  /** @param {Set<string>} ticked */
  const chargesOf = (ticked) => [...ticked].map((reason) => ({ reason }));

  /** @returns {Case} */
  function goods() {
    const ticked = new Set();
    const more = [further, chargeTicks(ticked)];
    const [picker, end] = [linePicker(lines, currency, left.refundedLines, more), ending(["rebill"], true)];
    function preview() {
      const picks = picker.picks();
      if (picks && !picks.lines.length && !ticked.size) return "Enter a quantity to credit.";
      const asked = picks
        ? { lines: picks.lines, charges: chargesOf(ticked), furtherUnits: draft.furtherUnits }
        : { everything: true };
      return credit(asked, end.options());
    }
    return { element: [picker.element, end.element], preview };
  }

  /** @returns {Case} */
  function moneyBack() {
    const [ticked, end] = [new Set(), ending(["rebill", "restock"], true)];
    /** @type {[string, string][]} */
    const rates = left.rates.map(({ percent, amount }) => [
      percent,
      `${number(percent)}%, of which ${money(amount, currency)} is left`,
    ]);
    const boxes = h(
      "div",
      "fields",
      field(`Amount in ${currency}, with tax`, decimalInput(draft, "amount", { min: 0 })),
      rates.length > 1 &&
        field("Tax rate", select(draft, "taxPercent", [["", "Shared among all"], ...rates])),
    );
    function preview() {
      const amount = Number(draft.amount) > 0 ? { amount: draft.amount, taxPercent: draft.taxPercent } : null;
      if (!amount && !ticked.size)
        return `Enter an amount${left.charges.length ? ", or tick a charge" : ""}.`;
      return credit({ ...amount, charges: chargesOf(ticked) }, end.options());
    }
    return { element: [boxes, chargeTicks(ticked), end.element], preview };
  }

  /** @returns {Case} */
  function wrong() {
    const [picker, end] = [
      linePicker(lines, currency, left.refundedLines),
      ending(["rebill", "restock"], false),
    ];
    const steps = hasOrder
      ? [
          "Credit it here. Its goods are open on the order again.",
          "Edit the order.",
          "Invoice the order again.",
        ]
      : ["Credit it here.", "Issue the right invoice where this one came from, since it has no order here."];
    function preview() {
      const picks = picker.picks();
      if (picks && !picks.lines.length) return "Enter a quantity to credit.";
      const options = { ...end.options(), rebill: hasOrder };
      return bySelection({ conversion, ...(picks ?? { documentIds: [id] }), options });
    }
    const items = steps.map((step) => h("li", "", step));
    return { element: [h("ol", "correction", items), picker.element, end.element], preview };
  }

  const cases = { goods, money: moneyBack, wrong };
  const hasNoLines = lines.length === 0;
  const question = radioCards("What happened", draft, "what", [
    ["goods", "Goods came back", "Or were never delivered", hasNoLines],
    ["money", "Money is given back", "An amount, or the shipping"],
    ["wrong", "The invoice was wrong", "Credit it, and issue it again", hasNoLines],
  ]);
  const [top, rest] = [h("div", "stack", standing(left, currency)), h("div", "stack")];
  /** @type {Case | undefined} */
  let chosen;
  function follow() {
    chosen = cases[/** @type {keyof cases} */ (draft.what)]?.();
    draw(rest, chosen?.element);
  }
  question.addEventListener("input", follow);
  follow();

  return {
    element: [top, h("h3", "", "What happened?"), question, rest],
    preview: () => chosen?.preview() ?? "Say what happened.",
    isCorrection: () => draft.what === "wrong" && hasOrder,
    /** Once the user is told that it has changed. */
    async catchUp() {
      left = (await ask(CREDITABLE, { id })).creditable ?? left;
      draw(top, standing(left, currency));
      offerFurther();
    },
  };
}
