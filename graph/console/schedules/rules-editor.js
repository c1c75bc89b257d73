/** A schedule's filter rules, each with what it lets into a run. */

/** @import { PREVIEW_SCHEDULE_previewSchedule_rules as RulePreview } from "#api" */
/** @import { Condition } from "../api/types.js" */
import { button } from "../ui/controls.js";
import { draw, h } from "../ui/dom.js";
import { statusBadge } from "../ui/feedback.js";
import { counted, number } from "../ui/format.js";
import { conditionsEditor, fieldName } from "../ui/forms/conditions.js";

/**
 * @param {{ filterRules: Condition[] | null }} draft null while it follows the definition
 * @param {Condition[]} usual the definition's
 * @param {string} noun what it converts
 * @param {(field: string) => void} requireValue makes the filter leave out what has no value there
 */
export function rulesEditor(draft, usual, noun, requireValue) {
  const editor = h("div");
  const restore = button("Use the definition's rules", () => {
    draft.filterRules = null;
    start();
    element.dispatchEvent(new Event("input", { bubbles: true }));
  });
  /** @type {Condition[]} */
  let rules = [];
  /** @type {WeakMap<Condition, HTMLElement>} */
  const remarks = new WeakMap();

  /** @param {Condition} rule */
  function remarkOf(rule) {
    const remark = remarks.get(rule) ?? h("small", "remark");
    remarks.set(rule, remark);
    return remark;
  }

  /** @param {Condition} rule @param {RulePreview} preview */
  function remarkOn({ field, operator }, { records, withoutValue, error }) {
    if (records === null) return [statusBadge("INVALID"), ` ${error}`];
    const passed = `Lets ${counted(records, noun)} through`;
    if (!withoutValue || operator === "IS_EMPTY") return `${passed}.`;
    return [
      `${passed}, including ${number(withoutValue)} with no ${fieldName(field).toLowerCase()}. `,
      button("Leave those out", () => requireValue(field), "quiet"),
    ];
  }

  function start() {
    rules = draft.filterRules ?? structuredClone(usual);
    restore.hidden = !draft.filterRules;
    draw(editor, conditionsEditor(rules, "rule", remarkOf));
    editor.firstElementChild?.append(restore);
  }

  editor.addEventListener("input", () => {
    draft.filterRules = rules;
    restore.hidden = false;
  });
  const note = h("p", "muted", "Each run applies these as well. Changes hold for this schedule only.");
  const element = h("fieldset", "stack", h("legend", "", "Filter rules"), note, editor);
  start();
  return {
    element,
    /** Those that are far enough along to be counted. */
    named: () => rules.filter(({ field }) => field),
    /** @param {Condition} rule @param {RulePreview} preview */
    show: (rule, preview) => draw(remarkOf(rule), remarkOn(rule, preview)),
  };
}
