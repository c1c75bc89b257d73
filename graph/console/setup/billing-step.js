/** Whether orders are invoiced directly, or only once they are delivered. */

/** @import { Route } from "../api/types.js" */
import { change } from "../api/http.js";
import { conversionOf, DELIVERY_NOTE, INVOICE, SALES_ORDER } from "../documents/kinds.js";
import { SAVE_DEFINITION } from "../operations/setup.js";
import { button } from "../ui/controls.js";
import { confirmed } from "../ui/dialogs/dialog.js";

const CONSEQUENCE =
  "No order can then be invoiced before it has a delivery note, in any company, and schedules that " +
  "invoice orders will fail. You can switch direct invoicing on again under Definitions.";

/**
 * No step where deliveries cannot be billed.
 * @param {Pick<Route, "key" | "type" | "sourceKind" | "targetKind">[]} conversions the usable ones
 * @param {() => unknown} reload
 */
export function billingSteps(conversions, reload) {
  if (!conversionOf(conversions, SALES_ORDER, DELIVERY_NOTE)) return [];
  if (!conversionOf(conversions, DELIVERY_NOTE, INVOICE)) return [];
  const direct = conversions.filter((each) => each.sourceKind === SALES_ORDER && each.targetKind === INVOICE);

  async function switchOff() {
    for (const { key } of direct) await change(SAVE_DEFINITION, { input: { key, active: false } });
  }
  async function ask() {
    if (await confirmed("Bill only deliveries?", CONSEQUENCE, "Switch off direct invoicing", switchOff))
      await reload();
  }
  return [
    {
      title: "Deliveries",
      isOptional: true,
      isDone: !direct.length,
      text: direct.length
        ? "Do you bill only what was delivered? As it is, an order can be invoiced directly or by way of a delivery note."
        : "Only what has a delivery note is invoiced.",
      actions: direct.length > 0 && button("Bill only deliveries", ask),
    },
  ];
}
