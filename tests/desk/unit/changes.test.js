import assert from "node:assert/strict";
import { test } from "node:test";
import { changeBetween, changed } from "../../../services/gateway/evidesk_gateway/desk/static/views/writer/words.js";

test("a change is of whole words, in code points, and gives the new wording", () => {
  for (const [before, after, was] of [
    ["🚢 Jon Sopell said.", "🚢 Jon Sopel said.", "Sopell"],
    ["The deputy head.", "The head.", "deputy "],
    ["It is so.", "It is not so.", ""],
    ["In 2002, no.", "In 2012, no.", "2002"],
    ["It is 11.8 now.", "It is 11.3 now.", "11.8"],
    ["It is 1,054.", "It is 2,054.", "1,054"],
    ["no no", "no no no", ""],
    ["去年减少了三成。", "去年减少了二成。", "三"],
  ]) {
    const change = changeBetween(before, after);
    assert.equal([...before].slice(change.start, change.end).join(""), was);
    assert.equal(changed(before, change), after);
  }
  assert.equal(changeBetween("Same.", "Same."), null);
});
