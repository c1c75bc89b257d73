/** Deleting a company or a branch. */

/** @import { Operations } from "#api" */
import { ERRORS } from "./parts.js";

/** @type {Operations["DELETE_COMPANY"]} */
export const DELETE_COMPANY = `mutation DeleteCompany($company: String!, $withContents: Boolean!) {
  payload: deleteCompany(company: $company, withContents: $withContents) { ${ERRORS} }
}`;

/** @type {Operations["DELETE_BRANCH"]} */
export const DELETE_BRANCH = `mutation DeleteBranch($company: String!, $branch: String!, $withContents: Boolean!) {
  payload: deleteBranch(company: $company, branch: $branch, withContents: $withContents) { ${ERRORS} }
}`;
