/** What is left of a document's lines, with a box for each. */

/** @import { LINES_LEFT_document_lines_nodes as Line } from "#api" */
/** @import { Attributes } from "../../ui/dom.js" */
import { ask, everyNode } from "../../api/http.js";
import { LINES_LEFT } from "../../operations/depot.js";
import { h, uniqueId } from "../../ui/dom.js";
import { number } from "../../ui/format.js";
import { decimalInput } from "../../ui/forms/inputs.js";
import { itemText } from "../fields.js";

/** @typedef {Record<string, string | null>} Typed by the line's id */

/** @param {string} id @param {string | null} conversion @param {"available" | "dropped"} having */
export async function linesWith(id, conversion, having) {
  const lines = await everyNode(
    async (after) => (await ask(LINES_LEFT, { id, conversion, after })).document?.lines,
  );
  return lines.filter(({ quantities }) => Number(quantities[having]) > 0);
}

/** @param {Line[]} lines @param {Typed} typed @param {string} heading @param {Attributes} [attributes] */
export function quantityList(lines, typed, heading, attributes) {
  const rows = lines.map((line) => {
    const [id, most] = [uniqueId(), line.quantities.available];
    const box = decimalInput(typed, line.id, { id, min: 0, max: most, ...attributes });
    box.addEventListener("focus", () => box.select());
    const left = `Line ${line.number} · Open: ${number(most)} ${line.unit ?? ""}`;
    return h("div", "counted", h("label", { for: id }, itemText(line), " ", h("small", "", left)), box);
  });
  return h("fieldset", "stack", h("legend", "", heading), rows);
}
