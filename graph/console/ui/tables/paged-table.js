/** A table over one of the API's lists, which loads a page at a time. */

/** @import { Page } from "../../api/types.js" */
/** @import { Child } from "../dom.js" */
/** @import { Column } from "./table.js" */
import { noteSeenAgain } from "../../api/seen.js";
import { button } from "../controls.js";
import { draw, h, patch } from "../dom.js";
import { errorState, loading } from "../feedback.js";
import { counted, number, plural, words } from "../format.js";
import { supersedingSignals } from "../timing.js";
import { keepPlace } from "./going-back.js";
import { table, tableRows } from "./table.js";

const PAGE_SIZE = 50;
const LARGEST_PAGE = 1_000;

/**
 * @template T
 * @typedef {object} Listing
 * @property {string} noun what one row is
 * @property {Column<T>[]} columns
 * @property {(page: { first: number, after?: string | null }, signal: AbortSignal) =>
 *   Promise<Page<T> | undefined>} load undefined if the list's owner is gone
 * @property {(signal: AbortSignal) => Promise<number>} [count] where counting is slow, so rows need not wait
 * @property {() => Child} empty
 * @property {AbortSignal} signal
 * @property {boolean} [holdsControls] a refresh then leaves alone each row whose data is the same
 * @property {() => void} [onRows] called after the rows or the total have changed
 */

/** @template T */
export class PagedTable {
  element = h("div");
  /** @type {T[]} */
  rows = [];
  /** Null until it is known. @type {number | null} */
  total = null;
  /** @type {string | null} */
  #cursor = null;
  #body = h("tbody");
  #footer = h("div", "table-footer");
  #loading = false;
  #stale = false;
  #listing;
  #nextSignal;

  /** @param {Listing<T>} listing */
  constructor(listing) {
    this.#listing = listing;
    this.#nextSignal = supersedingSignals(listing.signal);
    const place = keepPlace(listing.noun, () => this.rows.length, listing.signal);
    this.reload(place?.rows).then(place?.restore);
  }

  /** Starts again from the first page. */
  async reload(rows = 0) {
    this.rows = [];
    this.total = null;
    draw(this.element, loading());
    try {
      await this.#load(Math.max(rows, PAGE_SIZE));
      this.#count();
    } catch (error) {
      draw(
        this.element,
        errorState(error, () => this.reload()),
      );
    }
  }

  /** Brings the rows up to date in place. If that fails, the old ones stay until the next time. */
  refresh() {
    if (this.#loading) this.#stale = true;
    else if (this.rows.length <= LARGEST_PAGE)
      this.#load(Math.max(this.rows.length, PAGE_SIZE)).then(
        () => this.#count(),
        () => {},
      );
  }

  redraw() {
    patch(this.#body, tableRows(this.#listing.columns, this.rows));
  }

  /** @param {number} first @param {string | null} [after] */
  async #load(first, after) {
    const signal = this.#nextSignal();
    [this.#loading, this.#stale] = [true, false];
    try {
      const page = await this.#fetch(first, after, signal);
      if (!signal.aborted) this.#show(page, Boolean(after));
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      if (!signal.aborted) {
        this.#loading = false;
        if (this.#stale) this.refresh();
      }
    }
  }

  /** @param {number} first @param {string | null | undefined} after @param {AbortSignal} signal @returns {Promise<Page<T> | undefined>} */
  async #fetch(first, after, signal) {
    const page = await this.#listing.load({ first: Math.min(first, LARGEST_PAGE), after }, signal);
    if (first <= LARGEST_PAGE || !page?.pageInfo.hasNextPage) return page;
    const rest = await this.#fetch(first - LARGEST_PAGE, page.pageInfo.endCursor, signal);
    return rest && { ...rest, nodes: [...page.nodes, ...rest.nodes] };
  }

  /** @param {Page<T> | undefined} page @param {boolean} follows */
  #show(page, follows) {
    const { noun, columns, empty, holdsControls } = this.#listing;
    const [before, nodes] = [this.rows, page?.nodes ?? []];
    this.rows = follows ? [...this.rows, ...nodes] : nodes;
    this.#cursor = page?.pageInfo.hasNextPage ? page.pageInfo.endCursor : null;
    this.total = this.#cursor ? (page?.totalCount ?? this.total) : this.rows.length;
    if (!this.rows.length) draw(this.element, empty());
    else if (follows) this.#body.append(...tableRows(columns, nodes));
    else if (!this.element.contains(this.#body)) {
      const shown = table(words(plural(noun)), columns, nodes);
      this.#body = shown.getElementsByTagName("tbody")[0];
      draw(this.element, shown, this.#footer);
    } else if (holdsControls) this.#replaceChanged(before);
    else this.redraw();
    this.#showFooter();
  }

  /** @param {T[]} before the rows that are on the screen */
  #replaceChanged(before) {
    const lines = [...this.#body.rows];
    const old = new Map(before.map((row, index) => [JSON.stringify(row), { row, line: lines[index] }]));
    const wanted = this.rows.map(
      (row) => old.get(JSON.stringify(row)) ?? { row, line: tableRows(this.#listing.columns, [row])[0] },
    );
    const kept = new Set(wanted.map(({ line }) => line));
    for (const line of lines) if (!kept.has(line)) line.remove();
    wanted.forEach(({ row, line }, index) => {
      noteSeenAgain(/** @type {object} */ (row), /** @type {object} */ (this.rows[index]));
      if (this.#body.rows[index] !== line) this.#body.insertBefore(line, this.#body.rows[index] ?? null);
    });
    this.rows = wanted.map(({ row }) => row);
  }

  /** The rows are of use without a total, so a failure here is not shown. */
  async #count() {
    const { count, signal } = this.#listing;
    if (!count || !this.#cursor || signal.aborted) return;
    const total = await count(signal).catch(() => this.total);
    if (signal.aborted || !this.#cursor) return;
    this.total = total;
    this.#showFooter();
  }

  #showFooter() {
    const { noun, onRows } = this.#listing;
    const cursor = this.#cursor;
    const ofTotal = this.total === null ? `many ${plural(noun)}` : counted(this.total, noun);
    draw(
      this.#footer,
      h("span", "", cursor && `${number(this.rows.length)} of `, ofTotal),
      cursor && button("Show more", () => this.#load(2 * PAGE_SIZE, cursor)),
    );
    onRows?.();
  }
}
