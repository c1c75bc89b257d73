/** Starts the console. */

import { ask } from "./api/http.js";
import { connect } from "./api/live.js";
import { adoptLinkedKey, credential } from "./api/session.js";
import { VIEWER } from "./operations/setup.js";
import { showFrame } from "./shell/frame.js";
import { showSignIn } from "./shell/sign-in.js";
import { applyTheme } from "./shell/theme.js";
import { draw, h } from "./ui/dom.js";
import { errorState, loading } from "./ui/feedback.js";

async function enter() {
  draw(document.body, h("main", "", loading()));
  try {
    const { viewer, tenant } = await ask(VIEWER);
    showFrame(viewer, tenant.name);
  } catch (error) {
    draw(document.body, h("main", "", errorState(error, enter)));
  }
}

function start() {
  connect();
  enter();
}

applyTheme();
adoptLinkedKey();
// A link pasted into an open tab changes only the fragment.
addEventListener("hashchange", (event) => {
  if (!adoptLinkedKey()) return;
  event.stopImmediatePropagation();
  location.reload();
});
if (credential()) start();
else showSignIn(start);
