/** Views and their URLs, which live in the fragment: #/batches/7?tab=lines. */

/** @import { Viewer } from "../api/types.js" */
/** @import { Child } from "../ui/dom.js" */
import { draw } from "../ui/dom.js";
import { errorState, loading } from "../ui/feedback.js";
import { pageHeader } from "../ui/page.js";
import { supersedingSignals } from "../ui/timing.js";

/**
 * @typedef {object} Visit
 * @property {string} id the path's second part, or ""
 * @property {URLSearchParams} query
 * @property {Viewer} viewer
 * @property {AbortSignal} signal aborts when the user leaves
 */
/** @typedef {(visit: Visit) => Child | Promise<Child>} View */

/** @param {string} section @param {string} [id] @param {URLSearchParams} [query] */
export const address = (section, id, query) =>
  `#/${section}${id ? `/${encodeURIComponent(id)}` : ""}${query?.size ? `?${query}` : ""}`;

function current() {
  const { pathname, searchParams } = new URL(location.hash.replace(/^#\/*/, "/"), location.origin);
  const [, section, id = ""] = pathname.split("/");
  return { section, id, query: searchParams };
}

/** Records a view's state in its URL, without drawing it again. @param {URLSearchParams} query */
export function setQuery(query) {
  const { section, id } = current();
  history.replaceState(history.state, "", address(section, decodeURIComponent(id), query));
}

/** @param {Record<string, string | null>} changes an empty value removes its name */
export function updateQuery(changes) {
  const { query } = current();
  for (const [name, value] of Object.entries(changes)) {
    if (value) query.set(name, value);
    else query.delete(name);
  }
  setQuery(query);
}

/** @param {HTMLElement} main @param {Viewer} viewer @param {(section: string) => View} enter */
export function startRouter(main, viewer, enter) {
  const nextSignal = supersedingSignals();

  async function show() {
    const { section, id, query } = current();
    const signal = nextSignal();
    for (const open of document.querySelectorAll("dialog")) open.close();
    draw(main, loading());
    let content;
    try {
      content = await enter(section)({ id: decodeURIComponent(id), query, viewer, signal });
    } catch (error) {
      content = [pageHeader("Something went wrong"), errorState(error, show)];
    }
    if (signal.aborted) return;
    draw(main, content);
    const heading = main.querySelector("h1");
    document.title = `${heading?.textContent} · Batchwright`;
    heading?.focus({ preventScroll: true });
  }

  addEventListener("hashchange", show);
  show();
}
