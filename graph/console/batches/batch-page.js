/** One batch, live. */

/** @import { Batch, Problem } from "../api/types.js" */
/** @import { Visit } from "../shell/router.js" */
import { ask } from "../api/http.js";
import { connection, subscribe } from "../api/live.js";
import { printBatch, printerOf } from "../documents/print.js";
import { BATCH, BATCH_PROGRESS, RUNS_CHANGED } from "../operations/batches.js";
import { hasRole } from "../shell/roles.js";
import { address, updateQuery } from "../shell/router.js";
import { button, segments, tabs } from "../ui/controls.js";
import { draw, h, patch } from "../ui/dom.js";
import { badge, notice } from "../ui/feedback.js";
import { counted, number, place, words } from "../ui/format.js";
import { figures, link, notFound, pageHeader } from "../ui/page.js";
import { throttled, supersedingSignals } from "../ui/timing.js";
import { controlButtons, deleteButton, exportMenu } from "./batch-actions.js";
import { details, documentsTable, LINE_GROUPS, linesTable } from "./batch-tabs.js";
import { progressText, progressBar } from "./progress.js";
import { tally } from "./runs.js";

const LIST_REFRESH_MS = 1_000;
const HARMLESS_REASONS = ["PARTLY_CONVERTED", "NOTHING_PRODUCED", "NOTHING_PENDING", "HELD_BY_ANOTHER_BATCH"];

/** @param {Batch} batch */
const summary = (batch) => [
  figures({
    Lines: number(batch.totalLines),
    Succeeded: tally(batch.succeededLines, "good"),
    Failed: tally(batch.failedLines, "bad"),
    Skipped: tally(batch.skippedLines, "warn"),
    Pending: tally(batch.pendingLines, ""),
    Cancelled: tally(batch.cancelledLines, ""),
  }),
  progressBar(batch),
  h(
    "p",
    batch.looksStuck ? "warn" : "muted",
    [progressText(batch), batch.errorMessage].filter(Boolean).join(" · "),
  ),
];

/** @param {Problem} problem @param {(reason: string) => void} showLines */
function problemNotice({ reason, lines, example }, showLines) {
  const tone = HARMLESS_REASONS.includes(reason) ? "warn" : "bad";
  const show = button("Show lines", () => showLines(reason), {
    "aria-label": `Show lines: ${words(reason)}`,
  });
  const element = notice(
    tone,
    [h("b", "", `${words(reason)}: ${counted(lines, "line")}`), h("p", "", example)],
    show,
  );
  element.role = null; // it changes too often to be read out each time
  return element;
}

/**
 * Reports each newer state, also when someone retries the batch after it has finished.
 * @param {Batch} batch @param {AbortSignal} signal @param {(batch: Batch) => void} show @param {() => void} onGone
 */
function follow({ id, submissionKey }, signal, show, onGone) {
  let isFollowing = false;
  function start() {
    if (isFollowing) return;
    isFollowing = true;
    const onEnd = (/** @type {string | undefined} */ errorCode) =>
      errorCode ? onGone() : (isFollowing = false);
    subscribe(BATCH_PROGRESS, { id }, signal, ({ batchProgress }) => show(batchProgress), onEnd);
  }
  start();
  subscribe(
    RUNS_CHANGED,
    { filter: { submissionKey } },
    signal,
    ({ batchesChanged }) => batchesChanged.id === id && start(),
  );
  connection.addEventListener("restored", start, { signal });
}

/** @param {Visit} visit */
export async function batchPage({ id, query, viewer, signal }) {
  const found = await ask(BATCH, { id }, signal);
  if (!found.batch) return notFound("Batch");
  let batch = found.batch;
  let [group, reason] = [query.get("status") ?? "", query.get("reason")];
  let refreshTab = () => {};
  const [status, controls] = [h("span", { role: "status" }), h("span", "contents")];
  const progress = h("section", { class: "card padded stack", "aria-label": "Progress" });
  const problems = h("section", { class: "stack", "aria-label": "Problems by cause" });
  const printer = printerOf(found.conversions, batch.targetKind);
  const nextTabSignal = supersedingSignals(signal);
  const refreshSoon = throttled(() => refreshTab(), LIST_REFRESH_MS);

  /** @param {string} newGroup @param {string | null} newReason */
  function showLines(newGroup, newReason) {
    [group, reason] = [newGroup, newReason];
    updateQuery({ status: group, reason });
    lists.open("lines");
  }

  const lists = tabs({ lines: "Lines", documents: "Documents", details: "Details" }, (tab, panel) => {
    const tabSignal = nextTabSignal();
    updateQuery({ tab: tab === "lines" ? null : tab });
    if (tab === "details") {
      refreshTab = () => patch(panel, details(batch));
      return draw(panel, details(batch));
    }
    const list = tab === "lines" ? linesTable(id, group, reason, tabSignal) : documentsTable(id, tabSignal);
    const tools =
      tab === "lines"
        ? [
            segments("Line status", LINE_GROUPS, reason ? reason : group, (name) => showLines(name, null)),
            reason && h("b", "", `Cause: ${words(reason)}`),
          ]
        : printer && button("Print these documents", () => printBatch(printer, id));
    refreshTab = () => list.refresh();
    draw(panel, tools && h("div", "toolbar", tools), list.element);
  });

  /** @param {string} cause */
  function showCause(cause) {
    showLines("", cause);
    lists.element.scrollIntoView({ behavior: "smooth" });
  }

  /** @param {Batch} state */
  function show(state) {
    if (state.version < batch.version) return;
    if (state.version > batch.version) refreshSoon();
    batch = state;
    patch(status, badge(batch.status));
    patch(controls, controlButtons(batch, show));
    patch(progress, summary(batch));
    patch(
      problems,
      batch.problems.map((problem) => problemNotice(problem, showCause)),
    );
  }

  const header = pageHeader(batch.number, {
    above: link(address("runs"), "Runs"),
    beside: status,
    below: [batch.label, place(batch)].filter(Boolean).join(" · "),
    actions: [controls, exportMenu(batch), hasRole(viewer, "OPERATOR") && deleteButton(batch)],
  });
  const page = h("div", "stack", header, progress, problems, lists.element);
  show(batch);
  lists.open(query.get("tab"));
  follow(batch, signal, show, () => draw(page, notFound("Batch")));
  return page;
}
