/** Modal dialogs. */

/** @import { Child } from "../dom.js" */
import { draw, h, uniqueId } from "../dom.js";
import { errorNotice } from "../feedback.js";
import { bookmark } from "../focus.js";

/**
 * @typedef {object} Choice
 * @property {string} label
 * @property {"primary" | "danger"} [look] marks the choice that checks the form, and that Enter takes
 * @property {() => unknown} [run] if it throws, the dialog stays open and shows why
 * @property {boolean} [stays] whether the dialog stays open afterwards
 */

/**
 * @param {string} title @param {Child} body @param {Choice[]} choices @param {string} [size] "wide" or "full"
 * @returns {Promise<string>} the label of the choice that closed it, or "" after Escape
 */
export function dialog(title, body, choices, size = "") {
  const heading = h("h2", { id: uniqueId() }, title);
  const problem = h("div");
  /** @type {PromiseWithResolvers<string>} */
  const answer = Promise.withResolvers();
  let working = false;

  /** It does not wait for the close event, so that the opener is ready for the very next press. @param {string} label */
  function end(label) {
    element.close();
    element.remove();
    if (document.activeElement === document.body) comeBack();
    answer.resolve(label);
  }

  /** @param {Choice} choice @param {HTMLElement} pressed */
  async function take({ label, look, run, stays }, pressed) {
    if (working || (look && !form.reportValidity())) return;
    working = true;
    pressed.ariaBusy = "true";
    draw(problem);
    try {
      await run?.();
      if (!stays) end(label);
    } catch (error) {
      draw(problem, errorNotice(error));
      problem.scrollIntoView({ block: "nearest" });
    } finally {
      working = false;
      pressed.ariaBusy = null;
    }
  }

  const buttons = choices.map((choice) => {
    const control = h(
      "button",
      { type: choice.look ? "submit" : "button", class: choice.look },
      choice.label,
    );
    control.addEventListener("click", (event) => {
      event.preventDefault();
      take(choice, control);
    });
    return control;
  });
  const content = h("div", { class: "body stack", tabindex: 0 }, body, problem);
  const form = h("form", { method: "dialog" }, heading, content, h("div", "actions", buttons));
  const element = h("dialog", { class: size, "aria-labelledby": heading.id }, form);
  // Escape must not hide work that is going on, whose outcome would then be lost.
  element.addEventListener("cancel", (event) => working && event.preventDefault());
  const comeBack = bookmark();
  document.body.append(element);
  element.showModal();
  /** @type {HTMLElement} */ (content.querySelector("input:enabled, select, textarea") ?? buttons[0]).focus();
  element.addEventListener("close", () => element.isConnected && end(""));
  return answer.promise;
}

/**
 * A dialog with Cancel and one button that checks the form. Resolves to whether that button closed it.
 * @param {string} title @param {Child} body @param {string} label @param {Choice["run"]} [run] @param {string} [size]
 */
export const formDialog = async (title, body, label, run, size) =>
  (await dialog(title, body, [{ label: "Cancel" }, { label, look: "primary", run }], size)) === label;

/**
 * Asks before something that cannot be undone. Resolves to whether it was done.
 * @param {string} question @param {Child} consequence @param {string} label @param {() => unknown} run
 */
export async function confirmed(question, consequence, label, run) {
  const choices = /** @type {Choice[]} */ ([{ label: "Go back" }, { label, look: "danger", run }]);
  return (
    (await dialog(
      question,
      typeof consequence === "string" ? h("p", "", consequence) : consequence,
      choices,
    )) === label
  );
}

/**
 * Shows `body` while `work` goes on. Resolves to its result, or to null if the user cancels, which aborts it.
 * @template T
 * @param {string} title @param {Child} body @param {(signal: AbortSignal) => Promise<T>} work
 */
export async function waitDialog(title, body, work) {
  const waiting = new AbortController();
  const content = h("div", "stack", body);
  const closed = dialog(title, content, [{ label: "Cancel" }]).then(() => null);
  try {
    return await Promise.race([work(waiting.signal), closed]);
  } finally {
    waiting.abort();
    content.closest("dialog")?.close();
    await closed;
  }
}
