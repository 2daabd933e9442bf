import assert from "node:assert/strict";
import { mock } from "node:test";
import { Decoder, Encoder, schema, StateView, t } from "@colyseus/schema";
import fc from "fast-check";
import { defineMachine, Population } from "tickstate/fsm";
import { KindInfo, Params, States, syncedParams } from "tickstate/protocol";
import { StateMirror } from "tickstate/sync";
import { decodeStrictly } from "../../dist/src/server/colyseus/formats/strict-decoding.js";
import { choice, forAll, pick, upTo } from "../support/generated/properties.js";

const Room = schema({ kinds: t.array(KindInfo), hero: States, secrets: t.map(Params).view() });
const hero = (params, sync, more) => defineMachine({ id: "hero", params, sync, states: { idle: {} }, ...more });

/** One machine in a room of one's own, with Colyseus's own encoder. The first client is its owner. */
function ownRoom(machine) {
  const state = new Room({ hero: new States() });
  const encoder = new Encoder(state);
  const heroes = new Population(machine);
  const mirror = new StateMirror(state.kinds, () => 0);
  mirror.track(heroes, heroes.spawn(), state.hero);
  const own = new Params();
  state.secrets.set("ada", own);
  mirror.trackParams(heroes, 0, "owner", own);
  const clients = [0, 1].map(() => ({ view: new StateView(), decoder: new Decoder(new Room()) }));
  clients[0].view.add(own);
  const read = ({ state }) => syncedParams(state.kinds, state.hero, state.secrets?.get("ada"));
  const patch = () => {
    mirror.flush();
    const at = { offset: 0 };
    encoder.encode(at);
    const shared = at.offset;
    const [owner, other] = clients.map(({ view, decoder }) => {
      const bytes = encoder.encodeView(view, shared, at);
      decodeStrictly(() => decoder.decode(bytes));
      return { bytes: bytes.length, params: read(decoder) };
    });
    encoder.discardChanges();
    return { owner: owner.params, other: other.params, bytes: owner.bytes };
  };
  const latecomer = () => {
    const decoder = new Decoder(new Room());
    decodeStrictly(() => decoder.decode(encoder.encodeAll()));
    return read(decoder);
  };
  const showOwn = (isShown) => isShown !== clients[0].view.has(own) && clients[0].view[isShown ? "add" : "remove"](own);
  return { heroes, mirror, patch, latecomer, showOwn };
}

const text = fc.constantFrom("", "a", "__proto__", "constructor", ":", "7", "\ufeffé😀", '"');
const few = fc.constantFrom(1, 2, 3, 0.1, -1e300);
const object = (key, value) => upTo(5, fc.tuple(key, value)).map(Object.fromEntries);
const line = fc.record({ who: text, loud: fc.boolean() }, { noNullPrototype: true });
const TYPES = [
  [0, few],
  ["", text],
  [{ list: "number" }, upTo(8, few)],
  [{ list: "text" }, upTo(8, text)],
  [{ list: { who: "", loud: false } }, upTo(4, line)],
  [{ map: "text" }, object(text, text)],
  [{ map: "boolean", key: "number" }, object(few, fc.boolean())],
  [{ map: { who: "", loud: false } }, object(text, line)],
];
const SCOPES = ["owner", "view", "room", undefined];

describe("Text, lists and maps in a StateMirror", () => {
  it("reach those in their scope as plain data, through any changes and reloads", () => {
    const era = fc
      .nat(TYPES.length - 1)
      .chain((type) =>
        fc.record({ type: fc.constant(type), scope: choice, values: upTo(6, TYPES[type][1]), hiddenAt: fc.nat(9) }),
      );
    return forAll(upTo(5, era), 150, (eras) => {
      const { heroes, mirror, patch, latecomer, showOwn } = ownRoom(hero({}, {}));
      for (const { type, scope: chosen, values, hiddenAt } of eras) {
        const scope = pick(SCOPES, chosen);
        heroes.redefine(hero({ it: TYPES[type][0] }, scope ? { it: scope } : {}));
        mirror.refresh();
        for (const [index, value] of [heroes.get(0, "it"), ...values].entries()) {
          showOwn(index !== hiddenAt);
          heroes.set(0, "it", value);
          const all = { it: heroes.get(0, "it") };
          const shared = scope && scope !== "owner" ? all : {};
          const { owner, other } = patch();
          assert.deepEqual([owner, other, latecomer()], [scope && index !== hiddenAt ? all : shared, shared, shared]);
        }
      }
    });
  });

  it("cost a few bytes for a change, however long they are", () => {
    const numbers = Array.from({ length: 200 }, (_, i) => i);
    const params = {
      bag: { map: "number", initial: Object.fromEntries(numbers.map((i) => [`item${i}`, 1])) },
      deck: { list: "number", initial: numbers.map((i) => i % 13) },
      chat: { list: { said: "" }, last: 20, initial: numbers.slice(0, 20).map((i) => ({ said: `line ${i}` })) },
    };
    const moves = {
      loot: [{ set: { "bag.item7": 2 } }],
      lose: [{ remove: { bag: "'item8'" } }],
      deal: [{ remove: { deck: "deck[0]" } }],
      play: [{ remove: { deck: 12 } }],
      mark: [{ set: { "deck[50]": 3 } }],
      turn: [{ remove: { deck: "deck[0]" } }, { set: { "deck[90]": 99 } }, { add: { deck: 1 } }],
      say: [{ add: { chat: { said: "'hi'" } } }],
    };
    const transitions = Object.entries(moves).map(([on, actions]) => ({ on, do: actions }));
    const more = { triggers: Object.keys(moves), states: { idle: { transitions } } };
    const { heroes, patch } = ownRoom(hero(params, { bag: "owner", deck: "owner", chat: "room" }, more));
    let before = patch().owner;
    for (const move of Object.keys(moves)) {
      heroes.fire(0, move);
      heroes.step();
      const { owner, bytes } = patch();
      const changed = Object.keys(params).filter((name) => owner[name] !== before[name]);
      assert.equal(changed.length, 1, move);
      assert.deepEqual(owner[changed[0]], heroes.get(0, changed[0]));
      assert.ok(bytes <= (["say", "turn"].includes(move) ? 32 : 14), `${move} took ${bytes} bytes`);
      before = owner;
    }
    assert.equal(patch().bytes, 0);
  });

  it("warn once, before one of them outgrows the buffer that views need", () => {
    const { heroes, patch } = ownRoom(hero({ log: { list: "text" } }, { log: "owner" }));
    patch();
    const warn = mock.method(console, "warn", () => {});
    const warningsAt = (share, letter) => {
      heroes.set(0, "log", Array(Math.floor((share * Encoder.BUFFER_SIZE) / 1000)).fill(letter.repeat(1000)));
      assert.equal(patch().owner.log[0][0], letter);
      return warn.mock.callCount();
    };
    const counts = [warningsAt(0.4, "a"), warningsAt(0.4, "b"), warningsAt(0.6, "c"), warningsAt(0.6, "d")];
    warn.mock.restore();
    assert.deepEqual(counts, [0, 0, 1, 1]);
    assert.match(warn.mock.calls[0].arguments[0], /"log" takes \d+ bytes.*Encoder.BUFFER_SIZE/);
  });
});
