/** What surrounds every view: the top bar, and the banner for a lost connection. */

/** @import { Viewer } from "../api/types.js" */
/** @import { View } from "./router.js" */
/** @import { Section } from "./sections.js" */
import { connection } from "../api/live.js";
import { signOut } from "../api/session.js";
import { button, menu } from "../ui/controls.js";
import { draw, h } from "../ui/dom.js";
import { toasts } from "../ui/feedback.js";
import { words } from "../ui/format.js";
import { deadEnd, link, notFound } from "../ui/page.js";
import { mayLeave } from "./leaving.js";
import { hasRole } from "./roles.js";
import { address, startRouter } from "./router.js";
import { SECTIONS } from "./sections.js";
import { switchTheme } from "./theme.js";

export const brand = () =>
  h("span", "brand", h("img", { src: "/console/icon.svg", alt: "", width: 24, height: 24 }), "Batchwright");

function connectionBanner() {
  const banner = h("div", { class: "offline", role: "status" });
  connection.addEventListener("lost", () => {
    if (!banner.textContent)
      banner.textContent = "Connection lost. Reconnecting… What you see may be out of date.";
  });
  connection.addEventListener("restored", () => draw(banner));
  return banner;
}

/** @param {Section[]} sections @param {Section} current */
const setUpBar = (sections, current) =>
  h(
    "nav",
    { class: "second-bar", "aria-label": "Set-up" },
    sections.map((each) =>
      h("a", { href: address(each.path), "aria-current": each === current && "page" }, each.label),
    ),
  );

const welcome = () =>
  h(
    "p",
    "welcome",
    "Nothing is set up yet. ",
    link(address("setup"), "Set up your company and make a first invoice"),
  );

/** @param {Viewer} viewer @param {string} tenant @param {boolean} isEmpty whether it has no company */
export function showFrame(viewer, tenant, isEmpty) {
  const main = h("main", { class: "stack", tabindex: -1 });
  const allowed = SECTIONS.filter(({ label, role = "VIEWER" }) => label && hasRole(viewer, role));
  const setUp = allowed.filter(({ isSetUp }) => isSetUp);
  const offered = [...allowed.filter(({ isSetUp }) => !isSetUp), { ...setUp[0], label: "Set-up" }];
  const secondBar = h("div");
  let isNew = isEmpty && hasRole(viewer, "ADMIN");
  const links = offered.map(({ path, label, onPhone }) =>
    link(address(path), label, onPhone ? "" : "wide-only"),
  );
  const account = menu(
    [h("span", "wide-only", viewer.user.name), h("span", "narrow-only", "More")],
    [
      h("p", "", `${viewer.user.name} · ${words(viewer.role)} of ${tenant}`),
      offered
        .filter(({ onPhone }) => !onPhone)
        .map(({ path, label }) => link(address(path), label, "narrow-only")),
      button("Switch light and dark", switchTheme),
      button("Sign out", async () => (await mayLeave()) && signOut()),
    ],
    { class: "quiet" },
  );

  /** @param {string} path @returns {View} */
  function enter(path) {
    const section = SECTIONS.find((each) => each.path === (path || "convert"));
    const marked = section?.isSetUp ? setUp[0].path : (section?.under ?? section?.path);
    isNew &&= !section?.isSetUp;
    draw(secondBar, section?.isSetUp ? setUpBar(setUp, section) : isNew && welcome());
    links.forEach((each, index) => (each.ariaCurrent = offered[index].path === marked ? "page" : null));
    if (!section) return () => notFound("Page");
    const { view, role = "VIEWER" } = section;
    if (hasRole(viewer, role)) return view;
    return () =>
      deadEnd("Not allowed", `This page needs the ${role.toLowerCase()} role. Ask an admin for it.`);
  }

  const bar = h("div", "top-bar", brand(), h("nav", { "aria-label": "Sections" }, links), account);
  const skip = button("Skip to content", () => main.focus(), "skip");
  draw(document.body, h("header", "", skip, bar, secondBar, connectionBanner()), main, toasts);
  startRouter(main, viewer, enter);
}
