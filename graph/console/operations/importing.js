/** What the Import screen offers. Files themselves go to the import routes. */

import { ERRORS } from "./parts.js";

export const LAYOUTS = `query Layouts { importLayouts { name headers } }`;

export const DELETE_LAYOUT = `mutation DeleteLayout($name: String!) {
  payload: deleteImportLayout(name: $name) { ${ERRORS} }
}`;

export const IMPORT_SETTING = `query ImportSetting {
  conversions { sourceKind }
  companies { code name branches currency }
}`;
