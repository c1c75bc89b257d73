/** What is ticked, and the SelectionInput that says so. */

/** @import { OPEN_LINES_document_lines_nodes as OpenLine } from "#api" */
/** @import { Conversion, Filter } from "../api/types.js" */
import { ask, everyNode } from "../api/http.js";
import { OPEN_LINES } from "../operations/converting.js";

/** Fires "change". */
export class Selection extends EventTarget {
  /** Whether every matching record is selected, but for the excluded. */
  all = false;
  /** Whether it was made of every listed line, so that a narrower list narrows it. */
  followsList = false;
  /** What it waits for before it is complete. @type {Promise<unknown> | null} */
  loading = null;
  /** Grows with every change. */
  version = 0;
  /** @type {Set<string>} */
  excluded = new Set();
  /** Records that are ticked whole. @type {Set<string>} */
  #records = new Set();
  /** Lines that are ticked by themselves. @type {Map<string, { documentId: string, quantity: string | null }>} */
  #picks = new Map();
  /** What a line's row showed as available when a quantity was typed in it. @type {Map<string, string>} */
  #typedFrom = new Map();
  /** The unticked lines of whole records, by record. @type {Map<string, Set<string>>} */
  #dropped = new Map();
  /** What the screen showed as available. @type {Map<string, { documentId: string, quantity: string }>} */
  #seen = new Map();
  /** @type {Map<string, string[]>} */
  #openLines = new Map();
  #conversion;

  /** @param {Conversion} conversion */
  constructor(conversion) {
    super();
    this.#conversion = conversion;
  }

