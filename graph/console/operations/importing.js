/** What the Import screen offers. Files themselves go to the import routes. */

import { ERRORS, OPTION } from "./parts.js";

export const LAYOUTS = `query Layouts { importLayouts { name headers } }`;

export const DELETE_LAYOUT = `mutation DeleteLayout($name: String!) {
  payload: deleteImportLayout(name: $name) { ${ERRORS} }
}`;

export const IMPORT_SETTING = `query ImportSetting {
  conversions { key displayName type sourceKind targetKind options ${OPTION} }
  companies { code name branches currency }
}`;
