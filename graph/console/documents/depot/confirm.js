/** Saying line by line what was shipped, signed for or received. */

/** @import { DOCUMENT_COURSE_confirmingOffer_conversions as Way } from "#api" */
/** @import { DOCUMENT_COURSE_confirmingOffer_drops as DropChoice } from "#api" */
/** @import { CONFIRM_payload_receipt as Receipt, LINES_LEFT_document_lines_nodes as Line } from "#api" */
/** @import { WholeDocument } from "../../api/types.js" */
/** @import { Typed } from "./lines-left.js" */
import { ask, change, Refused } from "../../api/http.js";
import { hasEarlierArrived, sendOnce, submissionKey } from "../../convert/submit-once.js";
import { CONFIRM, CONFIRMATION_OUTCOME, CONFIRMATION_TOKEN } from "../../operations/depot.js";
import { address } from "../../shell/router.js";
import { dialog, formDialog, waitDialog } from "../../ui/dialogs/dialog.js";
import { draw, h } from "../../ui/dom.js";
import { bullets, loading, toast } from "../../ui/feedback.js";
import { capitalised } from "../../ui/format.js";
import { field, input, radioCards, select } from "../../ui/forms/inputs.js";
import { DELIVERY_NOTE, SALES_ORDER } from "../kinds.js";
import { chosenDrop, fateCards } from "./fates.js";
import { linesWith, quantityList } from "./lines-left.js";

const REST = "What became of the rest?";

/** @type {Record<string, [event: string, done: string]>} */
const WORDS = {
  [SALES_ORDER]: ["shipment", "shipped"],
  [DELIVERY_NOTE]: ["delivery", "signed for"],
  PurchaseOrder: ["receipt", "received"],
};

/** @param {string} kind */
const wordsFor = (kind) => WORDS[kind] ?? ["quantities", "confirmed"];

/** @param {string} kind */
export const confirmLabel = (kind) => `Confirm ${wordsFor(kind)[0]}`;

/** @param {Line[]} lines */
const leftOf = (lines) =>
  JSON.stringify(lines.map(({ id, item, quantities }) => [id, item, quantities.available]));

/** Nobody counts a discount, so it has no box. @param {Line} line */
const isCounted = ({ unitPrice }) => Number(unitPrice) >= 0;

/** @param {WholeDocument} shown @param {{ conversions: Way[], drops: DropChoice[] }} offer */
export async function confirmDialog({ id, kind, number, company }, { conversions, drops }) {
  const first = conversions.find(({ targetKind }) => targetKind === DELIVERY_NOTE) ?? conversions[0];
  const draft = { conversion: first.key, reference: null, date: null, fate: "KEEP", reason: null };
  const list = h("div");
  /** @type {Line[]} */
  let lines = [];
  /** @type {Typed} */
  let typed = {};
  /** @type {Receipt | null} */
  let receipt = null;

  const hasRest = () => lines.some((line) => Number(typed[line.id]) < Number(line.quantities.available));
  const why = field("Reason", input(draft, "reason"), "Optional. It goes into the activity log.");
  const fates = fateCards(kind, ["KEEP", ...drops.map(({ fate }) => fate)]);
  const rest = h("div", "stack", h("h3", "", REST), radioCards(REST, draft, "fate", fates), why);

  function showRest() {
    rest.hidden = !hasRest();
    why.hidden = !chosenDrop(drops, draft);
  }

  /** @param {Line[]} now */
  function show(now) {
    lines = now;
    typed = Object.fromEntries(lines.map((line) => [line.id, line.quantities.available]));
    const heading = capitalised(wordsFor(kind)[1]);
    draw(list, quantityList(lines.filter(isCounted), typed, heading, { required: true, pattern: ".*\\S.*" }));
    showRest();
  }

  const read = () => linesWith(id, draft.conversion, "available");
  const nothingLeft = () => new Error(`${number} has changed, and nothing of it is left to confirm.`);

  async function run() {
    if (await hasEarlierArrived()) return;
    if (!lines.length) throw nothingLeft();
    const confirmation = {
      number,
      company,
      reference: draft.reference,
      date: draft.date,
      lines: lines.map((line) => ({ lineNumber: line.number, quantity: typed[line.id] })),
      dropRest: hasRest() ? chosenDrop(drops, draft) : null,
    };
    const selection = { conversion: draft.conversion, confirmations: [confirmation] };
    // The lines are read after the token, so that a change is either seen here or refused by the server.
    const previewToken = (await ask(CONFIRMATION_TOKEN, { selection })).previewConversion.token;
    const now = await read();
    if (leftOf(now) !== leftOf(lines)) {
      show(now);
      if (!now.length) throw nothingLeft();
      throw new Error(
        `${number} has changed, so nothing was confirmed. Check the quantities that are left now.`,
      );
    }
    const submission = { selection: { ...selection, previewToken }, submissionKey: submissionKey() };
    receipt = await sendOnce(submission.submissionKey, () => change(CONFIRM, { input: submission }));
    const repeats = receipt?.ignoredConfirmations ?? [];
    if (!repeats.length) return;
    receipt = null;
    throw new Refused(repeats);
  }

  show(await read());
  if (!lines.length) return toast(nothingLeft().message, "bad");
  const ways = conversions.map(
    ({ key, displayName }) => /** @type {[string, string]} */ ([key, displayName]),
  );
  const body = h(
    "div",
    { class: "stack depot", oninput: showRest },
    field(
      "Reference",
      input(draft, "reference", { required: true, pattern: ".*\\S.*" }),
      "Such as the number on the paper. Each is confirmed once.",
    ),
    field("Date", input(draft, "date", { type: "date" }), "Optional. It becomes the delivery date."),
    ways.length > 1 &&
      field("Conversion", select(draft, "conversion", ways, { onchange: async () => show(await read()) })),
    list,
    rest,
  );
  await formDialog(`${confirmLabel(kind)} of ${number}`, body, "Confirm", run, "wide");
  if (receipt) await tell(receipt, number);
}

/** @param {Receipt} receipt @param {string} number */
async function tell({ batches: [batch] }, number) {
  if (!batch) return toast(`Confirmed: nothing of ${number}.`);
  const answer = await waitDialog(`Batch ${batch.number} queued`, loading("Waiting for it…"), (signal) =>
    ask(CONFIRMATION_OUTCOME, { id: batch.id }, signal).catch(() => null),
  );
  const outcome = answer?.batch?.whenFinished;
  const made = outcome?.resultDocuments.nodes.map((each) => each.number) ?? [];
  if (made.length) return toast(`Confirmed: ${number} is on ${made.join(", ")}.`);
  if (!outcome?.isFinished) return toast(`Confirmed: ${number} waits in batch ${batch.number}.`);
  const reasons = [...outcome.problems.map(({ example }) => example), outcome.errorMessage];
  await dialog(`Nothing was made of ${number}`, bullets(reasons), [
    { label: "Close" },
    {
      label: `Open ${batch.number}`,
      look: "primary",
      run: () => location.assign(address("batches", batch.id)),
    },
  ]);
}
