import { post } from "../../core/api.js";
import { go } from "../../core/router.js";
import { h } from "../../ui/dom.js";
import { form, input, submitButton } from "../../ui/forms.js";
import { useTitle } from "../../ui/hooks.js";

export function NewStoryPage() {
  useTitle("New story");
  return h(
    ".page.column",
    h("h1", "Start a story"),
    h(
      "p.lede",
      "Bring a draft, a speech or a transcript, and its sources. Evidesk compares each sentence with them, and you decide.",
    ),
    form(
      async ({ title }, key) => go(`#/stories/${(await post("/stories", { title }, key)).id}`),
      h(
        ".row.ends",
        input("Title", "title", { required: true, maxlength: 500, autofocus: true, autocomplete: "off", dir: "auto" }),
        submitButton("Start the story"),
      ),
    ),
  );
}
