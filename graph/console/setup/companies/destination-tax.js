/** Whose VAT consumers in other EU states pay. */

/** @import { RecordForm } from "../../ui/forms/record-form.js" */
import { change } from "../../api/http.js";
import { SAVE_COMPANY } from "../../operations/companies.js";
import { button } from "../../ui/controls.js";
import { select } from "../../ui/forms/inputs.js";

const [AT_HOME, AT_DESTINATION] = ["The company's VAT", "Their own country's VAT"];
const LABEL = "Consumers in other EU states pay";

/** @param {RecordForm} form */
export function destinationField(form) {
  const chosen = { value: String(form.draft.taxesAtDestination ?? "") };
  const box = select(chosen, "value", [
    ["", "Not decided yet"],
    ["false", AT_HOME],
    ["true", AT_DESTINATION],
  ]);
  box.addEventListener(
    "input",
    () => (form.draft.taxesAtDestination = box.value ? box.value === "true" : null),
  );
  return form.add("taxesAtDestination", LABEL, box, "For a seller in the EU, where an order states no rate.");
}

/** @param {{ code: string, taxesAtDestination: boolean | null }} company @param {() => unknown} reload */
export function destinationStep({ code, taxesAtDestination: chosen }, reload) {
  /** @param {string} label @param {boolean} taxesAtDestination */
  const answer = (label, taxesAtDestination) =>
    chosen !== taxesAtDestination &&
    button(label, async () => {
      const expected = { code, taxesAtDestination: chosen };
      await change(SAVE_COMPANY, { input: { code, taxesAtDestination }, expected }).finally(reload);
    });
  return {
    title: "Sales to other EU states",
    isQuestion: true,
    isDone: chosen !== null,
    text:
      chosen === null
        ? "Whose VAT do consumers there pay? It is their own country's if you use the One-Stop Shop. " +
          "Until you say, their orders are invoiced only if they state a rate."
        : `${LABEL} ${(chosen ? AT_DESTINATION : AT_HOME).replace("T", "t")}.`,
    actions: [answer(AT_HOME, false), answer(AT_DESTINATION, true)],
  };
}
