/** Handing the user a file. */

import { request } from "../../api/http.js";
import { h } from "../dom.js";
import { loading } from "../feedback.js";
import { waitDialog } from "./dialog.js";

/** @param {Blob} content @param {string} name */
export function saveFile(content, name) {
  const href = URL.createObjectURL(content);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} path @param {string} name */
export const download = async (path, name) => saveFile(await request(path, {}, "blob"), name);

/** The user may give up, which also stops the server. @param {string} path @param {string} name */
export async function downloadLarge(path, name) {
  const waiting = loading("Thousands of documents take minutes.");
  const file = await waitDialog("Making the file", waiting, (signal) => request(path, { signal }, "blob"));
  if (file) saveFile(file, name);
}
