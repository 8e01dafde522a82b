// Writing a query on the selected sentence, going through the queries, and confirming a fix.

import { keyButton } from "../../ui/keys.js";
import { seen } from "../../ui/sight.js";
import { speak, toast } from "../../ui/toast.js";
import { count } from "../../ui/words.js";
import { askWriter } from "./ask.js";
import { awaitsConfirming, hasFix, isUnsettled, settle } from "./query.js";

/** @import { Stop } from "../story/stops.js" */

/**
 * @param {number} storyId
 * @param {Stop[]} stops
 * @param {{stop?: Stop, position: number, select: (stop?: Stop) => void}} cursor
 */
export function queryActions(storyId, stops, { stop, position, select }) {
  const others = [...stops.slice(position), ...stops.slice(0, position)].filter(
    ({ sentence }) => sentence !== stop?.sentence,
  );
  /** @param {Stop | undefined} next */
  function show(next) {
    select(next);
    document.querySelector(".pane")?.scrollIntoView({ block: "nearest" });
  }
  function next() {
    const found = others.find(hasFix) ?? others.find(({ queries }) => queries?.some(isUnsettled));
    return found ? show(found) : toast("No other sentence has an open query.");
  }
  async function confirmFix() {
    const fix = stop?.queries?.find(awaitsConfirming);
    if (!fix) return toast("This sentence has no fix to confirm. V goes to the next query.");
    if (!seen(document.querySelector(`.beside [aria-label="Query ${fix.number}"] .changes`))) return;
    show(others.find(hasFix));
    await settle(storyId, fix, "fixed", stop?.draft?.id);
    speak(`Query ${fix.number} is fixed.`);
  }
  const fixes = new Set(stops.filter(hasFix).map(({ sentence }) => sentence)).size;
  return {
    ask: () => (stop?.sentence ? askWriter(storyId, stop) : toast("Select a sentence of the draft first.")),
    next,
    confirmFix,
    offer:
      fixes > 0 && keyButton("nextQuery", `${count(fixes, "fix", "fixes")} to confirm`, next, { class: "primary" }),
  };
}
