import { go } from "../../core/router.js";
import { session, signIn } from "../../core/session.js";
import { say } from "../../ui/direction.js";
import { h } from "../../ui/dom.js";
import { form, input, submitButton } from "../../ui/forms.js";
import { useTitle } from "../../ui/hooks.js";
import { toast } from "../../ui/toast.js";
import { useLayoutEffect, useState } from "../../vendor/hooks.js";
import { Failure } from "../failure.js";
import { ownLink } from "./admin-actions.js";

const RETRY_MS = 3000;

/** @param {{problem?: string}} props */
export function SignInPage({ problem }) {
  useTitle("Sign in");
  return h(
    ".page.slim",
    h("h1", "Sign in"),
    problem && h("p.problem", problem),
    session.expired &&
      h(
        "p.lede",
        "Your login has ended. Labels and notes that weren’t saved yet are waiting for you to sign in again.",
      ),
    form(
      ({ name, password }) => signIn({ name, password }),
      input("Name", "name", { required: true, autofocus: true, autocomplete: "username", autocapitalize: "none" }),
      input("Password", "password", { type: "password", required: true, autocomplete: "current-password" }),
      submitButton("Sign in"),
    ),
    h(
      "p.muted",
      "No password? Forgot it? Ask an admin for a sign-in link. On your own machine, ",
      h("code", "evidesk up"),
      " prints one.",
    ),
  );
}

/**
 * Signing in draws the first page, so only a failure is ever shown.
 * @param {Desk.Visit} visit
 */
export function LinkPage({ code }) {
  const [error, setError] = useState(/** @type {import("../../core/api.js").ApiError | null} */ (null));

  async function follow() {
    history.replaceState(null, "", "#/");
    try {
      ownLink.isExpected = true;
      await signIn({ code });
      if (session.account?.has_password)
        toast("Forgot your password? For an hour, you can set a new one under your name at the top right.");
    } catch (error) {
      ownLink.isExpected = false;
      if (error.temporary) history.replaceState(null, "", `#/sign-in/${code}`);
      if (error.temporary || !session.account) return setError(error);
      toast(say`${error.message} You are still signed in as ${session.account.name}.`);
      go("#/");
    }
  }

  useLayoutEffect(() => {
    if (!error) follow();
    const timer = error?.temporary ? setTimeout(follow, RETRY_MS) : 0;
    return () => clearTimeout(timer);
  }, [error]);
  return error && (error.temporary ? h(Failure, { error, retry: follow }) : h(SignInPage, { problem: error.message }));
}
