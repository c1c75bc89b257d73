/** What the Import screen offers. Files themselves go to the import routes. */

/** @import { Operation } from "../api/types.js" */
import { ERRORS } from "./parts.js";

/** @type {Operation<{ importLayouts: { name: string, headers: string[] }[] }>} */
export const LAYOUTS = `query Layouts { importLayouts { name headers } }`;

/** @type {Operation<object>} */
export const DELETE_LAYOUT = `mutation DeleteLayout($name: String!) {
  payload: deleteImportLayout(name: $name) { ${ERRORS} }
}`;

/** @type {Operation<{ conversions: { sourceKind: string }[] }>} */
export const SOURCE_KINDS = `query SourceKinds { conversions { sourceKind } }`;
