import assert from "node:assert/strict";
import { Decoder, Encoder, schema, StateView, t } from "@colyseus/schema";
import fc from "fast-check";
import { decodeStrictly } from "../../dist/src/server/colyseus/formats/strict-decoding.js";
import { bitsOf, Entry, Ids, Patch, ViewedMap } from "../../dist/src/sync/internal.js";
import { forAll, sometimes, upTo } from "../support/generated/properties.js";

const Part = schema({ size: t.uint16() }, "Part");
const Thing = schema(
  {
    x: t.int32(),
    label: t.string().optional(),
    on: t.boolean().optional(),
    part: t.ref(Part).optional(),
    parts: t.map(Part).optional(),
    scores: t.map("float64").optional(),
    words: t.array("number").optional(),
  },
  "Thing",
);
const State = schema({ tick: t.uint32(), things: t.map(Thing).view() }, "State");

function newMap() {
  let next = 1;
  const ids = new Ids(() => next++, []);
  const patch = new Patch();
  const map = new ViewedMap(State, "things", ids, patch);
  /** Returns what each of the viewers is sent. */
  const send = (viewers) => {
    map.flush();
    ids.endPatch();
    const messages = viewers.map((viewer) => viewer.take().slice());
    patch.clear();
    return messages;
  };
  return { map, send, newViewer: () => patch.open(), close: (viewer) => patch.close(viewer) };
}

const part = fc.record({ size: fc.nat(65535) }, { noNullPrototype: true });
const mapOf = (value) => fc.dictionary(fc.constantFrom("a", "b", "é"), value, { noNullPrototype: true });
const fields = fc.record({
  x: fc.integer(),
  label: sometimes(60, fc.string({ unit: "grapheme", maxLength: 300, size: "max" })),
  on: sometimes(60, fc.boolean()),
  part: sometimes(60, part),
  parts: sometimes(70, mapOf(part)),
  scores: sometimes(70, mapOf(fc.double({ noNaN: true }).map((number) => number + 0))),
  words: sometimes(70, upTo(3, fc.oneof(fc.integer(), fc.maxSafeInteger(), fc.integer({ min: -300, max: 300 })))),
});
const key = fc.constantFrom("p", "q", "r", "s");
/**
 * New values for some keys, one that all stop seeing, and for each of three clients what it sees next, or that it reconnects.
 * Those that reconnect take one another's indexes.
 */
const patch = fc.record({
  changes: upTo(3, fc.tuple(key, fields)),
  gone: sometimes(30, key),
  clients: fc.array(fc.oneof(fc.uniqueArray(key), fc.constantFrom("same", "same", "reconnect")), {
    minLength: 3,
    maxLength: 3,
  }),
});

