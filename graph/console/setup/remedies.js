/** The pages on which to add what an incomplete record lacks. */

/** @import { Viewer } from "../api/types.js" */
import { hasRole } from "../shell/roles.js";
import { address } from "../shell/router.js";
import { link } from "../ui/page.js";

// The server says what is lacking only in words.
const PAGES = [
  {
    label: "Item rates",
    path: "item-rates",
    role: "OPERATOR",
    mends: /item rate|items their rates|tax rate on/,
  },
  { label: "Exchange rates", path: "exchange-rates", role: "OPERATOR", mends: /exchange rate/ },
  { label: "Company details", path: "companies", role: "ADMIN", mends: /seller's|company's|company taxes/ },
  { label: "Accounts", path: "accounts", role: "OPERATOR", mends: /buyer's/ },
];

/** @param {(string | null)[]} messages @param {string | null | undefined} company @param {Viewer} viewer */
export const remedies = (messages, company, viewer) =>
  PAGES.filter(
    ({ role, mends }) => hasRole(viewer, role) && messages.some((each) => mends.test(each ?? "")),
  ).map(({ label, path }) => {
    const code = company ?? "";
    return link(
      path === "companies" ? address(path, code) : address(path, "", { company: code }),
      label,
      "button",
    );
  });
