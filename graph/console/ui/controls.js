/** Buttons, menus and tabs. */

/** @import { Attributes, Child } from "./dom.js" */
import { h, uniqueId } from "./dom.js";
import { messageOf, toast } from "./feedback.js";

/**
 * A button that ignores presses while its work is going on, and reports a failure.
 * @param {Child} label @param {() => unknown} work @param {Attributes | string} [attributes]
 */
export function button(label, work, attributes = {}) {
  const element = h("button", attributes, label);
  element.type = "button";
  element.addEventListener("click", async () => {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      await work();
    } catch (error) {
      toast(messageOf(error), "bad");
    } finally {
      element.ariaBusy = null;
    }
  });
  return element;
}

/** @param {Child} label @param {Child[]} items links and buttons @param {Attributes} [attributes] */
export function menu(label, items, attributes = {}) {
  const list = h("div", { class: "menu", id: uniqueId(), popover: true }, items);
  const opener = h("button", { type: "button", popovertarget: list.id, ...attributes }, label);
  // First, so that the keyboard is back on the opener before an item acts.
  list.addEventListener("click", () => list.hidePopover(), { capture: true });
  list.addEventListener("beforetoggle", () => {
    const { left, right, bottom } = opener.getBoundingClientRect();
    const width = document.documentElement.clientWidth;
    const top = `${bottom + scrollY + 4}px`;
    list.style.inset =
      left < width / 2 ? `${top} auto auto ${left}px` : `${top} ${width - right}px auto auto`;
  });
  return h("span", "", opener, list);
}

/**
 * A row of buttons of which one is on.
 * @param {string} label @param {Record<string, string>} choices value → text
 * @param {string} chosen @param {(value: string) => void} onChoose
 */
export function segments(label, choices, chosen, onChoose) {
  const buttons = Object.entries(choices).map(([value, text]) => {
    const choose = () => {
      for (const each of buttons) each.ariaPressed = String(each.value === value);
      onChoose(value);
    };
    return h(
      "button",
      { type: "button", value, "aria-pressed": String(value === chosen), onclick: choose },
      text,
    );
  });
  return h("div", { class: "segments", role: "group", "aria-label": label }, buttons);
}

/**
 * @param {Record<string, string>} names value → text
 * @param {(value: string, panel: HTMLElement) => void} fill
 */
export function tabs(names, fill) {
  const values = Object.keys(names);
  const panel = h("div", { role: "tabpanel", id: uniqueId() });
  const buttons = values.map((value, index) => {
    const onkeydown = (/** @type {KeyboardEvent} */ { key }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (!step) return;
      const next = buttons.at((index + step) % values.length);
      next?.focus();
      next?.click();
    };
    const attributes = { type: "button", role: "tab", value, "aria-controls": panel.id, onkeydown };
    return h("button", { ...attributes, onclick: () => open(value) }, names[value]);
  });

  /** @param {string | null} wanted anything unknown opens the first */
  function open(wanted) {
    const value = values.find((each) => each === wanted) ?? values[0];
    for (const each of buttons) {
      each.ariaSelected = String(each.value === value);
      each.tabIndex = each.value === value ? 0 : -1;
    }
    panel.ariaLabel = names[value];
    fill(value, panel);
  }
  return { element: h("section", "card", h("div", { role: "tablist" }, buttons), panel), open };
}