  get recordIds() {
    return new Set([...this.#records, ...[...this.#picks.values()].map((pick) => pick.documentId)]);
  }

  get isEmpty() {
    return !this.all && !this.#records.size && !this.#picks.size;
  }

  /** Whether a line can be had without the rest of its record. */
  get takesLines() {
    return !this.all && !this.#conversion.wholeDocument;
  }

  /** Gives a function that tells how much of a record is selected. */
  coverage() {
    const picks = [...this.#picks.values()];
    const touched = this.recordIds;
    const reduced = new Set(picks.filter((pick) => pick.quantity).map((pick) => pick.documentId));
    return (/** @type {string} */ id) => {
      if (this.all) return this.excluded.has(id) ? "none" : "whole";
      if (this.#records.has(id) && !reduced.has(id) && !this.#dropped.get(id)?.size) return "whole";
      return touched.has(id) ? "part" : "none";
    };
  }

  /** @param {string} documentId @param {string} lineId */
  hasLine(documentId, lineId) {
    if (this.all) return !this.excluded.has(documentId);
    return (
      this.#picks.has(lineId) ||
      (this.#records.has(documentId) && !this.#dropped.get(documentId)?.has(lineId))
    );
  }

  /** @param {string} lineId */
  typedQuantity(lineId) {
    return this.#picks.get(lineId)?.quantity ?? null;
  }

  /** @param {string} documentId @param {OpenLine[]} lines */
  noteSeen(documentId, lines) {
    for (const { id, quantities } of lines)
      this.#seen.set(id, { documentId, quantity: quantities.available });
  }

  /** @param {OpenLine} line as its row shows it */
  noteTyping({ id, quantities }) {
    this.#typedFrom.set(id, quantities.available);
  }

  /** @param {boolean} all false selects nothing */
  reset(all = false) {
    [this.all, this.followsList, this.loading] = [all, false, null];
    for (const part of [this.excluded, this.#records, this.#picks, this.#dropped, this.#openLines])
      part.clear();
    this.#changed();
  }

  /**
   * Has `use` change the selection once the answer is there, unless a reset or a later call came first. A failure
   * selects nothing.
   * @template T @param {Promise<T>} answer @param {(answer: T) => void} use
   */
  async once(answer, use) {
    this.loading = answer;
    this.#changed();
    try {
      const given = await answer;
      if (this.loading === answer) use(given);
    } catch (error) {
      if (this.loading !== answer) return;
      this.reset();
      throw error;
    }
  }

  /** Selects these lines and no others, with any quantities typed for them. @param {{ documentId: string, lineId: string }[]} lines */
  follow(lines) {
    const quantities = lines.map(({ lineId }) => this.typedQuantity(lineId));
    this.reset();
    lines.forEach(({ documentId, lineId }, index) => {
      if (this.takesLines) this.#setLine(documentId, lineId, true, quantities[index]);
      else this.#setRecord(documentId, true);
    });
    this.followsList = true;
    this.#changed();
  }

  /** @param {string[]} ids @param {boolean} ticked */
  setRecords(ids, ticked) {
    for (const id of ids) this.#setRecord(id, ticked);
    this.#changed();
  }

  /**
   * @param {{ documentId?: string | null, lineId?: string | null }[]} lines without a lineId, a whole record
   * @param {boolean} ticked @param {string | null} [quantity] null: all that is available
   */
  setLines(lines, ticked, quantity = null) {
    for (const { documentId, lineId } of lines) {
      if (lineId) this.#picks.delete(lineId);
      if (!documentId) continue;
      if (!lineId || !this.takesLines) this.#setRecord(documentId, ticked);
      else this.#setLine(documentId, lineId, ticked, quantity);
    }
    this.#changed();
  }

  /** @param {Filter} filter @returns {Promise<object | null>} null if it comes to nothing */
  async toInput(filter) {
    const conversion = this.#conversion.key;
    if (this.all) return { conversion, allMatching: filter, excludeDocumentIds: [...this.excluded] };
    // The API cannot leave a line out of a record, so such a record is sent as its other lines.
    for (const id of this.#dropped.keys())
      if (!this.#openLines.has(id)) this.#openLines.set(id, await openLineIds(conversion, id));
    const lines = [...this.#picks].map(([lineId, { quantity }]) => ({ lineId, quantity }));
    const documentIds = [];
    for (const id of this.#records) {
      const kept = this.#openLines.get(id)?.filter((lineId) => this.hasLine(id, lineId)) ?? [];
      if (!this.#dropped.get(id)?.size) documentIds.push(id);
      else if (!kept.length) this.setRecords([id], false);
      else for (const lineId of kept) if (!this.#picks.has(lineId)) lines.push({ lineId, quantity: null });
    }
    const seen = [...this.#seen]
      .filter(([lineId, { documentId }]) => this.hasLine(documentId, lineId))
      .map(([lineId, { quantity }]) => ({ lineId, quantity }));
    const expectedAvailable = lines
      .filter(({ quantity }) => quantity)
      .map(({ lineId }) => ({ lineId, quantity: this.#typedFrom.get(lineId) }));
    return documentIds.length || lines.length
      ? { conversion, documentIds, lines, seen, expectedAvailable }
      : null;
  }

  /** @param {string} id @param {boolean} ticked */
  #setRecord(id, ticked) {
    if (this.all) return void this.excluded[ticked ? "delete" : "add"](id);
    this.#records[ticked ? "add" : "delete"](id);
    this.#dropped.delete(id);
    this.#openLines.delete(id);
    for (const [lineId, pick] of this.#picks) if (pick.documentId === id) this.#picks.delete(lineId);
  }

  /** @param {string} documentId @param {string} lineId @param {boolean} ticked @param {string | null} quantity */
  #setLine(documentId, lineId, ticked, quantity) {
    const ofWholeRecord = this.#records.has(documentId);
    if (ticked && (quantity || !ofWholeRecord)) this.#picks.set(lineId, { documentId, quantity });
    if (ticked) this.#dropped.get(documentId)?.delete(lineId);
    else if (ofWholeRecord)
      this.#dropped.set(documentId, (this.#dropped.get(documentId) ?? new Set()).add(lineId));
  }

  #changed() {
    this.version++;
    this.followsList &&= !this.isEmpty;
    this.dispatchEvent(new Event("change"));
  }
}

/** @param {string} conversion @param {string} id */
async function openLineIds(conversion, id) {
  const lines = await everyNode(
    async (after) => (await ask(OPEN_LINES, { conversion, id, after })).document?.lines,
  );
  return lines.filter(({ quantities }) => Number(quantities.available)).map((line) => line.id);
}
