import { patch } from "../../core/api.js";
import { ownKey } from "../../core/session.js";
import { button, h } from "../../ui/dom.js";
import { useRedraw } from "../../ui/hooks.js";
import { toast } from "../../ui/toast.js";

/** @type {(topic: Api.TopicView, model: string) => Promise<void>} */
export async function changeModel(topic, model) {
  await patch(`/topics/${topic.id}`, { model });
  localStorage.setItem(answeredKey(topic), "yes");
  toast(`The topic now uses ${model}. All labels are kept.`);
}

/**
 * Offers the default model to the owner of a topic that has the one before it.
 * @param {{topic: Api.TopicView}} props
 */
export function ModelOffer({ topic }) {
  const redraw = useRedraw();
  if (topic.model !== "adaptive" || topic.role !== "owner" || localStorage.getItem(answeredKey(topic))) return null;
  function decline() {
    localStorage.setItem(answeredKey(topic), "yes");
    redraw();
  }
  return h(
    ".model-offer.row",
    h(
      "p.grows",
      "The newer model, scout, tells evidence from repeats of the claim and reads other languages. It would learn from all the labels made here.",
    ),
    button("Use scout", () => changeModel(topic, "scout")),
    button("Keep adaptive", decline, { class: "plain" }),
  );
}

/** @param {Api.TopicView} topic */
const answeredKey = (topic) => ownKey(`model-offer:${topic.id}`);
