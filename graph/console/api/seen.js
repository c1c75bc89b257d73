/** What a change rests on. The server refuses it if its subject has an activity entry newer than that. */

export const SEEN = "batchwright-seen";

/** @type {WeakMap<object, string | undefined>} the newest entry when each part of an answer was read */
const readAt = new WeakMap();
/** @type {string | undefined} */
let newest;

/** @param {unknown} answer @param {string | null} entry */
export function noteSeen(answer, entry) {
  if (!entry || !answer || typeof answer !== "object") return;
  readAt.set(answer, (newest = entry));
  for (const part of Object.values(answer)) noteSeen(part, entry);
}

/** For a row that stays on the screen because it was read again unchanged. @param {object} kept @param {object} again */
export const noteSeenAgain = (kept, again) => void readAt.set(kept, readAt.get(again));

export const newestSeen = () => newest;

/**
 * The oldest among them. A dialog asks as it opens. A copy, or what came over the live connection, has none.
 * @param {object[]} shown parts of answers
 */
export function seenWith(...shown) {
  const entries = shown.flatMap((each) => readAt.get(each) ?? []);
  return entries.toSorted((a, b) => Number(a) - Number(b)).at(0);
}
