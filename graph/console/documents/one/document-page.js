/** One document: what it says, where it stands, and what can be done with it. */

/** @import { Route, WholeDocument } from "../../api/types.js" */
/** @import { Visit } from "../../shell/router.js" */
import { activityList } from "../../activity/activity.js";
import { ask } from "../../api/http.js";
import { PLACES } from "../../operations/companies.js";
import { DOCUMENT_COURSE } from "../../operations/depot.js";
import { DOCUMENT, DOCUMENT_QUANTITIES } from "../../operations/documents.js";
import { hasRole } from "../../shell/roles.js";
import { address } from "../../shell/router.js";
import { h } from "../../ui/dom.js";
import { place, plural, words } from "../../ui/format.js";
import { link, notFound, pageHeader } from "../../ui/page.js";
import { every } from "../../ui/timing.js";
import { documentActions } from "../actions.js";
import { chainPanel, confirmButton, unsignedNotice } from "../depot/course.js";
import { doneWord, isBooked, kindName, routesFrom } from "../kinds.js";
import { isBeingSent, MAIL_POLL_MS, routeVariables, stateBadges } from "../state.js";
import { correctionGuide, creditPanels, differenceNotice } from "./credits.js";
import { linesTable } from "./lines.js";
import { head, holdNotice, listPanel, panels, voidNotice } from "./panels.js";

/** To the Convert screen, with this document alone in view. @param {WholeDocument} shown @param {Route} route */
function convertAddress({ kind, status, company, branch, number, quantities }, { key }) {
  const isOpen = status === "CONFIRMED" && Number(quantities?.pending) > Number(quantities?.held);
  const only = { company, branch, date: "ANY", search: number };
  return isOpen && !isBooked(kind) && address("convert", key, only);
}

/** Where a kind can become several others, each has quantities of its own. @param {Route[]} others @param {string} id */
const otherRoutes = (others, id) =>
  others.length > 0 &&
  h(
    "div",
    "toolbar filters",
    others.map((route) =>
      link(
        address("documents", id, { for: route.key }),
        `Show what is ${doneWord(route)} as ${plural(kindName(route.targetKind ?? ""))}`,
      ),
    ),
  );

/** @param {Visit} visit */
export async function documentPage({ id, query, viewer, signal, reload }) {
  const [{ document: found }, setting, course] = await Promise.all([
    ask(DOCUMENT, { id }, signal),
    ask(PLACES, {}, signal),
    ask(DOCUMENT_COURSE, { id }, signal),
  ]);
  if (!found) return notFound("Document");
  /** @type {WholeDocument} */
  const shown = found;
  const routes = routesFrom(setting.conversions, shown.kind);
  const route = routes.find(({ key }) => key === query.get("for")) ?? routes.at(0);
  if (route)
    shown.quantities = (
      await ask(DOCUMENT_QUANTITIES, { id, ...routeVariables(route) }, signal)
    ).document?.quantities;
  if (isBeingSent(shown))
    every(MAIL_POLL_MS, signal, () =>
      ask(DOCUMENT, { id }, signal).then(
        ({ document: now }) => (now && isBeingSent(now) ? null : reload()),
        () => {}, // the next time will do
      ),
    );
  const converting = route && hasRole(viewer, "OPERATOR") && convertAddress(shown, route);
  const list = address("documents", "", { kind: shown.kind });
  return [
    pageHeader(shown.number, {
      above: link(list, words(plural(shown.kind))),
      beside: stateBadges(shown, route),
      below: `${words(shown.kind)} · ${place(shown)}`,
      actions: [
        converting && link(converting, `Make ${kindName(route?.targetKind ?? "")}`, "button primary"),
        confirmButton(shown, course.confirmingOffer, reload),
        documentActions([shown], { ...setting, viewer }, reload),
      ],
    }),
    voidNotice(shown),
    holdNotice(shown),
    unsignedNotice(shown),
    differenceNotice(shown, reload),
    correctionGuide(shown, converting),
    head(shown, route),
    h(
      "section",
      "card",
      otherRoutes(
        routes.filter((each) => each !== route),
        id,
      ),
      linesTable(shown, route, signal).element,
    ),
    chainPanel(shown, course.documentChain),
    creditPanels(shown),
    panels(shown, route),
    listPanel("Activity", activityList({ documentId: id }, signal).element),
  ];
}
