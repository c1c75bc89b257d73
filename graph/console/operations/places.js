/** Deleting a company or a branch. */

import { ERRORS } from "./parts.js";

export const DELETE_COMPANY = `mutation DeleteCompany($company: String!, $withContents: Boolean!) {
  payload: deleteCompany(company: $company, withContents: $withContents) { ${ERRORS} }
}`;

export const DELETE_BRANCH = `mutation DeleteBranch($company: String!, $branch: String!, $withContents: Boolean!) {
  payload: deleteBranch(company: $company, branch: $branch, withContents: $withContents) { ${ERRORS} }
}`;
