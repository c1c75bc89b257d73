/** Starts the console. */

import { ask } from "./api/http.js";
import { connect } from "./api/live.js";
import { adoptLinkedKey, credential, takeSignOutReason, tryLinkedKey } from "./api/session.js";
import { VIEWER } from "./operations/setup.js";
import { showFrame } from "./shell/frame.js";
import { showSignIn } from "./shell/sign-in.js";
import { applyTheme } from "./shell/theme.js";
import { draw, h } from "./ui/dom.js";
import { errorState, loading, toast } from "./ui/feedback.js";
import { guardFocus } from "./ui/focus.js";

async function enter() {
  draw(document.body, h("main", "", loading()));
  try {
    const { viewer, tenant, companies } = await ask(VIEWER);
    adoptLinkedKey();
    showFrame(viewer, tenant.name, !companies.length);
    const reason = takeSignOutReason();
    if (reason) toast(`${reason} You are still signed in as ${viewer.user.name}.`, "bad");
  } catch (error) {
    draw(document.body, h("main", "", errorState(error, enter)));
  }
}

function start() {
  connect();
  enter();
}

applyTheme();
guardFocus();
tryLinkedKey();
// A link pasted into an open tab changes only the fragment.
addEventListener("hashchange", (event) => {
  if (!tryLinkedKey()) return;
  event.stopImmediatePropagation();
  location.reload();
});
if (credential()) start();
else showSignIn(start);
