/** One batch, live. */

/** @import { Batch } from "../api/types.js" */
/** @import { Visit } from "../shell/router.js" */
/** @import { Child } from "../ui/dom.js" */
import { activityList } from "../activity/activity.js";
import { ask, change } from "../api/http.js";
import { connection, subscribe } from "../api/live.js";
import { printerOf } from "../documents/print.js";
import { BATCH, BATCH_PROGRESS, CANCEL, PAUSE, RESUME, RETRY, RUNS_CHANGED } from "../operations/batches.js";
import { hasRole } from "../shell/roles.js";
import { address, updateQuery } from "../shell/router.js";
import { button, menu, segments, tabs } from "../ui/controls.js";
import { confirmed } from "../ui/dialogs/dialog.js";
import { downloadLarge } from "../ui/dialogs/download.js";
import { draw, h, patch } from "../ui/dom.js";
import { place, words } from "../ui/format.js";
import { link, notFound, pageHeader } from "../ui/page.js";
import { every, paced, supersedingSignals } from "../ui/timing.js";
import { documentsSummary, loadOutcome } from "./batch-documents.js";
import { counts, problemNotice, voidNotice } from "./batch-summary.js";
import { details, documentsTable, LINE_GROUPS, linesTable } from "./batch-tabs.js";
import { deleteBatch } from "./deleting.js";
import { runBadge } from "./progress.js";
import { shortagesTab } from "./shortages.js";

const REFRESH_MS = 1_000;
// No event of the batch tells of a mail, of stock, or of a document that is voided by itself.
const SWEEP_MS = 10_000;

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

const EXPORTS = {
  "lines.csv": "Lines as CSV",
  "lines.jsonl": "Lines as JSON Lines",
  "documents.csv": "Documents as CSV",
  "documents.jsonl": "Documents as JSON Lines",
};

/** The buttons that depend on where the batch stands. @param {Batch} batch @param {(batch: Batch) => void} show */
function controlButtons({ id, number, canRetry, canPause, canResume, canCancel }, show) {
  /** @param {typeof RETRY} mutation */
  const control = (mutation) => async () => show((await change(mutation, { id })).batch);
  const cancel = () =>
    confirmed(
      `Cancel ${number}?`,
      "Lines that have not run are released. Documents that were already made stay.",
      "Cancel batch",
      control(CANCEL),
    );
  return [
    canRetry && button("Retry failed lines", control(RETRY), "primary"),
    canResume && button("Resume", control(RESUME), { class: "primary", name: "pause" }),
    canPause && button("Pause", control(PAUSE), { name: "pause" }),
    canCancel && button("Cancel batch", cancel),
  ];
}

/** @param {Batch} batch */
function exportMenu({ id, number }) {
  /** @param {string} file */
  const download = (file) => downloadLarge(`/batches/${id}/${file}`, `${number}-${file}`);
  return menu(
    "Export",
    Object.entries(EXPORTS).map(([file, label]) => button(label, () => download(file))),
  );
}

/** @param {Visit} visit */
export async function batchPage({ id, query, viewer, signal }) {
  const [found, firstOutcome] = await Promise.all([ask(BATCH, { id }, signal), loadOutcome(id, signal)]);
  if (!found.batch) return notFound("Batch");
  let batch = found.batch;
  let outcome = firstOutcome;
  // The URL may hold anything.
  let group = Object.keys(LINE_GROUPS).find((each) => each === query.get("status")) ?? "";
  /** @type {string | null} */
  let reason = batch.problems.find((each) => each.reason === query.get("reason"))?.reason ?? null;
  let refreshTab = () => {};
  const [status, controls] = [h("span", { role: "status" }), h("span", "contents")];
  const progress = h("section", { class: "card padded stack", "aria-label": "Progress" });
  const documents = h("section", { class: "card padded stack document-head", "aria-label": "What it made" });
  const [voiding, problems] = [h("div"), h("section", { class: "stack", "aria-label": "Problems by cause" })];
  const printer = printerOf(found.conversions, batch.targetKind);
  const conversion = found.conversions.find(({ key }) => key === batch.conversionKey);
  const nextTabSignal = supersedingSignals(signal);

  const showGone = () => draw(page, notFound("Batch"));

  async function refresh() {
    refreshTab();
    outcome = await loadOutcome(id, signal);
    if (!outcome) return showGone();
    show(batch);
    if (outcome.mailCounts.waiting) refreshSoon();
  }
  const refreshSoon = paced(refresh, REFRESH_MS, signal);

  /** @param {string} newGroup @param {string | null} newReason */
  function showLines(newGroup, newReason) {
    [group, reason] = [newGroup, newReason];
    updateQuery({ status: group, reason });
    lists.open("lines");
  }

  /** @param {string} tab @param {AbortSignal} until @returns {{ list: { element: Node, refresh(): void }, tools?: Child }} */
  function listing(tab, until) {
    if (tab === "stock") return shortagesTab(batch, viewer, until);
    if (tab === "documents") return { list: documentsTable(id, viewer, until) };
    if (tab === "activity") return { list: activityList({ batchId: id }, until) };
    const tools = [
      segments("Line status", LINE_GROUPS, reason ?? group, (name) => showLines(name, null)),
      reason && h("b", "", `Cause: ${words(reason)}`),
    ];
    return { list: linesTable(id, group, reason, until), tools };
  }

  const names = {
    lines: "Lines",
    ...(conversion?.checksStock && { stock: "Stock" }),
    documents: "Documents",
    activity: "Activity",
    details: "Details",
  };
  const lists = tabs(names, (tab, panel) => {
    const tabSignal = nextTabSignal();
    updateQuery({ tab: tab === "lines" ? null : tab });
    if (tab === "details") {
      refreshTab = () => patch(panel, details(batch, conversion));
      return draw(panel, details(batch, conversion));
    }
    const { list, tools } = listing(tab, tabSignal);
    refreshTab = () => list.refresh();
    draw(panel, tools && h("div", "toolbar", tools), list.element);
  });

  function reveal() {
    lists.element.scrollIntoView({ behavior: "smooth" });
    [...lists.element.querySelectorAll("button")]
      .find((each) => each.ariaSelected === "true")
      ?.focus({ preventScroll: true });
  }

  /** @param {string} cause */
  function showCause(cause) {
    showLines("", cause);
    reveal();
  }

  function showStock() {
    lists.open("stock");
    reveal();
  }

  /** @param {Batch} state */
  function show(state) {
    if (state.version < batch.version) return;
    if (state.version > batch.version) refreshSoon();
    batch = state;
    patch(status, runBadge(batch));
    patch(controls, controlButtons(batch, show));
    patch(voiding, voidNotice(batch));
    patch(progress, counts(batch));
    patch(documents, outcome && documentsSummary(batch, outcome, viewer, printer, refreshSoon));
    patch(
      problems,
      batch.problems.map((each) =>
        problemNotice(each, showCause, conversion?.checksStock ? showStock : null),
      ),
    );
  }

  const header = pageHeader(batch.number, {
    above: link(address("runs"), "Runs"),
    beside: status,
    below: [batch.label, place(batch)].filter(Boolean).join(" · "),
    actions: [
      controls,
      exportMenu(batch),
      hasRole(viewer, "OPERATOR") &&
        button("Delete", () => deleteBatch(batch).then(() => void refreshSoon())),
    ],
  });
  const page = h("div", "stack", header, voiding, progress, problems, documents, lists.element);
  show(batch);
  lists.open(query.get("tab"));
  every(SWEEP_MS, signal, refreshSoon);
  follow(batch, signal, show, showGone);
  return page;
}
