/** Telling the user how things stand: loading, empty, failed, done. */

/** @import { Child } from "./dom.js" */
import { Refused, Unanswered } from "../api/http.js";
import { connection } from "../api/live.js";
import { h } from "./dom.js";
import { number, words } from "./format.js";

const TOAST_MS = 6_000;
const TONES = {
  good: ["COMPLETED", "SUCCEEDED", "CONFIRMED", "ACTIVE"],
  bad: ["FAILED", "VOID", "INVALID", "UNAVAILABLE", "STOPPED", "VOIDED"],
  warn: [
    "COMPLETED_WITH_ERRORS",
    "PAUSED",
    "ON_HOLD",
    "CANCELLING",
    "SHORT_OF_STOCK",
    "NOT_USABLE",
    "VOIDING",
    "PARTLY_VOIDED",
  ],
  busy: ["PROCESSING", "RUNNING", "QUEUED", "SCHEDULED"],
};

export const toasts = h("div", { class: "toasts", role: "status" });

/** @param {string} tone good, bad, warn, busy or plain @param {string} text */
export const badge = (tone, text) => h("span", `badge ${tone}`, text);

/** @param {string} status */
export function statusBadge(status) {
  const [tone] = Object.entries(TONES).find(([, statuses]) => statuses.includes(status)) ?? ["plain"];
  return badge(tone, words(status));
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {string} message @param {"good" | "bad"} [tone] */
export function toast(message, tone = "good") {
  const element = h("p", `toast ${tone}`, message);
  toasts.append(element);
  setTimeout(() => element.remove(), tone === "bad" ? 2 * TOAST_MS : TOAST_MS);
}

/** @param {"good" | "bad" | "warn" | "busy"} tone @param {Child} content @param {Child[]} actions */
export const notice = (tone, content, ...actions) =>
  h(
    "div",
    { class: `notice ${tone}`, role: tone === "bad" ? "alert" : "status" },
    h("div", "", content),
    actions.some(Boolean) && h("div", "actions", actions),
  );

/** @param {Child[]} items empty ones are left out */
export const bullets = (items, look = "messages") =>
  h(
    "ul",
    look,
    items.map((item) => item && h("li", "", item)),
  );

/** @param {{ message: string }[]} entries */
export const messageList = (entries, most = 3) =>
  bullets([
    ...entries.slice(0, most).map(({ message }) => message),
    entries.length > most && `and ${number(entries.length - most)} more`,
  ]);

/** @param {unknown} error */
export const errorNotice = (error) =>
  notice("bad", [
    messageOf(error),
    error instanceof Refused && error.errors.length > 1 && messageList(error.errors.slice(1)),
  ]);

export const loading = (text = "Loading…") => h("p", { class: "state loading", role: "status" }, text);

/** @param {string} title @param {string} advice @param {Child[]} actions */
export const emptyState = (title, advice, ...actions) =>
  h(
    "div",
    "state",
    h("h2", "", title),
    h("p", "", advice),
    actions.some(Boolean) && h("div", "actions", actions),
  );

/** It also tries again by itself when the connection comes back. @param {unknown} error @param {() => void} retry */
export function errorState(error, retry) {
  const again = h("button", { type: "button", onclick: retry }, "Try again");
  const state = emptyState("This could not be loaded", messageOf(error), again);
  if (error instanceof Unanswered)
    connection.addEventListener("restored", () => state.isConnected && retry(), { once: true });
  return h("div", { role: "alert" }, state);
}
