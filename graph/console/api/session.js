/** The credential that this tab is signed in with. */

const NAME = "batchwright.credential";
const LINKED = "batchwright.linked";
const SIGN_OUT_REASON = "batchwright.farewell";

/** Where a credential may be. The first that has one counts. @type {[Storage, string][]} */
const PLACES = [
  [sessionStorage, LINKED],
  [sessionStorage, NAME],
  [localStorage, NAME],
];

let isLeaving = false;

export const credential = () => PLACES.map(([store, name]) => store.getItem(name)).find(Boolean) ?? null;

// A tab must never go on showing one user's data under another's credential.
addEventListener("storage", ({ key }) => key === NAME && !sessionStorage.getItem(NAME) && location.reload());

/** @param {string} secret @param {boolean} outlivesTab */
export function keepCredential(secret, outlivesTab) {
  (outlivesTab ? localStorage : sessionStorage).setItem(NAME, secret);
}

/** Tries the key of a `#key=…` link, and takes it out of the address bar and the tab's history. */
export function tryLinkedKey() {
  const key = location.hash.match(/^#key=([!-~]+)$/)?.[1];
  if (!key) return false;
  sessionStorage.setItem(LINKED, key);
  history.replaceState(history.state, "", location.pathname);
  return true;
}

/** Only a link that the server has accepted replaces the tab's sign-in. */
export function adoptLinkedKey() {
  const key = sessionStorage.getItem(LINKED);
  if (key) keepCredential(key, false);
  sessionStorage.removeItem(LINKED);
}

/** Reloads the page, so that nothing of this user's data stays in memory. */
function leave() {
  isLeaving = true;
  location.reload();
}

export function signOut() {
  for (const [store, name] of PLACES) store.removeItem(name);
  leave();
}

/** Forgets the credential that the server has refused, and no other. */
export function expire() {
  if (isLeaving) return;
  const [refused, wasLinked] = [credential(), sessionStorage.getItem(LINKED)];
  for (const [store, name] of PLACES) if (store.getItem(name) === refused) store.removeItem(name);
  const what = wasLinked ? "The key in that link" : "Your key or token";
  sessionStorage.setItem(SIGN_OUT_REASON, `${what} is unknown, expired or revoked.`);
  leave();
}

export function takeSignOutReason() {
  const reason = sessionStorage.getItem(SIGN_OUT_REASON);
  sessionStorage.removeItem(SIGN_OUT_REASON);
  return reason;
}
