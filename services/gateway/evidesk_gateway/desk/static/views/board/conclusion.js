import { patch } from "../../core/api.js";
import { poll } from "../../core/poll.js";
import { isSignedIn, ownKey } from "../../core/session.js";
import { fill, h, section } from "../../ui/dom.js";

const PAUSE_MS = 600;

const draftKey = (topicId) => ownKey(`conclusion:${topicId}`);
let lastSave = Promise.resolve();

/** Sends the draft, if there is one, and gives true once all of it is saved. Saves don't overtake each other. */
export function saveConclusion(topicId) {
  async function save() {
    const [key, conclusion] = [draftKey(topicId), localStorage.getItem(draftKey(topicId))];
    if (conclusion !== null && isSignedIn()) {
      await patch(`/topics/${topicId}/me`, { conclusion });
      if (localStorage.getItem(key) === conclusion) localStorage.removeItem(key);
    }
    return localStorage.getItem(key) === null;
  }
  return (lastSave = lastSave.then(save, save));
}

/** Saves as the checker types. The draft stays in the browser until the gateway has it. */
export function conclusionEditor(topic, signal) {
  const status = h("p.muted", { role: "status" });
  let timer;
  const field = h("textarea.conclusion", {
    "aria-label": "Your conclusion",
    placeholder: "What does the evidence add up to?",
    maxlength: 10_000,
    dir: "auto",
    oninput() {
      localStorage.setItem(draftKey(topic.id), field.value);
      fill(status, "Saving…");
      clearTimeout(timer);
      timer = setTimeout(saveNow, PAUSE_MS);
    },
    onkeydown: (event) => event.key === "Escape" && field.blur(),
  }, localStorage.getItem(draftKey(topic.id)) ?? topic.conclusion);

  const saveNow = poll(signal, async () => {
    try {
      if ((await saveConclusion(topic.id)) && status.hasChildNodes()) fill(status, "Saved");
    } catch (error) {
      fill(status, "Not saved yet. It is kept in this browser.");
      throw error;
    }
  });
  signal.addEventListener("abort", () => saveConclusion(topic.id));
  return section("Your conclusion", field, status);
}
