/** The credential that this tab is signed in with. */

const NAME = "batchwright.credential";
const SIGN_OUT_REASON = "batchwright.farewell";

export const credential = () => sessionStorage.getItem(NAME) ?? localStorage.getItem(NAME);

// A tab must never go on showing one user's data under another's credential.
addEventListener("storage", ({ key }) => key === NAME && !sessionStorage.getItem(NAME) && location.reload());

/** @param {string} secret @param {boolean} outlivesTab */
export function keepCredential(secret, outlivesTab) {
  (outlivesTab ? localStorage : sessionStorage).setItem(NAME, secret);
}

/** Signs in from a `#key=…` link, and takes the key out of the address bar and the tab's history. */
export function adoptLinkedKey() {
  const key = location.hash.match(/^#key=([!-~]+)$/)?.[1];
  if (!key) return false;
  keepCredential(key, false);
  history.replaceState(null, "", location.pathname);
  return true;
}

/** Reloads the page, so that nothing of this user's data stays in memory. */
export function signOut(reason = "") {
  sessionStorage.removeItem(NAME);
  localStorage.removeItem(NAME);
  sessionStorage.setItem(SIGN_OUT_REASON, reason);
  location.reload();
}

export const expire = () =>
  signOut("Your key or token is unknown, expired or revoked. Sign in with another.");

export function takeSignOutReason() {
  const reason = sessionStorage.getItem(SIGN_OUT_REASON);
  sessionStorage.removeItem(SIGN_OUT_REASON);
  return reason;
}
