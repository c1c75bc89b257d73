/** The sign-in form. */

import { keepCredential, takeSignOutReason } from "../api/session.js";
import { draw, h } from "../ui/dom.js";
import { notice } from "../ui/feedback.js";
import { checkbox, field, input } from "../ui/forms/inputs.js";
import { brand } from "./frame.js";

/** @param {() => void} onSignedIn */
export function showSignIn(onSignedIn) {
  const draft = { secret: "", remember: false };
  const reason = takeSignOutReason();
  const secret = input(draft, "secret", {
    type: "password",
    required: true,
    pattern: "\\s*[!-~]+\\s*",
    title: "The key or token alone, with no spaces in it",
  });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    keepCredential(draft.secret.trim(), draft.remember);
    onSignedIn();
  };
  const form = h(
    "form",
    { class: "card padded stack", onsubmit },
    h("h1", "", "Sign in"),
    reason && notice("bad", `${reason} Sign in with another.`),
    field("API key or token", secret, "An admin can make you a key on the Keys page."),
    checkbox(draft, "remember", "Stay signed in on this device"),
    h("button", "primary", "Sign in"),
  );
  document.title = "Sign in · Batchwright";
  draw(document.body, h("main", "sign-in stack", brand(), form));
  secret.focus();
}
