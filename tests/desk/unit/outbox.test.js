import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { core, gateway, hold, open, reset, rest, tellOfStorage } from "./browser.js";

const { DECISIONS, decide, emit, flush, labelChange, labelsOf, nextStep, peek, settle, takeStep, unsaved } = core;
const [LABELS, SCORES] = ["/documents/7/labels", "/documents/7/suggestions?marked=true"];

const shown = (index) => labelsOf(7, peek(LABELS).data.items, 1).get(index);
const press = (name, index, { id = 1, document_id = 7 } = {}) =>
  decide(labelChange({ id, wording: 1 }, { document_id, index, text: "A sentence." }, shown(index), DECISIONS[name]));
const stored = () => [...gateway.labels.values()].map(({ index, evidence, stance }) => [index, evidence, stance]);

beforeEach(reset);

test("a label is one request, though its event comes before its answer", async () => {
  gateway.answers[SCORES] = { scored: true };
  await open(LABELS, SCORES);
  const release = hold();
  press("supports", 2);
  await rest();
  emit("change", { kind: "label", topic_id: 1, document_id: 7, by: 1, revision: gateway.revision });
  release();
  await rest();
  assert.deepEqual(gateway.requests, [`PUT ${LABELS}/2?include=suggestions`]);
  assert.deepEqual([shown(2).stance, peek(SCORES).data.revision, unsaved()], ["supports", gateway.revision, []]);
});

test("offline, labels, undo and redo show at once, and are sent in order later", async () => {
  await open(LABELS);
  gateway.isDown = true;
  press("reject", 2);
  takeStep("undo", nextStep("undo", 1));
  assert.equal(shown(2), undefined);
  takeStep("redo", nextStep("redo", 1));
  assert.equal(shown(2).evidence, false);
  press("supports", 2);
  await flush();
  assert.equal(unsaved().length, 4);

  gateway.isDown = false;
  await flush();
  assert.deepEqual([stored(), unsaved()], [[[2, true, "supports"]], []]);
});

test("undo keeps to its topic, and a new decision ends redo", async () => {
  await open(LABELS);
  press("reject", 2);
  assert.equal(nextStep("undo", 5), undefined);
  takeStep("undo", nextStep("undo", 1));
  press("accept", 3);
  assert.equal(nextStep("redo", 1), undefined);
  await flush();
});

test("a label from another device is never overwritten unasked, and holds up no other", async () => {
  await open(LABELS);
  gateway.labels.set(2, { index: 2, evidence: true, stance: "contradicts", note: null, revision: 800 });
  press("reject", 2);
  press("accept", 3);
  await flush();
  assert.deepEqual(stored(), [
    [2, true, "contradicts"],
    [3, true, null],
  ]);

  const [entry] = unsaved();
  assert.equal(entry.conflict.theirs.stance, "contradicts");
  settle(entry, entry.after);
  await flush();
  assert.deepEqual([stored()[0], unsaved()], [[2, false, null], []]);
});

test("finishing what another device set aside is a conflict", async () => {
  gateway.answers["/documents/7/summary"] = { state: "set_aside" };
  decide([{ topicId: 1, documentId: 7, text: "A report", before: "reading", after: "finished" }]);
  await flush();
  assert.deepEqual([unsaved()[0].conflict, gateway.requests], [{ theirs: "set_aside" }, ["GET /documents/7/summary"]]);
});

test("a refused label stays, with the reason", async () => {
  await open(LABELS);
  press("accept", 0, { document_id: 8 });
  await flush();
  assert.equal(unsaved()[0].refused, "There is no document 8.");
});

test("a label that another tab has sent doesn't blink out", async () => {
  await open(LABELS);
  const key = "evidesk:1:ann:outbox:9";
  const after = { evidence: true, stance: null, note: null };
  localStorage.setItem(
    key,
    JSON.stringify({ key, order: 1, topicId: 1, documentId: 7, index: 4, before: null, after }),
  );
  tellOfStorage(key);
  assert.equal(shown(4).evidence, true);
  localStorage.removeItem(key);
  tellOfStorage(key);
  assert.deepEqual([shown(4).evidence, unsaved()], [true, []]);
});
