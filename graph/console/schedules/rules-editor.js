/** A schedule's filter rules, each with what it matches now. */

/** @import { Condition, Conversion, Filter } from "../api/types.js" */
import { ask } from "../api/http.js";
import { RULE_MATCHES } from "../operations/schedules.js";
import { conditionsEditor } from "../ui/conditions.js";
import { button } from "../ui/controls.js";
import { draw, h } from "../ui/dom.js";
import { badge, messageOf } from "../ui/feedback.js";
import { counted } from "../ui/format.js";
import { debounced, supersedingSignals } from "../ui/timing.js";

/**
 * @param {{ filterRules: Condition[] | null }} draft null while it follows the definition
 * @param {Pick<Conversion, "key" | "filterRules">} conversion @param {Filter} filter @param {string} explanation
 */
export function rulesEditor(draft, conversion, filter, explanation) {
  const editor = h("div");
  const nextSignal = supersedingSignals();
  const restore = button("Use the definition's rules", () => {
    draft.filterRules = null;
    start();
  });
  /** @type {Condition[]} */
  let rules = [];
  /** @type {Map<Condition, HTMLElement>} */
  const remarks = new Map();

  async function count() {
    const signal = nextSignal();
    const asked = rules.filter(({ field }) => field);
    if (!asked.length) return;
    /** @param {number} index @param {Parameters<typeof draw>[1]} content */
    const remark = (index, content) => draw(/** @type {HTMLElement} */ (remarks.get(asked[index])), content);
    try {
      const { filterRuleMatches } = await ask(
        RULE_MATCHES,
        { conversion: conversion.key, filter, rules: asked },
        signal,
      );
      filterRuleMatches.forEach(({ records, error }, index) =>
        remark(
          index,
          records === null ? [badge("INVALID"), ` ${error}`] : `Matches ${counted(records, "record")} now`,
        ),
      );
    } catch (error) {
      if (!signal.aborted) asked.forEach((_, index) => remark(index, messageOf(error)));
    }
  }

  /** @param {Condition} rule */
  function remarkOf(rule) {
    if (!remarks.has(rule)) remarks.set(rule, h("small", { class: "remark", role: "status" }));
    return remarks.get(rule);
  }

  function start() {
    rules = structuredClone(draft.filterRules ?? conversion.filterRules);
    restore.hidden = !draft.filterRules;
    draw(editor, conditionsEditor(rules, "rule", remarkOf));
    editor.firstElementChild?.append(restore);
    count();
  }

  editor.addEventListener("input", debounced(count));
  editor.addEventListener("input", () => {
    draft.filterRules = rules;
    restore.hidden = false;
  });
  start();
  return h("fieldset", "stack", h("legend", "", "Filter rules"), h("p", "muted", explanation), editor);
}
