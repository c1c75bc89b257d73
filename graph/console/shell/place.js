/** Choosing the company, or the branch, that a page is about. */

/** @import { Company } from "../api/types.js" */
/** @import { Visit } from "./router.js" */
import { emptyState } from "../ui/feedback.js";
import { select, verbatim } from "../ui/forms/inputs.js";
import { card, link, pageHeader } from "../ui/page.js";
import { hasRole } from "./roles.js";
import { address, updateQuery } from "./router.js";

/** The one in the URL, else the key's usual one, else the first. @template {Company} T @param {T[]} companies @param {Visit} visit */
export const chosenCompany = (companies, { query, viewer }) =>
  companies.find(({ code }) => code === query.get("company")) ??
  companies.find(({ code }) => code === viewer.defaultCompany) ??
  companies.at(0);

/** @param {Company} company @param {Visit} visit */
export const chosenBranch = ({ branches }, { query, viewer }) =>
  [query.get("branch"), viewer.defaultBranch, ...branches].find((code) => code && branches.includes(code));

/** Nothing, if there is no choice. @param {string} label @param {string[]} codes @param {string} chosen @param {Visit} visit */
export function placeChoice(label, codes, chosen, { reload }) {
  const draft = { code: chosen };
  const onchange = () => {
    updateQuery({ [label.toLowerCase()]: draft.code });
    reload();
  };
  return codes.length > 1 && select(draft, "code", verbatim(codes), { "aria-label": label, onchange });
}

/** @param {Company[]} companies @param {Company} chosen @param {Visit} visit */
export const companyChoice = (companies, chosen, visit) =>
  placeChoice(
    "Company",
    companies.map(({ code }) => code),
    chosen.code,
    visit,
  );

/** A page that has no company or branch to be about. @param {string} title @param {string} lacking @param {Visit} visit */
export const nowhere = (title, lacking, { viewer }) => [
  pageHeader(title),
  card(
    hasRole(viewer, "ADMIN")
      ? emptyState(
          `There is no ${lacking} yet`,
          "Set one up first.",
          link(address("setup"), "Start set-up", "button"),
        )
      : emptyState(`There is no ${lacking} yet`, "Ask an admin to set one up."),
  ),
];
