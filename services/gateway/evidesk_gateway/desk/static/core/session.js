import { answerOrCopy, call, get } from "./api.js";
import { emit, on } from "./events.js";
import { forgetData } from "./offline.js";

const KEY = "evidesk:account";

/** @type {{account: Api.Account | null, expired: boolean}} */
export const session = { account: null, expired: false };

/** @type {() => Api.Account | null} */
const remembered = () => JSON.parse(localStorage.getItem(KEY) ?? "null");

/**
 * The prefix of whatever this browser stores for the account.
 * @param {string} name
 */
export const ownKey = (name) => `evidesk:${session.account?.id}:${session.account?.name}:${name}`;

/** Tabs share one cookie, so another tab may have changed whose it is. */
export const isSignedIn = () => session.account !== null && session.account.id === remembered()?.id;

export async function resume() {
  try {
    await become(await answerOrCopy(get("/me"), remembered));
  } catch {
    session.account = null;
  }
}

/** @param {{name: string, password: string} | {code: string}} credentials */
export async function signIn(credentials) {
  await become(await call("POST", "/login", credentials));
}

export async function signOut() {
  await call("POST", "/logout");
  await become(null);
}

/** @param {Api.Account | null} account */
async function become(account) {
  if (account?.id !== remembered()?.id) await forgetData();
  Object.assign(session, { account, expired: false });
  if (account) localStorage.setItem(KEY, JSON.stringify(account));
  else localStorage.removeItem(KEY);
  emit("account");
}

on("unauthorized", async () => {
  const wasSignedIn = session.account !== null;
  Object.assign(session, { account: null, expired: session.expired || wasSignedIn || remembered() !== null });
  localStorage.removeItem(KEY);
  if (wasSignedIn) emit("account");
  await forgetData();
});

addEventListener("storage", (event) => {
  if (event.key === KEY && remembered()?.id !== session.account?.id) location.reload();
});
