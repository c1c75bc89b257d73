/** The layouts that the tenant has saved. */

import { deleteOnce } from "../api/change-once.js";
import { ask } from "../api/http.js";
import { DELETE_LAYOUT, LAYOUTS } from "../operations/importing.js";
import { confirmed } from "../ui/dialogs/dialog.js";
import { draw, h } from "../ui/dom.js";
import { errorState } from "../ui/feedback.js";
import { rowButton, table } from "../ui/tables/table.js";

/** It shows nothing while there are none. @param {AbortSignal} signal @param {(name: string) => void} onDeleted */
export function savedLayouts(signal, onDeleted) {
  const element = h("section", "card");

  /** @param {string} name */
  async function remove(name) {
    const consequence =
      "Files with its headers will have to be matched again, by everyone. What was imported stays.";
    if (
      !(await confirmed(`Delete the layout ${name}?`, consequence, "Delete layout", () =>
        deleteOnce(DELETE_LAYOUT, { name }),
      ))
    )
      return;
    onDeleted(name);
    await reload();
  }

  /** @param {{ name: string, headers: string[] }[]} layouts */
  const list = (layouts) =>
    table(
      "Saved layouts",
      [
        { label: "Name", look: "lead prose", cell: ({ name }) => name },
        {
          label: "For files with the headers",
          look: "prose span",
          cell: ({ headers }) => headers.join(", "),
        },
        {
          label: "Actions",
          look: "figure span",
          cell: ({ name }) => rowButton("Delete", `Delete ${name}`, () => remove(name)),
        },
      ],
      layouts,
    );

  async function reload() {
    try {
      const { importLayouts } = await ask(LAYOUTS, {}, signal);
      draw(
        element,
        importLayouts.length > 0 && [h("div", "toolbar", h("h2", "", "Saved layouts")), list(importLayouts)],
      );
    } catch (error) {
      draw(element, errorState(error, reload));
    }
  }

  reload();
  return { element, reload };
}
