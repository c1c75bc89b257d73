/** Requests to the API, and the two ways in which they fail. */

/** @import { Operation } from "#api" */
/** @import { Page, UserError } from "./types.js" */
import { capitalised, words } from "../ui/format.js";
import { connection } from "./live.js";
import { newestSeen, noteSeen, SEEN } from "./seen.js";
import { credential, expire } from "./session.js";

/** @template T @typedef {{ [K in keyof T]: NonNullable<T[K]> }} Filled */

const PATIENCE_MS = 60_000;
const BAD_VARIABLE = /^Variable '\$/;
const BAD_VALUE = "Something that you typed, or that is in this page's address, is not a valid value.";

/** @type {Map<string, string | undefined>} what was seen when each change that got no answer was first sent */
const unanswered = new Map();

/** No answer came, so the request may or may not have been carried out. */
export class Unanswered extends Error {
  constructor(message = "The server did not answer. Check your connection and try again.") {
    super(message);
  }
}

/** The server said no. */
export class Refused extends Error {
  /** @param {UserError[]} errors @param {any} [body] the whole answer */
  constructor(errors, body) {
    super(errors[0].message);
    this.errors = errors;
    this.body = body;
  }
}

/** @param {unknown} error @param {string} code */
export const isRefusedAs = (error, code) => error instanceof Refused && error.errors[0].code === code;

/** The server begins a message about one value with its name in lower case. @param {UserError} error */
function worded(error) {
  const name = error.path?.findLast((step) => Number.isNaN(Number(step)));
  if (!name || !error.message.startsWith(`${words(name).toLowerCase()} `)) return error;
  return { ...error, message: capitalised(error.message) };
}

/** @param {{ errors: { message: string, extensions?: { code?: string } }[] }} body */
function failure(body) {
  const errors = body.errors.map(({ message, extensions }) => ({
    message: BAD_VARIABLE.test(message) ? BAD_VALUE : message,
    code: extensions?.code ?? "",
  }));
  return errors[0].code === "UNAVAILABLE" ? new Unanswered(errors[0].message) : new Refused(errors, body);
}

/** @param {string} path @param {RequestInit} init @param {"json" | "blob"} form @returns {Promise<any>} */
export async function request(path, init, form) {
  const headers = { authorization: `Bearer ${credential()}`, ...init.headers };
  let response, body;
  try {
    response = await fetch(path, { ...init, headers });
    body = await response[response.ok ? form : "json"]();
  } catch {
    throw new Unanswered();
  }
  noteSeen(body?.data, response.headers.get(SEEN));
  if (response.ok) return body;
  if (response.status === 401) expire();
  throw body.errors ? failure(body) : new Unanswered();
}

/**
 * @template T
 * @param {Operation<T>} query @param {object} [variables] @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
export async function ask(query, variables = {}, signal, patienceMs = PATIENCE_MS, seen = "ask") {
  const [patience, outdated] = [new AbortController(), new AbortController()];
  const timer = setTimeout(() => patience.abort(), patienceMs);
  // A question that went out over a connection that has died is asked again as soon as there is a new one.
  if (query.startsWith("query"))
    connection.addEventListener("restored", () => outdated.abort(), { signal: patience.signal });
  const init = {
    method: "POST",
    headers: { "content-type": "application/json", [SEEN]: seen },
    body: JSON.stringify({ query, variables }),
    signal: AbortSignal.any([patience.signal, outdated.signal, ...(signal ? [signal] : [])]),
  };
  try {
    const body = await request("/graphql", init, "json");
    if (body.errors) throw failure(body);
    return body.data;
  } catch (error) {
    if (outdated.signal.aborted) return ask(query, variables, signal, patienceMs);
    throw error;
  } finally {
    clearTimeout(timer);
    patience.abort();
  }
}

/**
 * Runs a mutation whose one field has the alias `payload`, and throws its errors. Without any, no field is null.
 * It never undoes what was done after `seen`, nor does a repeat undo what followed a lost answer.
 * @template {{ errors: UserError[] }} T
 * @param {Operation<{ payload: T }>} mutation @param {object} variables
 * @param {string} [seen] from `seenWith`
 */
export async function change(mutation, variables, seen) {
  const call = JSON.stringify([mutation, variables]);
  const restsOn = unanswered.get(call) ?? seen;
  unanswered.set(call, restsOn ?? newestSeen());
  const { payload } = await ask(mutation, variables, undefined, PATIENCE_MS, restsOn);
  unanswered.delete(call);
  if (payload.errors.length) throw new Refused(payload.errors.map(worded));
  return /** @type {Filled<T>} */ (payload);
}

/**
 * Reads one of the API's lists to its end.
 * @template T @param {(after: string | null) => Promise<Page<T> | undefined>} load undefined if the list's owner is gone
 */
export async function everyNode(load) {
  /** @type {T[]} */
  const nodes = [];
  let page = await load(null);
  while (page) {
    nodes.push(...page.nodes);
    page = page.pageInfo.hasNextPage ? await load(page.pageInfo.endCursor) : undefined;
  }
  return nodes;
}
