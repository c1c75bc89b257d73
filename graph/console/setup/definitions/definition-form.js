/** Making or changing a conversion definition. */

/** @import { CONVERSIONS_conversions_filters as ShownField } from "#api" */
/** @import { Definition, Option } from "../../api/types.js" */
/** @import { Draft } from "../../ui/forms/inputs.js" */
import { change, isRefusedAs } from "../../api/http.js";
import { SAVE_DEFINITION } from "../../operations/setup.js";
import { address } from "../../shell/router.js";
import { button } from "../../ui/controls.js";
import { draw, h, uniqueId } from "../../ui/dom.js";
import { errorNotice, messageOf, notice, toast } from "../../ui/feedback.js";
import { conditionsEditor, fieldInput } from "../../ui/forms/conditions.js";
import {
  checkbox,
  field,
  input,
  listEditor,
  listInput,
  select,
  verbatim,
  worded,
} from "../../ui/forms/inputs.js";
import { optionInput } from "../../ui/forms/options.js";
import { link, pageHeader, panel } from "../../ui/page.js";
import { saveMindingUse } from "./definition-use.js";
import { quantityField } from "./quantity-field.js";

/** @param {string[]} pairs such as "date Date" @returns {ShownField[]} */
const shownFields = (...pairs) =>
  pairs.map((pair) => pair.split(" ")).map(([field, label]) => ({ field, label }));

const BLANK = {
  type: "CONVERT",
  active: true,
  actionName: "copy",
  bulkExecution: true,
  chunkSize: 50,
  maxAttempts: 3,
  maxLineAttempts: 3,
  filters: shownFields("company Company", "branch Branch", "date Date", "account Account"),
  columns: shownFields("number Number", "date Date", "account Account", "netAmount Net"),
  ownOptions: [],
  criteria: [{ field: "status", operator: "IN", values: ["CONFIRMED"] }],
  filterRules: [],
};
const SWITCHES = {
  checksStock: "Check and lower stock",
  wholeDocument: "Take whole documents only",
  excludeErrors: "Skip unavailable lines",
  bulkExecution: "Run a chunk in one call",
  transactionPerRecord: "Commit each record alone",
};

/** @param {ShownField[]} fields @param {string} noun */
const shownFieldsEditor = (fields, noun) =>
  listEditor(
    fields,
    noun,
    () => ({ field: "", label: "" }),
    (shown, name) => [
      fieldInput(shown, name),
      input(shown, "label", { "aria-label": `${name} label`, placeholder: "Label", required: true }),
    ],
  );

/** @param {Option} option @param {string} name */
function optionRow(option, name) {
  const [choices, usual] = [h("span", "contents"), h("span", "contents")];
  const drawDefault = () => {
    const control =
      option.type === "BOOLEAN"
        ? checkbox(option, "default", "On by default")
        : optionInput({ ...option, required: false }, option, "default");
    if (option.type !== "BOOLEAN")
      Object.assign(control, { ariaLabel: `${name} default`, placeholder: "Default" });
    draw(usual, control);
  };
  const drawByType = () => {
    const attributes = {
      "aria-label": `${name} choices`,
      placeholder: "Choices, with commas",
      required: true,
      onchange: drawDefault,
    };
    draw(choices, option.type === "CHOICE" && listInput(option, "choices", attributes));
    drawDefault();
  };
  const onchange = () => {
    Object.assign(option, { default: null, choices: [] });
    drawByType();
  };
  drawByType();
  return [
    input(option, "key", { "aria-label": `${name} key`, placeholder: "Key", required: true }),
    input(option, "label", { "aria-label": `${name} label`, placeholder: "Label", required: true }),
    select(option, "type", worded(["TEXT", "NUMBER", "DATE", "BOOLEAN", "CHOICE"]), {
      "aria-label": `${name} type`,
      onchange,
    }),
    choices,
    usual,
    checkbox(option, "required", "Required"),
  ];
}

/** @param {Draft} draft @param {string[]} actions @param {HTMLElement} targetKind @param {ReturnType<typeof quantityField>} quantity */
function runningPanel(draft, actions, targetKind, quantity) {
  /** @param {string} key @param {number} max */
  const count = (key, max) => input(draft, key, { type: "number", min: 1, max, required: true });
  return panel(
    "How it runs",
    h(
      "div",
      "fields",
      field("Target kind", targetKind, "Such as Invoice, or a new name such as DeliveryNote"),
      quantity.control,
      field(
        "Action",
        select(draft, "actionName", verbatim([...new Set(["", draft.actionName ?? "", ...actions])])),
      ),
    ),
    quantity.explanation,
    h(
      "div",
      "fields",
      field("Chunk size", count("chunkSize", 10_000), "Lines in one transaction"),
      field("Batch attempts", count("maxAttempts", 100)),
      field("Line attempts", count("maxLineAttempts", 100)),
      field(
        "Stage in the background above",
        input(draft, "syncStagingLimit", { type: "number", min: 0 }),
        "Picked records. Empty: no limit.",
      ),
    ),
    h(
      "div",
      "actions",
      Object.entries(SWITCHES).map(([key, label]) => checkbox(draft, key, label)),
    ),
  );
}

