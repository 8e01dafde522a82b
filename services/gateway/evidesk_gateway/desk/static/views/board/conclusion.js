import { patch } from "../../core/api.js";
import { poll } from "../../core/poll.js";
import { ownKey } from "../../core/session.js";
import { fill, h, section } from "../../ui/dom.js";

const PAUSE_MS = 600;

/** Saves as the checker types. The draft stays in the browser until the gateway has it. */
export function conclusionEditor(topic, signal) {
  const key = ownKey(`conclusion:${topic.id}`);
  const status = h("p.muted", { role: "status" });
  let timer;

  async function save() {
    const draft = localStorage.getItem(key);
    if (draft === null) return;
    try {
      await patch(`/topics/${topic.id}/me`, { conclusion: draft });
    } catch (error) {
      fill(status, "Not saved yet. It is kept in this browser.");
      throw error;
    }
    if (localStorage.getItem(key) !== draft) return;
    localStorage.removeItem(key);
    fill(status, "Saved");
  }

  const field = h("textarea.conclusion", {
    "aria-label": "Your conclusion",
    placeholder: "What does the evidence add up to?",
    maxlength: 10_000,
    dir: "auto",
    oninput() {
      localStorage.setItem(key, field.value);
      fill(status, "Saving…");
      clearTimeout(timer);
      timer = setTimeout(saveNow, PAUSE_MS);
    },
    onblur: () => saveNow(),
    onkeydown: (event) => event.key === "Escape" && field.blur(),
  }, localStorage.getItem(key) ?? topic.conclusion);

  const saveNow = poll(signal, save);
  signal.addEventListener("abort", () => key === ownKey(`conclusion:${topic.id}`) && save());
  return section("Your conclusion", field, status);
}
