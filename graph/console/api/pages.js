/** Reading one of the API's lists to its end. */

/** @import { Page } from "./types.js" */

/** @template T @param {(after: string | null) => Promise<Page<T> | undefined>} load undefined if the list's owner is gone */
export async function everyNode(load) {
  /** @type {T[]} */
  const nodes = [];
  let page = await load(null);
  while (page) {
    nodes.push(...page.nodes);
    page = page.pageInfo.hasNextPage ? await load(page.pageInfo.endCursor) : undefined;
  }
  return nodes;
}
