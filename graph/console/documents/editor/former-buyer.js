/** Empties the former buyer's details once an edit names another buyer, and says so. The server tells which. */

/** @import { Draft } from "../../ui/forms/inputs.js" */
/** @import { RecordForm } from "../../ui/forms/record-form.js" */
import { ask } from "../../api/http.js";
import { FORMER_BUYERS_FIELDS } from "../../operations/entering.js";
import { button } from "../../ui/controls.js";
import { draw, h } from "../../ui/dom.js";
import { notice } from "../../ui/feedback.js";
import { words } from "../../ui/format.js";

export class FormerBuyer {
  element = h("div", { hidden: true });
  /** @type {string[]} */
  #dropped = [];
  /** The fields that a person has filled again or put back, while it has the account `#keptFor`. @type {Set<string>} */
  #kept = new Set();
  /** @type {unknown} */
  #keptFor;
  #onPutBack;

  /** @param {() => unknown} onPutBack */
  constructor(onPutBack) {
    this.#onPutBack = onPutBack;
  }

  /**
   * The details come back if it names the former buyer again.
   * @param {RecordForm} form @param {Draft | null} stored @param {AbortSignal} signal
   * @returns {Promise<boolean>} whether any has just been dropped
   */
  async follow(form, stored, signal) {
    if (!stored) return false;
    const { draft } = form;
    if (this.#keptFor !== draft.account) this.#kept.clear();
    this.#keptFor = draft.account;
    for (const key of this.#dropped) if (isFilled(draft[key])) this.#kept.add(key);
    const before = this.#dropped.filter((key) => !this.#kept.has(key));
    const undropped = Object.entries(draft).filter(([key]) => !before.includes(key));
    const details = undropped.filter(([key]) => key.startsWith("account"));
    const input = { ...stored, ...Object.fromEntries(details) };
    const isRenamed = ["account", "accountName"].some((key) => (input[key] ?? "") !== (stored[key] ?? ""));
    const answer = isRenamed ? await ask(FORMER_BUYERS_FIELDS, { input, expected: stored }, signal) : null;
    if (signal.aborted) return false;
    const isUntouched = (/** @type {string} */ key) =>
      before.includes(key) ? !isFilled(draft[key]) : String(draft[key]) === String(stored[key]);
    const stale = (answer?.formerBuyersFields ?? []).filter((key) => !this.#kept.has(key));
    this.#drop(form, stored, stale.filter(isUntouched));
    return this.#dropped.some((key) => !before.includes(key));
  }

  /** @param {RecordForm} form @param {Draft} stored @param {string[]} keys */
  #drop(form, stored, keys) {
    for (const key of this.#dropped) if (!isFilled(form.draft[key])) fill(form, key, stored[key]);
    for (const key of keys) fill(form, key, null);
    this.#dropped = keys;
    const putBack = () => {
      for (const key of keys) this.#kept.add(key);
      this.#drop(form, stored, []);
      this.#onPutBack();
    };
    const listed = keys.map((key) => `${words(key)}: ${stored[key]}`).join("; ");
    const text = [h("b", "", "It names another buyer now, so these are removed. "), listed];
    this.element.hidden = !keys.length;
    draw(this.element, keys.length > 0 && notice("warn", text, button("Put them back", putBack)));
  }
}

/**
 * The fields that were typed for a buyer whom someone else has replaced meanwhile.
 * @param {Draft} seen @param {Draft} mine as an input @param {Draft} theirs @returns {Promise<string[]>}
 */
export async function typedForFormerBuyer(seen, mine, theirs) {
  const { account, accountName } = theirs;
  if (account === seen.account && accountName === seen.accountName) return [];
  const input = { ...mine, account, accountName };
  const { formerBuyersFields } = await ask(FORMER_BUYERS_FIELDS, { input, expected: mine });
  return formerBuyersFields.filter((/** @type {string} */ key) => String(mine[key]) !== String(seen[key]));
}

/** @param {unknown} value */
const isFilled = (value) => (value ?? "") !== "";

/** @param {RecordForm} form @param {string} key @param {unknown} value */
function fill(form, key, value) {
  form.draft[key] = value;
  const box = /** @type {HTMLInputElement | undefined} */ (form.control(key));
  if (box) box.value = String(value ?? "");
}
