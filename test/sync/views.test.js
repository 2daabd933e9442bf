import assert from "node:assert/strict";
import { ClientState } from "@colyseus/core";
import { Encoder, StateView } from "@colyseus/schema";
import { loadGame } from "tickstate/content";
import { GameState, Shot } from "../../dist/src/protocol/schemas.js";
import { Interest } from "tickstate/sync";
import { Simulation } from "../../dist/src/world/internal.js";
import { ConfirmedData } from "../../dist/src/client/prediction/confirmed-data.js";
import { isEqual } from "../../dist/src/fsm/internal.js";
import { FrameQueue } from "../../dist/src/game/room/input.js";
import { Session } from "../../dist/src/game/room/session.js";
import { arbitraryGame } from "../support/generated/arbitrary-game.js";
import { arenaWith } from "../support/files.js";
import { smallGame } from "../support/games/small-game.js";
import { forAll } from "../support/generated/properties.js";
import { seeded } from "../support/generated/random.js";
import { openTable } from "../support/table.js";
import { playSession, withClients } from "../support/generated/viewed-session.js";
import { times, until } from "../support/wait.js";

// A narrow view, so that much enters and leaves it.
const narrow = await loadGame(arenaWith({ "room.yaml": (text) => `${text}view: { width: 500, height: 500 }\n` }));

/** How far outside a view an entity that is already in it may stay, and the longest that a view goes undecided. */
const MARGIN = 96;
const VIEW_SECONDS = 0.4;

/** Fails if an entity has been wrongly in or out of the client's view for longer than it takes to decide a view. */
function checkWhoIsSeen(world, client, { view, tickRate, patchEvery }) {
  const me = world.entity(client.name);
  const wrongFor = new Map();
  for (const { id, ref, x, y, team } of world.entities()) {
    const beyond = Math.max(Math.abs(x - me.x) - view.width / 2, Math.abs(y - me.y) - view.height / 2);
    const isSeen = client.roster.entities.has(id);
    if (isSeen ? beyond <= MARGIN : beyond > 0 || (world.find(id).hidden && team !== me.team)) continue;
    const what = `${id} (${ref}) is ${isSeen ? "still" : "not"} seen`;
    wrongFor.set(what, (client.wrongFor?.get(what) ?? 0) + 1);
    assert.ok(wrongFor.get(what) <= Math.ceil((VIEW_SECONDS * tickRate) / patchEvery), `${what} in tick ${world.tick}`);
  }
  client.wrongFor = wrongFor;
}

/** An entity of the world with only the params that the client of `viewer` is sent. */
function seenBy(viewer, world, id) {
  const entity = world.entity(id);
  const synced = [...world.find(id).population.machine.model.synced];
  const names = synced.filter(([, scope]) => scope !== "owner" || id === viewer).map(([{ name }]) => name);
  return { ...entity, params: Object.fromEntries(names.map((name) => [name, entity.params[name]])) };
}

/** A fractional hp may be sent as a 32-bit float. */
function rounded(entity) {
  return { ...entity, hp: Math.fround(entity.hp) };
}

describe("An entity that is put somewhere", () => {
  it("has a new `teleports` in the next patch, and in no other", async () => {
    const machine = { triggers: ["back"], transitions: [{ on: "back", do: ["respawn"] }] };
    const { data } = await smallGame({ patchEvery: 1, player: { machine } });
    const seen = [];
    const check = (_, { decoder }) => seen.push(decoder.state.entities.get("p").teleports);
    const watch = (session) => {
      const afterTick = withClients(data, check)(session);
      return () => {
        afterTick();
        if (session.world.tick % 3 === 0) session.command({ op: "fire", entity: "p", trigger: "back", fields: {} });
      };
    };
    await playSession({ data, seed: 1, script: [] }, watch);
    assert.deepEqual(seen.slice(0, 8), [undefined, undefined, undefined, 1, 1, 1, 2, 2]);
  });
});

