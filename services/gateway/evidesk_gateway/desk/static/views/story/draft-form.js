// Pasting or uploading a story's draft.

import { newKey, post } from "../../core/api.js";
import { dialog } from "../../ui/dialogs.js";
import { say } from "../../ui/direction.js";
import { button, h } from "../../ui/dom.js";
import { form, submitButton, textarea } from "../../ui/forms.js";
import { useState } from "../../vendor/hooks.js";
import { chooseFiles, fileForm } from "../topic/add-sources.js";

/**
 * `close` is given in a dialog.
 * @param {{storyId: number, close?: () => void}} props
 */
export function DraftForm({ storyId, close }) {
  const path = `/stories/${storyId}/draft`;
  const [problem, setProblem] = useState("");
  /** @param {File[]} files */
  async function upload([file]) {
    try {
      setProblem("");
      await post(path, await fileForm(file), newKey());
      close?.();
    } catch (error) {
      setProblem(say`${file.name}: ${error.message}`);
    }
  }
  return h(
    "div",
    { ondrop: ({ dataTransfer }) => dataTransfer?.files.length && upload([...dataTransfer.files]) },
    form(
      ({ text }, key) => post(path, { text }, key).then(() => close?.()),
      textarea("Paste the draft, speech or transcript", "text", {
        required: true,
        rows: 9,
        autofocus: true,
        draft: `${path}#text`,
      }),
      h(
        ".row",
        submitButton("Use this draft"),
        button("Choose a file…", () => chooseFiles(upload, false)),
        close && button("Cancel", () => close()),
      ),
      problem && h("p.problem", { role: "alert" }, problem),
    ),
  );
}

/** @param {number} storyId */
export const reviseDraft = (storyId) =>
  dialog("Revise the draft", (close) => [
    h("p.muted", "Give the whole new version. Work on unchanged statements stays, and changed ones are flagged."),
    h(DraftForm, { storyId, close }),
  ]);
