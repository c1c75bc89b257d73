/** One batch line, and what became of it. */

/** @import { Visit } from "../shell/router.js" */
import { ask } from "../api/http.js";
import { documentLink } from "../documents/fields.js";
import { ONE_BATCH_LINE } from "../operations/batches.js";
import { remedies } from "../setup/remedies.js";
import { hasRole } from "../shell/roles.js";
import { address } from "../shell/router.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { notice, statusBadge } from "../ui/feedback.js";
import { moment, number, words } from "../ui/format.js";
import { facts, link, notFound, pageHeader, panel } from "../ui/page.js";
import { lineName, resultOf } from "./batch-tabs.js";
import { deleteLine } from "./deleting.js";
import { batchLink } from "./runs.js";

/** @param {Visit} visit */
export async function batchLinePage({ id, viewer, signal, reload }) {
  const { batchLine: line } = await ask(ONE_BATCH_LINE, { id }, signal);
  if (!line) return notFound("Line");
  const { batch, sourceDocument, sourceDocumentNumber } = line;
  const ways = line.reason === "INCOMPLETE" ? remedies([line.errorMessage], batch.company, viewer) : [];
  const remove = async () => (await deleteLine(line)) || reload();
  /** @param {string} title @param {Parameters<typeof facts>[0]} entries */
  const group = (title, entries) => panel(title, facts(entries, "ledger"));
  return [
    pageHeader(lineName(line), {
      above: [link(address("runs"), "Runs"), " / ", batchLink(batch)],
      beside: statusBadge(line.status),
      below: batch.label,
      actions: hasRole(viewer, "OPERATOR") && button("Delete", remove),
    }),
    line.errorMessage && notice("bad", [h("b", "", "Error"), h("p", "", line.errorMessage)], ...ways),
    line.validationMessage &&
      notice("warn", [h("b", "", "Validation message"), h("p", "", line.validationMessage)]),
    h(
      "div",
      "panels",
      group("Source", {
        Document: sourceDocument
          ? documentLink({ ...sourceDocument, number: sourceDocumentNumber })
          : `${sourceDocumentNumber} (deleted)`,
        Line: line.sourceLineNumber,
        Item: line.item,
        "Place in the batch": number(line.sequence),
      }),
      group("Quantities and result", {
        Requested: number(line.requestedQuantity),
        Processed: number(line.processedQuantity),
        "Result document": resultOf(line),
        Cause: line.reason && words(line.reason),
      }),
      group("Attempts and timeline", {
        Attempts: line.attemptCount,
        Staged: moment(line.createdAt),
        Ended: moment(line.completedAt),
        "Line id": line.id,
      }),
    ),
  ];
}
