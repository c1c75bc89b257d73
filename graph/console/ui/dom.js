/** Building and updating elements. Strings only ever become text nodes. */

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Children} Child */
/** @typedef {{ [index: number]: Child, length: number, flat: unknown }} Children */
/** @typedef {Record<string, unknown>} Attributes */

/** @param {Child[]} children */
const nodes = (children) =>
  /** @type {Leaf[]} */ (children.flat(9))
    .filter((child) => child || child === 0)
    .map((child) => (child instanceof Node ? child : new Text(String(child))));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} [attributes] or just the class. Functions become listeners.
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(
    typeof attributes === "string" ? { class: attributes || null } : attributes,
  )) {
    if (typeof value === "function") element.addEventListener(name.slice(2), (event) => value(event));
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, String(value));
  }
  element.append(...nodes(children));
  return element;
}

/** Replaces a region's content. @param {Element} region @param {Child[]} children */
export const draw = (region, ...children) => region.replaceChildren(...nodes(children));

/**
 * Like `draw`, for what changes many times a second: it keeps every node that looks the same, so a click or a
 * text selection survives. Controls that look the same must therefore do the same.
 * @param {Node} region @param {Child[]} children
 */
export function patch(region, ...children) {
  const fresh = nodes(children);
  const stale = [...region.childNodes];
  fresh.forEach((node, index) => {
    const old = stale[index];
    if (!old) region.appendChild(node);
    else if (old.isEqualNode(node)) return;
    else if (old instanceof HTMLButtonElement || !old.cloneNode().isEqualNode(node.cloneNode()))
      old.replaceWith(node);
    else patch(old, [...node.childNodes]);
  });
  for (const extra of stale.slice(fresh.length)) extra.remove();
}

let lastId = 0;
export const uniqueId = () => `id-${++lastId}`;
