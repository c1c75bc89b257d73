/** What the Import screen offers. Files themselves go to the import routes. */

/** @import { Company, Operation } from "../api/types.js" */
import { ERRORS } from "./parts.js";

/** @type {Operation<{ importLayouts: { name: string, headers: string[] }[] }>} */
export const LAYOUTS = `query Layouts { importLayouts { name headers } }`;

/** @type {Operation<object>} */
export const DELETE_LAYOUT = `mutation DeleteLayout($name: String!) {
  payload: deleteImportLayout(name: $name) { ${ERRORS} }
}`;

/** @type {Operation<{ conversions: { sourceKind: string }[], companies: (Company & { currency: string | null })[] }>} */
export const IMPORT_SETTING = `query ImportSetting {
  conversions { sourceKind }
  companies { code name branches currency }
}`;
