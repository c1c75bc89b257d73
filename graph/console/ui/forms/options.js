/** A control for each of the definition's options. */

/** @import { Option } from "../../api/types.js" */
/** @import { Draft } from "./inputs.js" */
import { words } from "../format.js";
import { checkbox, field, input, select, verbatim } from "./inputs.js";

/** @param {Option} option @param {Draft} values @param {string} key where in `values` it goes */
export function optionInput({ type, choices, required }, values, key) {
  if (type === "CHOICE") return select(values, key, verbatim(["", ...choices]), { required });
  return input(values, key, { type: type.toLowerCase(), step: type === "NUMBER" && "any", required });
}

/** @param {Option[]} options @param {Draft} values */
export const optionFields = (options, values) =>
  options.map((option) => {
    const { key, label, type } = option;
    values[key] ??= option.default ?? (type === "BOOLEAN" ? false : null);
    return type === "BOOLEAN" ? checkbox(values, key, label) : field(label, optionInput(option, values, key));
  });

/** Those that are set, in words. @param {Option[]} options @param {Record<string, unknown>} values */
export const optionsText = (options, values) =>
  [...new Set([...options.map(({ key }) => key), ...Object.keys(values)])]
    .flatMap((key) => {
      const option = options.find((each) => each.key === key);
      const [label, value] = [option?.label ?? words(key), values[key] ?? option?.default ?? false];
      return value === false ? [] : value === true ? label : `${label}: ${value}`;
    })
    .join(" · ");
