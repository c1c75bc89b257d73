/** Downloading a file that takes a while to make. */

import { request } from "../api/http.js";
import { saveFile } from "./controls.js";
import { waitDialog } from "./dialog.js";
import { loading } from "./feedback.js";

/** The user may give up, which also stops the server. @param {string} path @param {string} name */
export async function downloadLarge(path, name) {
  const waiting = loading("Thousands of documents take minutes.");
  const file = await waitDialog("Making the file", waiting, (signal) => request(path, { signal }, "blob"));
  if (file) saveFile(file, name);
}
