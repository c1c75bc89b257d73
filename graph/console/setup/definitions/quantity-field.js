/** Choosing the quantity that a definition uses up: one of its own, or one that it shares with others. */

/** @import { Definition } from "../../api/types.js" */
/** @import { Draft } from "../../ui/forms/inputs.js" */
import { INVOICE, kindName } from "../../documents/kinds.js";
import { draw, h } from "../../ui/dom.js";
import { notice } from "../../ui/feedback.js";
import { capitalised, plural } from "../../ui/format.js";
import { field, select } from "../../ui/forms/inputs.js";

/** The kind itself, and all that active definitions make of it. @param {string} kind @param {Definition[]} active */
function kindsReached(kind, active) {
  const reached = new Set([kind]);
  for (const each of reached)
    for (const { sourceKind, targetKind } of active)
      if (sourceKind === each && targetKind) reached.add(targetKind);
  return reached;
}

/** @param {Definition[]} definitions */
const namesOf = (definitions) => definitions.map(({ displayName }) => `“${displayName}”`).join(" and ");

/** @param {string} kind */
const many = (kind) => plural(kindName(kind));

/** @param {Draft} draft @param {Definition[]} sharing @param {Set<string>} reached */
function account({ sourceKind, targetKind }, sharing, reached) {
  if (!sharing.length)
    return notice("busy", `What this converts stays open to the other conversions of ${many(sourceKind)}.`);
  const shared = `Each unit goes one way only: what this converts is no longer offered to ${namesOf(sharing)}, and the reverse.`;
  const missed = sharing.map((each) => each.targetKind).filter((kind) => kind && !reached.has(kind));
  const lost = missed.includes(INVOICE) ? INVOICE : missed[0];
  if (!lost) return notice("busy", shared);
  const warning = `No definition turns ${many(targetKind)} into ${many(lost)}. ${capitalised(many(sourceKind))} that go this way never become ${many(lost)} until you add one.`;
  return notice("warn", [shared, h("p", "", h("b", "", warning))]);
}

/**
 * Until the user chooses, it shares only with a definition that leads to the same kind, since two such
 * routes with quantities of their own would convert a unit twice.
 * @param {Draft} draft @param {Definition[]} others @param {boolean} isFixed
 */
export function quantityField(draft, others, isFixed) {
  const [control, explanation] = [h("div", "contents"), h("div")];
  const active = others.filter((each) => each.active);
  let isChosen = Boolean(draft.pendingQuantityField);

  function refresh() {
    const rivals = others.filter((each) => each.sourceKind === draft.sourceKind && each.pendingQuantityField);
    const byField = Map.groupBy(rivals, (each) => each.pendingQuantityField ?? "");
    const reached = kindsReached(draft.targetKind, active);
    const leadsThere = (/** @type {Definition} */ { active: isOn, targetKind }) =>
      isOn && targetKind && [...kindsReached(targetKind, active)].some((kind) => reached.has(kind));
    let own = `pending${capitalised(draft.targetKind ?? "")}Quantity`;
    while (byField.has(own)) own += "2";
    if (isChosen && !byField.has(draft.pendingQuantityField)) own = draft.pendingQuantityField;
    if (!isChosen) draft.pendingQuantityField = rivals.find(leadsThere)?.pendingQuantityField ?? own;

    const shared = [...byField].map(
      ([name, each]) => /** @type {[string, string]} */ ([name, `Shared with ${namesOf(each)}`]),
    );
    const choice = select(draft, "pendingQuantityField", [[own, "Its own"], ...shared], {
      disabled: isFixed,
    });
    const explain = () => {
      const sharing = byField.get(draft.pendingQuantityField) ?? [];
      draw(explanation, draft.sourceKind && draft.targetKind && account(draft, sharing, reached));
    };
    choice.addEventListener("input", () => {
      isChosen = true;
      explain();
    });
    draw(control, field("Pending quantity", choice, "What it uses up on each line."));
    explain();
  }

  refresh();
  return {
    control,
    explanation,
    /** After a kind has changed, the earlier choice means something else. */
    followKinds() {
      isChosen = false;
      refresh();
    },
  };
}
