/** Keeping requests few, and their answers in order. */

/** Runs once the calls have stopped for `ms`. @param {() => void} run */
export function debounced(run, ms = 300) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(run, ms);
  };
}

/** Runs `ms` after a call, once for all the calls in between. @param {() => void} run @param {number} ms */
export function throttled(run, ms) {
  let timer = 0;
  return () => {
    timer ||= setTimeout(() => {
      timer = 0;
      run();
    }, ms);
  };
}

/**
 * Like `throttled`, for a request: it never runs twice at once, and rests longer after a slow answer. A failure
 * is left to the next call.
 * @param {() => Promise<unknown>} run @param {number} ms @param {AbortSignal} signal
 */
export function paced(run, ms, signal) {
  let [isWanted, isBusy, rest] = [false, false, ms];
  return async () => {
    isWanted = true;
    if (isBusy) return;
    isBusy = true;
    while (isWanted && !signal.aborted) {
      await new Promise((resolve) => setTimeout(resolve, rest));
      const began = performance.now();
      isWanted = false;
      await run().catch(() => {});
      rest = Math.min(Math.max(ms, 4 * (performance.now() - began)), 10 * ms);
    }
    isBusy = false;
  };
}

/** @param {number} ms @param {AbortSignal} signal @param {() => void} run */
export function every(ms, signal, run) {
  const timer = setInterval(() => (signal.aborted ? clearInterval(timer) : document.hidden || run()), ms);
}

/** Gives a new signal on each call and aborts the one before, so that a late answer is dropped. @param {AbortSignal} [parent] */
export function supersedingSignals(parent) {
  let current = new AbortController();
  return () => {
    current.abort();
    current = new AbortController();
    return parent ? AbortSignal.any([parent, current.signal]) : current.signal;
  };
}
