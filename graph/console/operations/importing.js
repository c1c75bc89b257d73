/** What the Import screen offers. Files themselves go to the import routes. */

/** @import { Operations } from "#api" */
import { ERRORS } from "./parts.js";

/** @type {Operations["LAYOUTS"]} */
export const LAYOUTS = `query Layouts { importLayouts { name headers } }`;

/** @type {Operations["DELETE_LAYOUT"]} */
export const DELETE_LAYOUT = `mutation DeleteLayout($name: String!) {
  payload: deleteImportLayout(name: $name) { ${ERRORS} }
}`;

/** @type {Operations["IMPORT_SETTING"]} */
export const IMPORT_SETTING = `query ImportSetting {
  conversions { sourceKind }
  companies { code name branches currency }
}`;
