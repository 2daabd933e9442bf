import assert from "node:assert/strict";
import { ClientState } from "@colyseus/core";
import { $refId, Decoder, Metadata } from "@colyseus/schema";
import { GameState } from "../../../dist/src/protocol/schemas.js";
import { Roster } from "../../../dist/src/client/scene/roster.js";
import { Session } from "../../../dist/src/game/room/session.js";
import { decodeStrictly } from "../../../dist/src/server/colyseus/formats/strict-decoding.js";
import { hashWorld } from "../../../dist/src/world/save/hash.js";
import { compileRules, displacement } from "../../../dist/src/world/internal.js";
import { Play } from "./play-game.js";

const MAX_IN_VIEW = 512;

/** Plays a case as a session, and returns each tick's hash. `watch` takes the session and gives a call for each tick. */
export async function playSession(game, watch = () => () => {}) {
  const play = new Play(game);
  const queues = new Map();
  const queueOf = (name) => {
    const frames = queues.get(name) ?? [];
    return {
      get size() {
        return frames.length;
      },
      next: () => frames.shift(),
      peek: () => frames,
    };
  };
  const session = new Session(play.rules, { seed: game.seed, maxInView: MAX_IN_VIEW, queueOf, onFault: play.onFault });
  await session.ready;
  let reload;
  play.world = session.world;
  play.apply = (command) => {
    if (command.op === "join") session.join(command.player);
    else if (command.op === "leave") session.leave(command.player);
    else if (command.op === "redefine") reload = compileRules({ ...game.data, kinds: command.kinds }, play.rules.code);
    else session.command(command);
  };
  const afterTick = watch(session);
  const hashes = [];
  for (const ticks = play.ticks(); !ticks.next().done;) {
    if (reload) await session.redefine(reload);
    reload = undefined;
    for (const name of play.held.keys()) queues.set(name, play.framesOf(name));
    session.tick();
    afterTick();
    hashes.push(hashWorld(session.world));
  }
  return hashes;
}

/** The code, the clock and the acknowledgement come before the schema's bytes. */
export const HEADER_BYTES = 9;

/**
 * Sends patches to a stock decoder for each player, and calls `check` for each patch read. With `dropEvery`, clients
 * drop in turn and come back after a few patches, with the decoder that they had.
 */
export function withClients({ patchEvery }, check, dropEvery = Infinity) {
  return (session) => {
    const { world, serializer, state } = session;
    const clients = new WeakMap();
    const connect = (name, decoder = new Decoder(new GameState())) => {
      const raw = (frame) => decodeStrictly(() => decoder.decode(frame, { offset: HEADER_BYTES }));
      const client = { name, sessionId: name, state: ClientState.JOINED, raw, decoder, roster: new Roster(name) };
      const whole = serializer.getFullState(client, { sNow: 0 });
      decodeStrictly(() => decoder.decodeResync(whole, { offset: HEADER_BYTES }));
      assert.equal((decoder.state.entities?.size ?? 0) + (decoder.state.shots?.size ?? 0), 0);
      return client;
    };
    let turns = 0;
    return () => {
      if (world.tick % patchEvery !== 0) return;
      const connected = [];
      for (const player of world.players.values()) {
        const { name } = player.entity;
        const old = clients.get(player);
        if (!old || old.backAt <= world.tick) clients.set(player, connect(name, old?.decoder));
        else if (!old.backAt && ++turns % dropEvery === 0) {
          old.backAt = world.tick + 3 * patchEvery;
          session.drop(name);
        }
        if (!clients.get(player).backAt) connected.push(clients.get(player));
      }
      session.beforePatch(() => true);
      serializer.applyPatches(connected, state, { sNow: 0 });
      for (const client of connected) {
        client.before = new Set([...client.roster.entities.values()].map(({ ref }) => ref));
        client.transitions = client.roster.update(client.decoder.state);
        check(world, client);
        checkTheRest(world, client);
      }
    };
  };
}

/** Its shots are the world's, it has no secret or checkpoint of another, and its decoder keeps nothing that has gone. */
function checkTheRest(world, { name, decoder }) {
  const { view, tickRate } = world.rules.data;
  const { shots, own, checkpoints } = decoder.state;
  const me = world.entity(name);
  const fired = [...(shots?.values() ?? [])].filter(({ age }) => age !== undefined);
  assert.equal(fired.length, world.effects.shots.filter(({ doer }) => doer === me.ref).length);
  const near = world.effects.shots.filter(
    ({ x, y, doer }) =>
      doer !== me.ref && Math.abs(x - me.x) <= view.width / 2 && Math.abs(y - me.y) <= view.height / 2,
  );
  const flown = (speed = 0, { movedAt }) => displacement(speed, movedAt, world.tick, tickRate);
  const seen = [...(shots?.values() ?? [])]
    .filter((shot) => !fired.includes(shot))
    .map((shot) => [shot.x + flown(shot.vx, shot), shot.y + flown(shot.vy, shot), shot.vx]);
  const real = near.map(({ x, y, vx }) => [x, y, vx]);
  if (real.length <= MAX_IN_VIEW) assert.deepEqual(seen.sort(), real.sort());
  else assert.ok(seen.length <= MAX_IN_VIEW && seen.every((shot) => real.some((one) => `${one}` === `${shot}`)));
  for (const map of [own, checkpoints]) assert.ok([...(map?.keys() ?? [])].every((key) => key === name));

  assert.equal(decoder.root.refs.size, countRefs(decoder.state));
}

/** By schema class, the fields that hold an object. */
const objectFields = new Map();

/** The decoded objects in a value, itself included. */
function countRefs(value) {
  if (typeof value !== "object" || value?.[$refId] === undefined) return 0;
  let count = 1;
  if (value.forEach) value.forEach((child) => (count += countRefs(child)));
  else for (const field of objectFieldsOf(value.constructor)) count += countRefs(value[field]);
  return count;
}

function objectFieldsOf(type) {
  if (!objectFields.has(type)) {
    const fields = Metadata.getFields(type);
    objectFields.set(
      type,
      Object.keys(fields).filter((name) => typeof fields[name] !== "string"),
    );
  }
  return objectFields.get(type);
}
