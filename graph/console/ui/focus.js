/** Keeping the keyboard's place when the control that has it is redrawn, hidden or disabled. */

const CONTROLS = "a, button, input, select, textarea, summary, [tabindex]";
const LANDINGS = "[tabindex], section, .page-header";

/** What makes a redrawn control the same one. @param {Element & { labels?: NodeList | null }} control */
const identity = (control) =>
  control.getAttribute("name") ?? control.ariaLabel ?? (control.labels?.[0] ?? control).textContent;

/** @param {Element} element */
const canHaveFocus = (element) => element.checkVisibility() && !element.matches(":disabled, [inert] *");

/**
 * Notes where the keyboard is. The result brings it back: to that control, else to the nearest one like it,
 * else to the nearest part of the page that is still there.
 */
export function bookmark() {
  const control = /** @type {HTMLElement} */ (document.activeElement ?? document.body);
  /** @type {HTMLElement[]} */
  const around = [];
  for (let each = control.parentElement; each && each !== document.body; each = each.parentElement)
    around.push(each);

  /** @param {HTMLElement} region */
  const twinsIn = (region) =>
    [.../** @type {NodeListOf<HTMLElement>} */ (region.querySelectorAll(CONTROLS))].filter(
      (each) => each.tagName === control.tagName && identity(each) === identity(control),
    );

  return () => {
    if (canHaveFocus(control)) return control.focus({ preventScroll: true });
    const left = around.filter((each) => each.isConnected);
    const heir = [...left.flatMap(twinsIn), ...left.filter((each) => each.matches(LANDINGS))].find(
      canHaveFocus,
    );
    if (heir && !heir.matches(CONTROLS)) heir.tabIndex = -1;
    heir?.focus({ preventScroll: true });
  };
}

export function guardFocus() {
  /** @type {Element | null} */
  let focused = null;
  let comeBack = () => {};
  addEventListener("focusin", () => ([focused, comeBack] = [document.activeElement, bookmark()]));
  new MutationObserver(() => {
    const isAdrift = document.activeElement === document.body || document.activeElement === focused;
    if (focused && isAdrift && !canHaveFocus(focused)) comeBack();
  }).observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter: ["disabled", "hidden", "inert"],
  });
}