describe("Any game, seen through views", () => {
  it("plays the same as when nobody looks", () =>
    forAll(arbitraryGame, 15, async (game) => {
      // This is what the inspector reads.
      const inspect = (world) => [...world.entities()].forEach(({ id }) => world.find(id).params());
      assert.deepEqual(await playSession(game, withClients(game.data, inspect)), await playSession(game));
    }));

  it("gives each client, extrapolated, the server's entities around it, through drops and returns", () =>
    forAll(arbitraryGame, 30, (game) => {
      const check = (world, client) => {
        for (const [id, entity] of client.roster.entities)
          assert.deepEqual(rounded(entity), rounded(seenBy(client.name, world, id)));
        checkWhoIsSeen(world, client, game.data);
      };
      return playSession(game, withClients(game.data, check, 23));
    }));

  it("gives each client all of its player's text, lists and maps with a checkpoint", async () => {
    let compared = 0;
    const check = (world, client) => {
      const player = world.players.get(client.name);
      const { model } = player.pool.population.machine;
      const { checkpoints, own, entities } = client.decoder.state;
      const holders = [checkpoints, own, entities].map((map) => map?.get(client.name));
      if (String(holders[0]?.words.toArray()) !== String(player.save())) return;
      if (client.model !== model) Object.assign(client, { model, data: new ConfirmedData(model) });
      const source = (name) => holders.find((holder) => holder?.data?.has(name))?.data.get(name);
      const data = client.data.read(source, undefined);
      assert.ok(player.saveData().every((datum, index) => isEqual(datum, data[index])));
      compared += data.length;
    };
    await forAll(arbitraryGame, 20, (game) => playSession(game, withClients(game.data, check, 23)));
    assert.ok(compared > 100, `${compared} values were compared`);
  });
});

