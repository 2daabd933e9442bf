import assert from "node:assert/strict";
import { ClientState } from "@colyseus/core";
import { Decoder } from "@colyseus/schema";
import fc from "fast-check";
import { GameState } from "tickstate/protocol";
import { GameSerializer } from "../../dist/src/game/replication/serializer.js";
import { SHOT_FIELDS, ShotViews } from "../../dist/src/game/replication/shot-views.js";
import { decodeStrictly } from "../../dist/src/server/colyseus/formats/strict-decoding.js";
import { ViewedMap } from "../../dist/src/sync/internal.js";
import { forAll, upTo } from "../support/generated/properties.js";
import { HEADER_BYTES } from "../support/generated/viewed-session.js";

const MAX_IN_VIEW = 3;
const WIDTH = 100;

const place = fc.integer({ min: -WIDTH, max: WIDTH });
const client = fc.record({ x: place, reconnects: fc.constantFrom(false, false, false, true) });
/** The shots that are fired, how many of the first ones end, and where each of three clients looks. */
const turn = fc.record({
  fired: upTo(4, fc.record({ x: place, doer: fc.integer({ min: 1, max: 5 }) })),
  ended: fc.nat(2),
  clients: fc.tuple(client, client, client),
});

/** A room that has only shots. The client with the ref 1 draws its own. Its world stays in one tick, as when it is paused. */
function openRoom(idle) {
  const world = { tick: 2 ** 31, effects: { shots: [] }, rules: { data: { view: { width: WIDTH, height: WIDTH } } } };
  const state = new GameState();
  const serializer = new GameSerializer(state, (recipient) => ({ recipient, inputs: {} }), 4);
  const { ids, patch } = serializer;
  const map = new ViewedMap(GameState, "shots", ids, patch, Object.values(SHOT_FIELDS));
  const views = new ShotViews(world, map, MAX_IN_VIEW);
  for (let count = 0; count < idle; count++) patch.open();
  const connect = (ref) => {
    const [recipient, decoder] = [patch.open(), new Decoder(new GameState())];
    const raw = (frame) => decodeStrictly(() => decoder.decode(frame, { offset: HEADER_BYTES }));
    const client = { sessionId: recipient, state: ClientState.JOINED, raw, ref, recipient, decoder, saw: [] };
    raw(serializer.getFullState(client, { sNow: 0 }));
    if (ref === 1) views.addShooter(ref, recipient);
    return client;
  };
  const disconnect = ({ recipient, ref }) => {
    views.close(recipient, ref);
    patch.close(recipient);
  };
  const send = (clients) => {
    views.update();
    map.flush();
    ids.endPatch();
    serializer.applyPatches(clients, state, { sNow: 0 });
  };
  return { shots: world.effects.shots, views, connect, disconnect, send };
}

describe("A view of shots", () => {
  it("has as many of those near as fit, and keeps each for as long as it is near", () =>
    forAll(fc.tuple(fc.constantFrom(0, 31, 127), upTo(20, turn)), 100, ([idle, turns]) => {
      const { shots, views, connect, disconnect, send } = openRoom(idle);
      const clients = [1, 2, 3].map(connect);
      let count = 0;
      for (const { fired, ended, clients: orders } of turns) {
        shots.splice(0, ended);
        // Each is known by its speed.
        for (const shot of fired) shots.push({ ...shot, y: 0, vx: ++count, ray: { flown: 0, step: 1, length: 1 } });
        shots.sort((a, b) => a.doer - b.doer);
        const away = [0, 1, 2].filter((index) => orders[index].reconnects);
        for (const index of away) disconnect(clients[index]);
        for (const index of away.reverse()) clients[index] = connect(index + 1);
        clients.forEach(({ recipient }, index) => views.move(recipient, orders[index].x, 0));
        send(clients);

        for (const [index, client] of clients.entries()) {
          const isOwn = ({ doer }) => client.ref === 1 && doer === 1;
          const isNear = (shot) => !isOwn(shot) && 2 * Math.abs(shot.x - orders[index].x) <= WIDTH;
          const speedsOf = (some) => some.map(({ vx }) => vx).sort((a, b) => a - b);
          const sent = [...(client.decoder.state.shots?.values() ?? [])];
          const [own, sees] = [sent.filter(({ range }) => range), sent.filter(({ range }) => !range)].map(speedsOf);
          const near = speedsOf(shots.filter(isNear));
          assert.deepEqual(own, speedsOf(shots.filter(isOwn)).slice(0, MAX_IN_VIEW));
          assert.equal(sees.length, Math.min(MAX_IN_VIEW, near.length));
          for (const shot of sees) assert.ok(near.includes(shot), `${shot} is not near`);
          for (const shot of client.saw) assert.equal(sees.includes(shot), near.includes(shot), `${shot} flickers`);
          client.saw = sees;
        }
      }
    }));
});
