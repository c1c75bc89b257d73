/** What the parts of the Convert screen share. */

/** @import { Conversion, Viewer } from "../api/types.js" */
/** @import { Previewer } from "./bar/previewer.js" */
/** @import { Changes, Filters } from "./filters.js" */
/** @import { Selection } from "./selection.js" */

/**
 * @typedef {object} Screen
 * @property {Conversion} conversion
 * @property {string} noun what a source is called, such as "order"
 * @property {Filters} filters
 * @property {Record<string, string[] | undefined>} allowedPlaces the companies and branches that filter rules allow
 * @property {Selection} selection
 * @property {Record<string, unknown>} options
 * @property {Map<string, string>} lineNames of the lines that were shown, by id
 * @property {Previewer} previewer
 * @property {Viewer} viewer
 * @property {boolean} canSendMail
 * @property {(changes: Changes) => Promise<void>} refilter asks about the selection first
 * @property {AbortSignal} signal
 */

export {};
