/** Selecting by what the lines tab lists. The API's select-all takes whole records, so these go line by line. */

/** @import { Screen } from "./screen.js" */
import { ask, everyNode } from "../api/http.js";
import { LISTED_LINES } from "../operations/converting.js";
import { messageOf, toast } from "../ui/feedback.js";
import { number } from "../ui/format.js";

const PAGE_SIZE = 1_000;
const MOST_PICKS = 50_000;

/** @typedef {{ documentId: string, lineId: string }} Listed */

/** Every match, loaded or not. @param {Screen} screen @param {number} most @returns {Promise<Listed[] | null>} null if there are more */
async function listedLines({ conversion, filters }, most) {
  const asked = { conversion: conversion.key, filter: filters.filter, search: filters.lineSearch };
  let pages = 0;
  const lines = await everyNode(async (after) =>
    pages++ * PAGE_SIZE < most
      ? (await ask(LISTED_LINES, { ...asked, first: PAGE_SIZE, after })).sourceLines
      : undefined,
  );
  if (pages * PAGE_SIZE > most) return null;
  return lines.map(({ id, document }) => ({ documentId: document.id, lineId: id }));
}

/** @param {Listed[] | null} lines */
function withinLimit(lines) {
  if (lines) return lines;
  throw new Error(`More than ${number(MOST_PICKS)} lines match. Narrow the filters, and select them again.`);
}

/** @param {unknown} error */
const tell = (error) => toast(`Nothing is selected. ${messageOf(error)}`, "bad");

/** For the header's tick. @param {Screen} screen @param {boolean} ticked */
export function setListedLines(screen, ticked) {
  const { filters, selection } = screen;
  if (!ticked) return selection.reset();
  // Without a search, every line of every match is listed, which select-all can say at any size.
  const isSearching = Boolean(filters.lineSearch);
  const finding = listedLines(screen, isSearching ? MOST_PICKS : PAGE_SIZE);
  return selection
    .once(finding, (lines) =>
      lines || isSearching ? selection.follow(withinLimit(lines)) : selection.reset(true),
    )
    .catch(tell);
}

/** After the filters have changed, under a selection that was made by the header's tick. @param {Screen} screen */
export function keepToListedLines(screen) {
  const { filters, selection } = screen;
  if (!selection.followsList && !(selection.all && filters.lineSearch)) return;
  const isSelected = (/** @type {Listed} */ line) => selection.hasLine(line.documentId, line.lineId);
  selection
    .once(listedLines(screen, MOST_PICKS), (lines) => selection.follow(withinLimit(lines).filter(isSelected)))
    .catch(tell);
}
