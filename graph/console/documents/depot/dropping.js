/** Dropping lines by hand, and restoring them. */

/** @import { DOCUMENT_COURSE_confirmingOffer_drops as DropChoice } from "#api" */
/** @import { Listed } from "../../api/types.js" */
/** @import { Typed } from "./lines-left.js" */
import { changeOnce } from "../../api/change-once.js";
import { ask, change } from "../../api/http.js";
import { seenWith } from "../../api/seen.js";
import { DROP_CHOICES, DROP_LINES, RESTORE_LINES } from "../../operations/depot.js";
import { formDialog } from "../../ui/dialogs/dialog.js";
import { h } from "../../ui/dom.js";
import { toast } from "../../ui/feedback.js";
import { number } from "../../ui/format.js";
import { checkboxes, field, input, radioCards } from "../../ui/forms/inputs.js";
import { itemText } from "../fields.js";
import { chosenDrop, fateCards } from "./fates.js";
import { linesWith, quantityList } from "./lines-left.js";

const HOW = "What became of it?";

/** @param {Listed} shown @param {string} which */
const tellNone = (shown, which) =>
  toast(`${shown.number} has changed, and nothing of it is ${which}.`, "bad");

/** @param {Listed} shown @param {string | null} conversion */
export async function dropDialog(shown, conversion) {
  const [lines, { confirmingOffer }] = await Promise.all([
    linesWith(shown.id, conversion, "available"),
    ask(DROP_CHOICES, { id: shown.id }),
  ]);
  /** @type {DropChoice[]} */
  const drops = confirmingOffer?.drops ?? [];
  if (!lines.length || !drops.length) return tellNone(shown, "left to drop");
  const draft = { fate: drops.length === 1 ? drops[0].fate : null, reason: null };
  /** @type {Typed} */
  const typed = {};
  const send = changeOnce(DROP_LINES, `drop.${shown.id}`, seenWith(...lines));

  async function run() {
    const how = chosenDrop(drops, draft);
    const picks = lines
      .filter(({ id }) => Number(typed[id]) > 0)
      .map(({ id }) => ({ lineId: id, quantity: typed[id] }));
    if (!picks.length) throw new Error("Type a quantity to drop.");
    if (!how) throw new Error("Choose what became of it.");
    await send({ conversion, lines: picks, how });
    toast(`Dropped from ${shown.number}.`);
  }

  const cards = fateCards(
    shown.kind,
    drops.map(({ fate }) => fate),
  );
  const body = h(
    "div",
    "stack depot",
    quantityList(lines, typed, "To drop"),
    h("h3", "", HOW),
    radioCards(HOW, draft, "fate", cards),
    field("Reason", input(draft, "reason", { required: true, pattern: ".*\\S.*" })),
  );
  await formDialog(`Drop lines of ${shown.number}`, body, "Drop", run, "wide");
}

/** @param {Listed} shown @param {string | null} conversion */
export async function restoreDialog(shown, conversion) {
  const lines = await linesWith(shown.id, conversion, "dropped");
  if (!lines.length) return tellNone(shown, "dropped");
  const [ticked, seen] = [new Set(lines.map(({ id }) => id)), seenWith(...lines)];

  async function run() {
    await change(RESTORE_LINES, { conversion, lineIds: [...ticked] }, seen);
    toast(`Restored on ${shown.number}.`);
  }

  const boxes = checkboxes(
    ticked,
    lines.map((line) => [
      line.id,
      h("span", "", `Line ${line.number}: ${number(line.quantities.dropped)} of `, itemText(line)),
    ]),
  );
  const body = h(
    "div",
    "stack depot",
    h(
      "p",
      "",
      "All that is dropped of a line is open again. What the drop did to stock and to the source is undone.",
    ),
    h("fieldset", "stack", h("legend", "", "To restore"), boxes),
  );
  await formDialog(`Restore lines of ${shown.number}`, body, "Restore", run);
}
