import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { core, gateway, hold, open, reset, rest } from "./browser.js";

const { emit, peek, reread, update, watch } = core;
const SCORES = "/documents/7/suggestions?marked=true";

beforeEach(reset);

test("two views of one path share one request, and a burst of events causes one more", async () => {
  gateway.answers["/topics/1"] = { claim: "Old" };
  const told = [];
  for (const view of ["a", "b"]) watch("/topics/1", () => told.push(view));
  await rest();
  gateway.answers["/topics/1"] = { claim: "New" };
  for (let time = 0; time < 5; time++) emit("change", { kind: "claim", topic_id: 1 });
  await rest();
  assert.deepEqual(gateway.requests, ["GET /topics/1", "GET /topics/1"]);
  assert.deepEqual([peek("/topics/1").data.claim, told], ["New", ["a", "b", "a", "b"]]);
});

test("an event of another kind, topic or story changes nothing", async () => {
  gateway.answers = { "/topics/1": { story_id: 3 }, "/documents/7/summary": { topic_id: 1 } };
  await open("/topics/1", "/documents/7/summary");
  emit("change", { kind: "comment", topic_id: 1 });
  emit("change", { kind: "team", topic_id: 2, story_id: 4 });
  emit("change", { kind: "source", story_id: 4 });
  await rest();
  assert.deepEqual(gateway.requests, []);
  emit("change", { kind: "source", story_id: 3 });
  await rest();
  assert.deepEqual(gateway.requests, ["GET /documents/7/summary"]);
});

test("a teammate's label causes no ranking, and one's own from elsewhere does", async () => {
  gateway.answers = { [SCORES]: {}, "/topics/1/sift": { items: [] }, "/documents/7/marks": {} };
  await open(SCORES, "/topics/1/sift", "/documents/7/marks", "/documents/7/labels");
  emit("change", { kind: "label", topic_id: 1, document_id: 7, by: 2 });
  emit("change", { kind: "suggestions", topic_id: 1 });
  await rest();
  assert.deepEqual(gateway.requests.splice(0), ["GET /documents/7/marks"]);
  emit("change", { kind: "label", topic_id: 1, document_id: 7, by: 1, revision: 900 });
  await rest();
  assert.deepEqual(gateway.requests.sort(), ["GET /documents/7/labels", `GET ${SCORES}`, "GET /topics/1/sift"]);
});

test("an event during a reading causes another", async () => {
  gateway.answers["/topics/1"] = { claim: "Old" };
  const release = hold();
  await open("/topics/1");
  gateway.answers["/topics/1"] = { claim: "New" };
  emit("change", { kind: "claim", topic_id: 1 });
  release();
  await rest();
  assert.equal(peek("/topics/1").data.claim, "New");
});

test("an answer that was asked for before a write doesn't undo it", async () => {
  gateway.answers["/documents/7/summary"] = { state: "reading" };
  await open("/documents/7/summary");
  const states = [];
  watch("/documents/7/summary", () => states.push(peek("/documents/7/summary").data.state));
  const release = hold();
  const asked = reread("/documents/7/summary");
  await rest();
  gateway.answers["/documents/7/summary"] = { state: "finished" };
  update("/documents/7/summary", () => ({ state: "finished" }));
  release();
  assert.equal((await asked).state, "finished");
  assert.ok(!states.includes("reading"));
});

test("an outage keeps the data, a 404 drops them, and being added again brings them back", async () => {
  gateway.answers["/topics/1"] = { claim: "Secret" };
  await open("/topics/1");
  gateway.isDown = true;
  await assert.rejects(reread("/topics/1"));
  assert.equal(peek("/topics/1").data.claim, "Secret");

  Object.assign(gateway, { isDown: false, answers: {} });
  emit("change", { kind: "access_lost", story_id: 3 });
  await rest();
  assert.deepEqual([peek("/topics/1").data, peek("/topics/1").isLost], [undefined, true]);

  gateway.answers["/topics/1"] = { claim: "Secret" };
  emit("change", { kind: "team", story_id: 3 });
  await rest();
  assert.deepEqual(peek("/topics/1"), { data: { claim: "Secret" } });
});

test("what nobody watches is forgotten, not read, when it changes", async () => {
  gateway.answers["/topics/1"] = { claim: "Old" };
  await reread("/topics/1");
  emit("change", { kind: "claim", topic_id: 1 });
  await rest();
  assert.deepEqual([gateway.requests, peek("/topics/1")], [["GET /topics/1"], {}]);
});

test("a path with no row in the table is refused", () => {
  assert.throws(() => watch("/topics/1/nonsense", () => {}), /has no row/);
});
