/** Closing a period, and opening it again. */

/** @import { Place } from "../api/types.js" */
/** @import { Visit } from "../shell/router.js" */
/** @import { Task } from "./open-work.js" */
/** @import { Period } from "./period.js" */
import { change } from "../api/http.js";
import { seenWith } from "../api/seen.js";
import { REOPEN_PERIOD, SAVE_COMPANY } from "../operations/companies.js";
import { hasRole } from "../shell/roles.js";
import { updateQuery } from "../shell/router.js";
import { button } from "../ui/controls.js";
import { daysLater } from "../ui/days.js";
import { confirmed } from "../ui/dialogs/dialog.js";
import { h } from "../ui/dom.js";
import { messageList, notice } from "../ui/feedback.js";
import { day } from "../ui/format.js";
import { panel } from "../ui/page.js";

/** @param {Place} shown @param {Period} period @param {string} today @param {() => Promise<Task[]>} findTasks */
async function close(shown, period, today, findTasks) {
  const { company, dateTo } = period;
  const left = (await findTasks()).map(({ text }) => ({ message: text }));
  const body = [
    h(
      "p",
      "",
      `Nothing of ${company} can then be made or voided with a date up to ${day(dateTo)}. An admin can reopen it.`,
    ),
    dateTo >= today &&
      notice(
        "bad",
        `The period has not ended. No invoice can be dated before ${day(daysLater(dateTo, 1))}, not even today's.`,
      ),
    left.length > 0 && notice("warn", [h("b", "", "Still to do"), messageList(left, left.length)]),
  ];
  return confirmed(`Close the books through ${day(dateTo)}?`, body, "Close the books", () =>
    change(SAVE_COMPANY, { input: { code: company, closedThrough: dateTo } }, seenWith(shown)),
  );
}

/** @param {Place} shown @param {Period} period @param {string} closedThrough */
const reopen = (shown, { company, dateFrom }, closedThrough) =>
  confirmed(
    `Reopen from ${day(dateFrom)}?`,
    `Every day from then to ${day(closedThrough)} can change again, so figures that you have reported may stop being true.`,
    "Reopen",
    () => change(REOPEN_PERIOD, { company, dateFrom, closedThrough }, seenWith(shown)),
  );

/** @param {Place} company @param {Period} period @param {string} today @param {() => Promise<Task[]>} findTasks @param {Visit} visit */
export function closingPanel(company, period, today, findTasks, { viewer, reload }) {
  const { closedThrough } = company;
  const through = closedThrough ?? "";

  /** @param {string} label @param {() => Promise<boolean>} work @param {string} look */
  const offer = (label, work, look) =>
    button(
      label,
      async () => {
        await work(); // after a refusal too, the page is out of date
        updateQuery({ from: period.dateFrom, to: period.dateTo }); // or the page would move on a month
        await reload();
      },
      { class: look, name: "closing" },
    );
  return panel(
    "Closing",
    h(
      "p",
      "",
      closedThrough ? `The books are closed through ${day(closedThrough)}.` : "No period is closed yet.",
    ),
    hasRole(viewer, "ADMIN")
      ? h(
          "div",
          "actions",
          through < period.dateTo &&
            offer("Close the period", () => close(company, period, today, findTasks), "primary"),
          through >= period.dateFrom &&
            offer("Reopen the period", () => reopen(company, period, through), ""),
        )
      : h("p", "muted", "Only an admin closes or reopens a period."),
  );
}
