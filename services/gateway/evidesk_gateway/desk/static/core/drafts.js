// Text that is being typed, kept over a reload or an ended login.
// A draft's name is the API path of what it belongs to and then its own, as in "/documents/7#note-3",
// so that it can be erased with its owner.

import { ownKey, session } from "./session.js";

/** @param {string} name */
const keyOf = (name) => ownKey(`draft:${name}`);

/** @param {string} name */
const baseOf = (name) => keyOf(`${name} base`);

/**
 * `base` is the saved text that the typing started from.
 * @param {string} name
 */
export function readDraft(name) {
  const text = localStorage.getItem(keyOf(name));
  return text === null ? null : { text, base: localStorage.getItem(baseOf(name)) ?? "" };
}

/** @type {(name: string, text: string, base: string) => void} */
export const writeDraft = (name, text, base) => {
  if (!session.account) return;
  localStorage.setItem(keyOf(name), text);
  localStorage.setItem(baseOf(name), base);
};

/** @param {string} name */
export function dropDraft(name) {
  for (const key of [keyOf(name), baseOf(name)]) localStorage.removeItem(key);
}

export const draftNames = () =>
  Object.keys(localStorage)
    .filter((key) => key.startsWith(keyOf("")))
    .map((key) => key.slice(keyOf("").length));
