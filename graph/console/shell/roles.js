/** What to offer whom. The server has the last word. */

/** @import { Viewer } from "../api/types.js" */

export const ROLES = ["VIEWER", "SUBMITTER", "OPERATOR", "ADMIN"];

/** @param {Viewer} viewer @param {string} role */
export const hasRole = (viewer, role) => ROLES.indexOf(viewer.role) >= ROLES.indexOf(role);

/** Whether the key covers every branch of a company. @param {Viewer} viewer @param {{ code: string }} company */
export const seesWhole = ({ scopes }, { code }) =>
  scopes?.some(({ company, branch }) => company === code && !branch) ?? true;