/** @param {unknown} error @param {boolean} isNew */
function failureNotice(error, isNew) {
  const isStale = !isNew && isRefusedAs(error, "VERSION_CHANGED");
  return isStale
    ? notice(
        "bad",
        messageOf(error),
        button("Open it again", () => location.reload()),
      )
    : errorNotice(error);
}

/** @param {Definition | undefined} definition @param {Definition[]} others @param {string[]} actions @param {boolean} hasBatches */
export function definitionForm(definition, others, actions, hasBatches) {
  /** @type {Draft} */
  const draft = structuredClone(definition ?? BLANK);
  const failure = h("div");
  const quantity = quantityField(draft, others, hasBatches);
  const known = new Set(
    others.flatMap(({ sourceKind, targetKind }) => [sourceKind, targetKind ?? sourceKind]),
  );
  const kinds = h(
    "datalist",
    { id: uniqueId() },
    [...known].map((value) => h("option", { value })),
  );

  /** @param {string} key */
  function kindInput(key) {
    const box = input(draft, key, { required: true, disabled: hasBatches, list: kinds.id });
    box.addEventListener("input", quantity.followKinds);
    return box;
  }
  const targetKind = kindInput("targetKind");
  const running = runningPanel(draft, actions, targetKind, quantity);
  const report = field("Report", select(draft, "report", worded(["invoice", "quantities"])));
  const fitType = () => {
    running.hidden = draft.type === "PRINT";
    targetKind.required = !running.hidden;
    report.hidden = !running.hidden;
  };

  async function save() {
    const { ownOptions: options, usable: _usable, version: expectedVersion = "", ...fields } = draft;
    const printing = draft.type === "PRINT" && {
      targetKind: null,
      pendingQuantityField: null,
      actionName: null,
    };
    const send = () =>
      change(SAVE_DEFINITION, { input: { ...fields, options, expectedVersion, ...printing } });
    try {
      if (!(await (definition ? saveMindingUse(definition, draft, send) : send()))) return;
      toast(`${draft.displayName} is saved.`);
      location.hash = address("definitions");
    } catch (error) {
      draw(failure, failureNotice(error, !definition));
    }
  }

  const basics = h(
    "div",
    "fields",
    field("Name", input(draft, "displayName", { required: true })),
    field("Key", input(draft, "key", { required: true, disabled: Boolean(definition) })),
    field("Type", select(draft, "type", worded(["CONVERT", "SCHEDULE", "PRINT"]), { onchange: fitType })),
    field("Source kind", kindInput("sourceKind"), "Such as SalesOrder"),
    kinds,
    report,
  );
  /** @param {string} text */
  const note = (text) => h("p", "muted", text);
  /** @returns {Option} */
  const blankOption = () => ({
    key: "",
    label: "",
    type: "TEXT",
    default: null,
    required: false,
    choices: [],
  });
  const buttons = h(
    "span",
    "actions",
    link(address("definitions"), "Cancel", "button"),
    button("Save definition", () => form.reportValidity() && save(), "primary"),
  );
  /** @type {HTMLFormElement} */
  const form = h(
    "form",
    "stack",
    panel("What it is", basics, checkbox(draft, "active", "Active")),
    running,
    panel("Criteria", note("What a source must meet."), conditionsEditor(draft.criteria, "criterion")),
    panel(
      "Filter rules",
      note("Limits on what filters offer and what repeating runs take."),
      conditionsEditor(draft.filterRules, "rule"),
    ),
    h(
      "div",
      "panels",
      panel("Filters", shownFieldsEditor(draft.filters, "filter")),
      panel("Columns", shownFieldsEditor(draft.columns, "column")),
    ),
    panel(
      "Options",
      note("Values that a submission may set, for the action to read."),
      listEditor(draft.ownOptions, "option", blankOption, optionRow),
    ),
    h(
      "div",
      "form-bar stack",
      failure,
      h(
        "div",
        "actions",
        h(
          "span",
          "muted",
          hasBatches
            ? "It has batches, so its kinds and pending quantity are fixed."
            : "Its kinds and pending quantity are fixed once it has a batch.",
        ),
        buttons,
      ),
    ),
  );
  fitType();
  return [
    pageHeader(definition?.displayName ?? "New definition", {
      above: link(address("definitions"), "Definitions"),
    }),
    form,
  ];
}
