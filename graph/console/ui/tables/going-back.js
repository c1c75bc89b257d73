/** Where the user was in each page of the tab's history, so that Back returns there. */

/** @typedef {{ rows: Map<string, number>, top: number, link: string | null }} Place */

/** By history entry. @type {Map<string, Place>} */
const left = new Map();
/** The lists on the screen. @type {Set<{ name: string, rows: () => number }>} */
const lists = new Set();
/** @type {Place | undefined} */
let returnedTo;

/** @returns {string} */
function currentEntry() {
  if (!history.state?.entry) history.replaceState({ entry: `${Date.now()}-${Math.random()}` }, "");
  return history.state.entry;
}

let entry = currentEntry();
// The browser would scroll before the rows are there.
history.scrollRestoration = "manual";

// This comes before "hashchange", so the page that is being left is still on the screen.
addEventListener("popstate", () => {
  const rows = new Map([...lists].map(({ name, rows }) => [name, rows()]));
  left.set(entry, { rows, top: scrollY, link: document.activeElement?.getAttribute("href") ?? null });
  entry = currentEntry();
  returnedTo = left.get(entry);
});

/**
 * Follows a list until `signal` aborts. If the user has just come back to it, gives how many rows it had, and
 * what to call once they are drawn.
 * @param {string} name @param {() => number} rows @param {AbortSignal} signal
 */
export function keepPlace(name, rows, signal) {
  if (signal.aborted) return null;
  const list = { name, rows };
  lists.add(list);
  signal.addEventListener("abort", () => lists.delete(list));

  const place = returnedTo;
  const had = place?.rows.get(name);
  if (!place?.rows.delete(name)) return null;
  const restore = () => {
    if (signal.aborted) return;
    scrollTo(0, place.top);
    const links = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("main a"));
    [...links].find((link) => link.getAttribute("href") === place.link)?.focus({ preventScroll: true });
  };
  return { rows: had, restore };
}
