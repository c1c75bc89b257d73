/** Views and their URLs, which live in the fragment: #/batches/7?tab=lines. */

/** @import { Viewer } from "../api/types.js" */
/** @import { Child } from "../ui/dom.js" */
import { draw } from "../ui/dom.js";
import { errorState, loading } from "../ui/feedback.js";
import { pageHeader } from "../ui/page.js";
import { supersedingSignals } from "../ui/timing.js";
import { leaveOrStay } from "./leaving.js";

/**
 * @typedef {object} Visit
 * @property {string} id the path's second part, or ""
 * @property {URLSearchParams} query
 * @property {Viewer} viewer
 * @property {AbortSignal} signal aborts when the user leaves
 * @property {() => Promise<void>} reload draws the view afresh, where the user is
 */
/** @typedef {(visit: Visit) => Child | Promise<Child>} View */

/** @param {string} section @param {string} [id] @param {ConstructorParameters<typeof URLSearchParams>[0]} [query] */
export function address(section, id, query) {
  const search = String(new URLSearchParams(query));
  return `#/${section}${id ? `/${encodeURIComponent(id)}` : ""}${search && `?${search}`}`;
}

/** A broken escape stays as it is, and so names nothing. @param {string} text */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function current() {
  const { pathname, searchParams } = new URL(location.hash.replace(/^#\/*/, "/"), location.origin);
  const [, section, id = ""] = pathname.split("/");
  return { section, id: decoded(id), query: searchParams };
}

/** Records a view's state in its URL, without drawing it again. @param {URLSearchParams} query */
export function setQuery(query) {
  const { section, id } = current();
  history.replaceState(history.state, "", address(section, id, query));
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

  /** Resolves to whether the user is still there. */
  async function render() {
    const { section, id, query } = current();
    const signal = nextSignal();
    const reload = async () => void (current().section === section && (await render()));
    let content;
    try {
      content = await enter(section)({ id, query, viewer, signal, reload });
    } catch (error) {
      content = [pageHeader("Something went wrong"), errorState(error, show)];
    }
    if (signal.aborted) return false;
    draw(main, content);
    document.title = `${main.querySelector("h1")?.textContent} · Batchwright`;
    return true;
  }

  async function show() {
    for (const open of document.querySelectorAll("dialog")) open.close();
    draw(main, loading());
    if (await render()) main.querySelector("h1")?.focus({ preventScroll: true });
  }

  addEventListener("hashchange", (event) => leaveOrStay(event, show));
  show();
}
