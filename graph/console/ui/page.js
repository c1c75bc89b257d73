/** The parts that pages are laid out with. */

/** @import { Child } from "./dom.js" */
import { h } from "./dom.js";
import { emptyState } from "./feedback.js";

/** @param {string} href @param {Child} text */
export const link = (href, text, look = "") => h("a", { href, class: look || null }, text);

/** @param {string} title @param {{ above?: Child, beside?: Child, below?: Child, actions?: Child }} [parts] */
export const pageHeader = (title, { above, beside, below, actions } = {}) =>
  h(
    "div",
    "page-header",
    h(
      "div",
      "",
      above && h("p", "trail", above),
      h("div", "title", h("h1", { tabindex: -1 }, title), beside),
      below && h("p", "muted", below),
    ),
    h("div", "actions", actions),
  );

/** @param {Child[]} content */
export const card = (...content) => h("section", "card", content);

/** @param {string} title @param {Child[]} content */
export const panel = (title, ...content) => h("section", "card padded stack", h("h2", "", title), content);

/** @param {Record<string, Child>} entries label → value @param {string} [look] */
export const facts = (entries, look = "facts") =>
  h(
    "dl",
    look,
    Object.entries(entries).map(([label, value]) =>
      h("div", "", h("dt", "", label), h("dd", "", value || value === 0 ? value : "–")),
    ),
  );

/** A few figures, large. @param {Record<string, Child>} entries */
export const figures = (entries) => facts(entries, "figures");

/** @param {string} title @param {string} advice @param {Child[]} actions */
export const deadEnd = (title, advice, ...actions) => [
  pageHeader(title),
  h("div", "card", emptyState("There is nothing to show here", advice, ...actions)),
];

/** @param {string} thing */
export const notFound = (thing) =>
  deadEnd(
    `${thing} not found`,
    "It may have been deleted, or your key may not cover it.",
    link("#/runs", "Go to runs", "button"),
  );
