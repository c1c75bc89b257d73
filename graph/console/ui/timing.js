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
