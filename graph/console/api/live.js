/** One graphql-transport-ws socket for all subscriptions. It reconnects and subscribes again by itself. */

/** @import { Operation } from "#api" */
import { every } from "../ui/timing.js";
import { credential, expire } from "./session.js";

const FORBIDDEN = 4403;
const PING_MS = 10_000;
const LONGEST_WAIT_MS = 4_000;
const FINAL_ERRORS = ["BATCH_DELETED", "NOT_FOUND"];

/** Fires "lost" and "restored". */
export const connection = new EventTarget();

/** @typedef {{ payload: object, next: (data: any) => void, end: (errorCode?: string) => void }} Listener */

/** @type {Map<string, Listener>} */
const listeners = new Map();
/** @type {WebSocket | null} */
let ready = null;
let failures = 0;
let lastId = 0;

/** @param {string} id */
function start(id) {
  const listener = listeners.get(id);
  if (listener) ready?.send(JSON.stringify({ id, type: "subscribe", payload: listener.payload }));
}

/** @param {{ id: string, type: string, payload: any }} message */
function deliver({ id, type, payload }) {
  const listener = listeners.get(id);
  if (!listener) return;
  if (type === "next") return void (payload.data && listener.next(payload.data));
  const code = payload?.[0].extensions?.code;
  if (code === "UNAUTHENTICATED") return expire();
  if (type === "error" && !FINAL_ERRORS.includes(code)) {
    const socket = ready; // a newer socket will have started it already
    return void setTimeout(() => socket === ready && start(id), LONGEST_WAIT_MS);
  }
  listeners.delete(id);
  listener.end(code);
}

export function connect() {
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/graphql`, "graphql-transport-ws");
  let heard = true;
  // A phone that changes network leaves a socket that looks open. Only silence gives it away.
  const watchdog = setInterval(() => {
    if (!heard) return drop();
    heard = false;
    ready?.send('{"type":"ping"}');
  }, PING_MS);

  function drop() {
    clearInterval(watchdog);
    socket.onclose = socket.onmessage = ready = null;
    socket.close();
    connection.dispatchEvent(new Event("lost"));
    setTimeout(connect, Math.min(250 * 2 ** failures++, LONGEST_WAIT_MS) * (1 - Math.random() / 2));
  }

  socket.onopen = () =>
    socket.send(
      JSON.stringify({ type: "connection_init", payload: { authorization: `Bearer ${credential()}` } }),
    );
  socket.onclose = ({ code }) => (code === FORBIDDEN ? expire() : drop());
  socket.onmessage = ({ data }) => {
    heard = true;
    const message = JSON.parse(data);
    if (message.type !== "connection_ack") return deliver(message);
    ready = socket;
    for (const id of listeners.keys()) start(id);
    if (failures) connection.dispatchEvent(new Event("restored"));
    failures = 0;
  };
}

/**
 * @template T
 * @param {Operation<T>} query @param {object} variables @param {AbortSignal} signal
 * @param {(data: T) => void} next @param {Listener["end"]} [end]
 */
export function subscribe(query, variables, signal, next, end = () => {}) {
  if (signal.aborted) return;
  const id = String(++lastId);
  listeners.set(id, { payload: { query, variables }, next, end });
  start(id);
  signal.addEventListener("abort", () => {
    if (listeners.delete(id)) ready?.send(JSON.stringify({ id, type: "complete" }));
  });
}

/** Calls `refresh` after a lost connection, and every `ms` for what no event tells of. @param {number} ms @param {AbortSignal} signal @param {() => void} refresh */
export function sweep(ms, signal, refresh) {
  connection.addEventListener("restored", refresh, { signal });
  every(ms, signal, refresh);
}