describe("A viewed map", () => {
  it("leaves the stock decoder of each client with just what it was shown", () =>
    forAll(fc.tuple(fc.constantFrom(0, 31, 127), upTo(25, patch)), 150, ([idle, patches]) => {
      const { map, send, newViewer, close } = newMap();
      // After 31 or 127, the clients' bits are the last of one word, and the first two of the next.
      const others = Array.from({ length: idle }, newViewer);
      const values = new Map();
      const entries = new Map();
      const entryOf = (name) => {
        if (!entries.has(name)) entries.set(name, Object.assign(new Entry(map, name), { x: 0 }));
        return entries.get(name);
      };
      const clients = [0, 1, 2].map(() => ({
        viewer: newViewer(),
        decoder: new Decoder(new State()),
        sees: [],
      }));
      for (const { changes, gone, clients: orders } of patches) {
        for (const [name, value] of changes) {
          values.set(name, value);
          const maps = ["parts", "scores"].map((field) => [
            field,
            value[field] && new Map(Object.entries(value[field])),
          ]);
          const changed = Object.keys(value).filter((field) => value[field] !== entryOf(name)[field]);
          Object.assign(entryOf(name), value, Object.fromEntries(maps)).touch(bitsOf(Thing, ...changed));
        }
        if (gone) map.setViewers(entryOf(gone), []);
        const closed = clients.filter((_, index) => orders[index] === "reconnect").map(({ viewer }) => viewer);
        for (const viewer of closed) {
          for (const entry of entries.values()) map.forget(viewer, entry);
          close(viewer);
        }
        const reopened = closed.map(newViewer).sort((a, b) => a.index - b.index);
        clients.forEach((client, index) => {
          let had = client.sees.filter((name) => name !== gone);
          client.sees = Array.isArray(orders[index]) ? orders[index].filter((name) => name !== gone) : had;
          if (orders[index] === "reconnect") {
            had = [];
            client.viewer = reopened.pop();
            map.sendEmpty(client.viewer);
            decodeStrictly(() => client.decoder.decode(client.viewer.take()));
          }
          for (const name of client.sees) if (!had.includes(name)) map.add(client.viewer, entryOf(name));
          for (const name of had) if (!client.sees.includes(name)) map.remove(client.viewer, entryOf(name));
        });
        const messages = send([...clients.map(({ viewer }) => viewer), ...closed, ...others]);
        assert.ok(messages.slice(clients.length).every(({ length }) => length === 0));
        for (const [index, { decoder, sees }] of clients.entries()) {
          decodeStrictly(() => decoder.decode(messages[index]));
          const defined = (name) =>
            Object.entries(values.get(name) ?? { x: 0 }).filter(([, value]) => value !== undefined);
          const expected = Object.fromEntries(sees.map((name) => [name, Object.fromEntries(defined(name))]));
          assert.deepEqual(decoder.state.things?.toJSON() ?? {}, expected);
        }
      }
    }));

  it("gives nothing of another's to a viewer whose last share was not taken", () => {
    const { map, send, newViewer } = newMap();
    const [late, other] = [newViewer(), newViewer()];
    const show = (viewer, key, label) => map.add(viewer, Object.assign(new Entry(map, key), { x: 1, label }));
    show(late, "p", "missed");
    send([]);
    show(other, "q", "secret");
    const [toLate, toOther] = send([late, other]);
    assert.ok(Buffer.from(toOther).includes("secret"));
    assert.equal(Buffer.from(toLate).toString(), "");
  });

  it("gives nobody a piece that was left half written by a throw", () => {
    const { map, send, newViewer } = newMap();
    const [one, other] = [newViewer(), newViewer()];
    const [plain, secret] = ["p", "q"].map((key) => Object.assign(new Entry(map, key), { x: 1 }));
    map.add(one, plain);
    map.add(other, secret);
    send([]);
    Object.assign(plain, { label: "plain" }).touch();
    Object.assign(secret, { label: "secret", scores: { isNo: "map" } }).touch();
    assert.throws(() => map.flush(), TypeError);
    const taken = Buffer.from(one.take());
    assert.deepEqual([taken.includes("plain"), taken.includes("secret")], [true, false]);
  });

  it("refuses to give the bit of a field that the schema lacks", () => {
    assert.equal(bitsOf(Thing, "x", "on"), 0b101);
    assert.throws(() => bitsOf(Thing, "x", "lable"), /Thing has no field "lable"/);
  });

  // If this fails after an upgrade of Colyseus, its format has changed, and src/sync/wire must follow.
  it("writes the same bytes as Colyseus's encoder, as an entry comes, changes and goes", () => {
    const state = new State();
    const encoder = new Encoder(state);
    const stockView = new StateView();
    const stock = () => {
      const at = { offset: 0 };
      encoder.encode(at);
      const bytes = encoder.encodeView(stockView, at.offset, at).slice();
      encoder.discardChanges();
      return [...bytes];
    };
    const { map, send, newViewer } = newMap();
    const viewer = newViewer();
    const ours = () => [...send([viewer])[0]];

    const thing = new Thing({ x: -5, label: "é", part: new Part({ size: 300 }) });
    const entry = Object.assign(new Entry(map, "key"), thing.toJSON());
    state.things.set("key", thing);
    stock();
    stockView.add(thing);
    map.add(viewer, entry);
    assert.deepEqual(ours(), stock());

    thing.x = entry.x = 70000;
    thing.label = entry.label = undefined;
    thing.part.size = entry.part.size = 1;
    entry.touch();
    assert.deepEqual(ours(), stock());

    stockView.remove(thing);
    map.remove(viewer, entry);
    assert.deepEqual(ours(), stock());
  });
});
