/** A form over a stored record. It sends only what was changed, and words a refusal with its own labels. */

/** @import { UserError } from "../../api/types.js" */
/** @import { Attributes } from "../dom.js" */
/** @import { Choices, Draft } from "./inputs.js" */
import { Refused } from "../../api/http.js";
import { h } from "../dom.js";
import { words } from "../format.js";
import { checkbox, decimalInput, field, input, select } from "./inputs.js";

/** The entries of `draft` that differ from `stored`. @param {Draft} stored @param {Draft} draft */
export function changedFields(stored, draft) {
  const written = (/** @type {unknown} */ value) => JSON.stringify(value ?? null);
  return Object.fromEntries(
    Object.entries(draft).filter(([key, value]) => written(value) !== written(stored[key])),
  );
}

export class RecordForm {
  /** @type {Map<string, { label: string, control: HTMLElement }>} */
  #fields = new Map();
  #stored;

  /** @param {Draft} stored @param {Draft} [draft] what it edits, if that is not a new copy */
  constructor(stored, draft = structuredClone(stored)) {
    this.#stored = stored;
    this.draft = draft;
  }

  /** @param {string} key */
  control(key) {
    return this.#fields.get(key)?.control;
  }

  /** So that saving never undoes what someone else has changed meanwhile. */
  get changes() {
    return changedFields(this.#stored, this.draft);
  }

  /** What the changed fields held, so that the server can refuse to overwrite another value. */
  get expected() {
    return Object.fromEntries(Object.keys(this.changes).map((key) => [key, this.#stored[key] ?? null]));
  }

  /** @param {string} key @param {string} label @param {HTMLElement} control @param {string} [hint] */
  add(key, label, control, hint) {
    this.#fields.set(key, { label, control });
    control.addEventListener("input", () => (control.ariaInvalid = null));
    return field(label, control, hint);
  }

  /** @param {string} key @param {string} label @param {string} [hint] @param {Attributes} [attributes] */
  text(key, label, hint, attributes) {
    return this.add(key, label, input(this.draft, key, attributes), hint);
  }

  /** @param {string} key @param {string} label @param {string} [hint] @param {Attributes} [attributes] */
  decimal(key, label, hint, attributes) {
    return this.add(key, label, decimalInput(this.draft, key, attributes), hint);
  }

  /** @param {string} key @param {string} label @param {string} [hint] */
  lines(key, label, hint) {
    const box = h(
      "textarea",
      { rows: 2, oninput: () => (this.draft[key] = box.value || null) },
      this.draft[key],
    );
    return this.add(key, label, box, hint);
  }

  /** A stored value stays a choice. @param {string} key @param {string} label @param {Choices} choices @param {string} [hint] */
  choice(key, label, choices, hint) {
    const value = this.draft[key];
    /** @type {Choices} */
    const own = value && !choices.some(([each]) => each === value) ? [[value, value]] : [];
    return this.add(key, label, select(this.draft, key, [...choices, ...own]), hint);
  }

  /** @param {string} key @param {string} label */
  tick(key, label) {
    return checkbox(this.draft, key, label);
  }

  /** A refusal puts the keyboard on the field that it names. @template T @param {Promise<T>} saving */
  async saved(saving) {
    try {
      return await saving;
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      throw new Refused(error.errors.map((each) => ({ ...each, message: this.#blame(each) })));
    }
  }

  /** @param {UserError} error @returns {string} its message, with the field's label for the server's name */
  #blame({ message, path }) {
    const key = path?.find((step) => this.#fields.has(step)) ?? "";
    const found = this.#fields.get(key);
    if (!found) return message;
    found.control.ariaInvalid = "true";
    found.control.focus();
    return message.replace(new RegExp(`^${words(key)}\\b`, "i"), found.label);
  }
}