describe("Views", () => {
  it("give each client every transition, as entities of the arena come, go, die and respawn", async () => {
    const random = seeded(1);
    const script = Array.from({ length: 200 }, () => {
      const player = random.pick(["p", "q", "r"]);
      const frame = { moveX: random.below(3) - 1, moveY: 0, buttons: random.below(8) * 2 };
      const command = random.pick([
        { op: "hold", player, frame, framesPerTick: 1 },
        { op: "set", entity: random.below(1000), param: 0, value: 0 },
        { op: "spawn", kind: random.below(5), spot: random.below(200), count: 2 },
      ]);
      return { command: random.chance(0.02) ? { op: "leave", player } : command, ticks: 6 };
    });
    const seen = { entered: 0, left: 0, dead: 0, transitions: 0 };
    const entries = new Map();
    const check = (world, client) => {
      const { roster, before, transitions } = client;
      for (const [id, entity] of roster.entities) {
        assert.deepEqual(entity, seenBy(client.name, world, id));
        const heard = transitions.filter((one) => one.entity === entity).map(({ to, tick }) => `${to}@${tick}`);
        const wasSeen = before.delete(entity.ref);
        assert.deepEqual(heard, wasSeen ? (entries.get(id) ?? []) : [], id);
        seen.entered += !wasSeen;
        seen.dead += entity.hp === 0;
        seen.transitions += heard.length;
      }
      seen.left += before.size;
      checkWhoIsSeen(world, client, narrow.data);
    };
    await playSession({ data: narrow.data, script, seed: 1 }, (session) => {
      const { world } = session;
      const note = (name, to) => entries.set(name, [...(entries.get(name) ?? []), `${to}@${world.tick}`]);
      for (const { population, kind } of world.npcs.pools)
        population.onTransition(({ id, to }) => note(`${kind.name}-${id}`, to));
      world.join = (name, options) => {
        Simulation.prototype.join.call(world, name, options);
        world.find(name).population.onTransition(({ to }) => note(name, to));
      };
      const patch = withClients(narrow.data, check)(session);
      return () => {
        patch();
        if (world.tick % narrow.data.patchEvery === 0) entries.clear();
      };
    });
    assert.ok(
      Object.values(seen).every((count) => count > 100),
      JSON.stringify(seen),
    );
  });

  it("follow an entity that freezes halfway through a move, and one whose id is used again", async () => {
    const folder = arenaWith({
      "room.yaml": (text) => `${text}module: code.mjs\n`,
      "code.mjs": 'export const actions = { fail() { throw new Error("no"); }, vanish: (self) => self.despawn() };',
      "guard.yaml": (text) => text.replace("dead:\n    enter: [stop]", "dead:\n    enter: [fail]"),
      "robot.yaml": (text) => text.replace("dead:\n    enter: [stop]", "dead:\n    enter: [vanish]"),
    });
    const table = await openTable({ folder });
    try {
      const game = await table.join();
      const { world } = table;
      await table.step(world.tick - table.room.state.tick);
      for (const id of ["guard-0", "robot-0"]) world.set(id, "hp", 0);
      await table.step(1);
      world.spawn("robot", 1, 1500, 576);
      await table.step(3);
      world.set("guard-0", "hp", 50);
      await table.step(2);
      for (const id of ["guard-0", "robot-0"]) assert.deepEqual(game.entities.get(id), seenBy(game.me.id, world, id));
      assert.deepEqual([world.entity("guard-0").states, world.entity("robot-0").states], [["dead"], ["haul"]]);
    } finally {
      await table.close();
    }
  });

  it("hold exactly the keys that they are shown, and only those have a schema object", () => {
    const state = new GameState();
    new Encoder(state);
    const interest = new Interest({
      create: (key) => state.shots.set(key, new Shot()).get(key),
      dispose: (key) => state.shots.delete(key),
    });
    const view = new StateView();
    for (const keys of [
      ["a", "b"],
      ["a", "a"],
    ])
      interest.show(view, keys);
    interest.sweep();
    assert.deepEqual([[...state.shots.keys()], interest.sees(view, "b")], [["a"], false]);
  });

  it("of other rooms go on while a large one is filled", async () => {
    const session = new Session(narrow, { seed: 1, npcs: 100_000, maxInView: 512, onFault: assert.fail });
    const counts = new Set();
    await until(() => counts.add(session.world.npcCount) && session.running);
    assert.ok(counts.size > 2 && Math.max(...counts) === 100_000, [...counts].join());
  });

  it("hold the nearest entities when there are more than the limit", async () => {
    const table = await openTable({ npcs: 200, maxViewEntities: 10 });
    const game = await table.join();
    await table.run([game, times(10)]).finally(() => table.close());
    assert.equal(game.entities.size, 10);
    assert.ok([...game.entities.values()].every(({ x }) => Math.abs(x - game.me.x) < 400));
  });

  it("hold the oldest of those that are equally near", async () => {
    const options = { seed: 1, npcs: 0, maxInView: 4, queueOf: () => new FrameQueue(), onFault: assert.fail };
    const session = new Session(narrow, options);
    await session.ready;
    session.join("ada");
    const { world, serializer, state } = session;
    const { x, y } = world.entity("ada");
    world.spawn("guard", 10, x + 100, y);
    for (let n = 0; n < 10; n++) {
      const { pool, id } = world.find(`guard-${n}`);
      Object.assign(pool.body(id), { x: x + 100, y });
    }
    let patch;
    const client = { sessionId: "ada", state: ClientState.JOINED, raw: (frame) => (patch = frame) };
    serializer.getFullState(client, { sNow: 0 });
    session.beforePatch(() => false);
    serializer.applyPatches([client], state, { sNow: 0 });
    const sent = Buffer.from(patch).toString("latin1");
    assert.deepEqual(sent.match(/guard-\d/g).sort(), ["guard-0", "guard-1", "guard-2"]);
  });

  it("stay whole when several of the largest are sent at once", async () => {
    const table = await openTable({ npcs: 0, maxViewEntities: 2048 });
    try {
      const games = [];
      for (let i = 0; i < 8; i++) games.push(await table.join());
      table.world.spawn("villager", 2040, 1600, 576);
      await table.step(20 + (table.world.tick % 2));
      for (const game of games) {
        assert.equal(game.entities.size, 2048);
        for (const [id, entity] of game.entities) assert.deepEqual(entity, seenBy(game.me.id, table.world, id));
      }
    } finally {
      await table.close();
    }
  });
});
