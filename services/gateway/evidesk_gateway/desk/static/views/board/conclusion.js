// A checker's conclusion, saved as they type. Its draft stays in the browser, shared by all tabs, until the gateway has it.

import { get, patch } from "../../core/api.js";
import { isSignedIn, ownKey } from "../../core/session.js";
import { action, button, h, section } from "../../ui/dom.js";
import { tooLong } from "../../ui/forms.js";
import { useListeners } from "../../ui/hooks.js";
import { useLayoutEffect, useRef, useState } from "../../vendor/hooks.js";
import { outdatedNote } from "./words.js";

const PAUSE_MS = 1000;
const RETRY_MS = 3000;
const LIMIT = 10_000;

/**
 * `seen` is the saved conclusion that the draft started from. `sent` are texts that may have arrived unanswered.
 * @typedef {{text: string, seen: string, wording?: number, sent?: string[]}} Draft
 */

/** @param {number} topicId */
const draftKey = (topicId) => ownKey(`conclusion:${topicId}`);
/** @type {(topicId: number) => Draft | null} */
const readDraft = (topicId) => JSON.parse(localStorage.getItem(draftKey(topicId)) ?? "null");
/** @type {(topicId: number, fields: Partial<Draft>) => void} */
const updateDraft = (topicId, fields) =>
  localStorage.setItem(draftKey(topicId), JSON.stringify({ ...readDraft(topicId), ...fields }));
/** @param {number} topicId */
const dropDraft = (topicId) => localStorage.removeItem(draftKey(topicId));

/** @type {Promise<unknown>} */
let last = Promise.resolve();
/**
 * Saves and reads don't overtake each other.
 * @type {<Value>(work: () => Promise<Value>) => Promise<Value>}
 */
const inTurn = (work) => (last = last.then(work, work));

/**
 * Sends the draft unless it clashes with what was saved elsewhere. Gives the conclusion that the gateway then has.
 * @param {number} topicId
 * @returns {Promise<string>}
 */
async function sync(topicId) {
  const { conclusion: stored } = await get(`/topics/${topicId}`);
  const draft = readDraft(topicId);
  if (!draft || !isSignedIn() || clashes(draft, stored) || tooLong(draft.text, LIMIT)) return stored;
  const { text, wording, sent = [] } = draft;
  updateDraft(topicId, { seen: stored, sent: [...sent.slice(-2), text] });
  try {
    if (text !== stored) await patch(`/topics/${topicId}/me`, { conclusion: text, seen_conclusion: stored, wording });
  } catch (error) {
    if (error.status === 409) return sync(topicId);
    throw error;
  }
  if ((readDraft(topicId)?.text ?? text) === text) dropDraft(topicId);
  else updateDraft(topicId, { seen: text, sent: [] });
  return text;
}

/** @type {(draft: Draft, stored: string) => boolean} */
const clashes = ({ text, seen, sent = [] }, stored) => ![text, seen, ...sent].includes(stored);

/**
 * Tries to save the draft, if there is one. Gives true if none is left, and never throws.
 * @param {number} topicId
 */
export async function saveConclusion(topicId) {
  if (readDraft(topicId)) await inTurn(() => sync(topicId)).catch(() => {});
  return !readDraft(topicId);
}

/**
 * `own` is the saved conclusion as the board has it.
 * @param {{topic: Api.TopicView, own?: Api.Conclusion}} props
 */
export function ConclusionEditor({ topic, own }) {
  const { id, wording } = topic;
  // As the gateway last gave it to `sync`, which may be later than the store's.
  const [saved, setSaved] = useState(topic.conclusion);
  const [draft, setDraft] = useState(() => readDraft(id));
  const [status, setStatus] = useState("");
  const field = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  const timer = useRef(0);

  /** @param {number} delay */
  function saveIn(delay) {
    clearTimeout(timer.current);
    timer.current = setTimeout(async () => {
      timer.current = 0;
      try {
        setSaved(await inTurn(() => sync(id)));
        setStatus((earlier) => earlier && (readDraft(id) ? "Saving…" : "Saved"));
      } catch (error) {
        if (readDraft(id))
          setStatus(error.temporary ? "Not saved yet. It is kept in this browser." : `Not saved. ${error.message}`);
        if (error.temporary && field.current && !timer.current) saveIn(RETRY_MS);
      }
      setDraft(readDraft(id));
    }, delay);
  }

  useLayoutEffect(() => {
    // The echo of one's own save must not send each keystroke that follows it.
    if (!timer.current && (draft || topic.conclusion !== saved)) saveIn(0);
  }, [topic.conclusion]);
  useListeners((signal) => {
    addEventListener(
      "storage",
      ({ key, newValue }) => key === draftKey(id) && (newValue ? setDraft(readDraft(id)) : saveIn(0)),
      { signal },
    );
    signal.onabort = () => {
      clearTimeout(timer.current);
      saveConclusion(id);
    };
  }, []);

  /** @param {{target: HTMLTextAreaElement}} event */
  function oninput({ target }) {
    updateDraft(id, { text: target.value, seen: readDraft(id)?.seen ?? saved, wording });
    setDraft(readDraft(id));
    setStatus("Saving…");
    saveIn(PAUSE_MS);
  }

  /** @param {() => void} choice */
  function settle(choice) {
    if (readDraft(id)) choice();
    field.current?.focus();
    saveIn(0);
  }

  const [text, isClash] = [draft?.text ?? saved, draft !== null && clashes(draft, saved)];
  const obstacle = isClash ? "Choose which to keep." : tooLong(text, LIMIT);
  const confirm = () => patch(`/topics/${id}/me`, { conclusion: saved, seen_conclusion: saved, wording });
  return section(
    "Your conclusion",
    outdatedNote(own, action("Still holds", "your conclusion", confirm)),
    h("textarea.conclusion", {
      ref: field,
      value: text,
      "aria-label": "Your conclusion",
      placeholder: "What does the evidence add up to?",
      dir: "auto",
      oninput,
      onkeydown: ({ key, target }) => key === "Escape" && target.blur(),
    }),
    h(
      "div",
      { role: "alert" },
      isClash &&
        h(
          ".card.clash",
          h("p", "This was also changed elsewhere, ", saved ? "to:" : "where it was emptied."),
          h("p.conclusion", { dir: "auto" }, saved),
          h(
            ".buttons",
            button("Use the other", () => settle(() => dropDraft(id))),
            button("Keep mine", () => settle(() => updateDraft(id, { seen: saved }))),
          ),
        ),
    ),
    h("p.muted", { role: "status" }, obstacle ? `Not saved. ${obstacle}` : status),
  );
}
