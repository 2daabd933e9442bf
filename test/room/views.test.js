import assert from "node:assert/strict";
import { Decoder, Encoder, StateView } from "@colyseus/schema";
import fc from "fast-check";
import { loadGame } from "tickstate/content";
import { GameState, Shot } from "tickstate/protocol";
import { Interest } from "tickstate/sync";
import { Roster } from "../../dist/src/client/roster.js";
import { Session } from "../../dist/src/game/session.js";
import { hashWorld } from "../../dist/src/world/hash.js";
import { arenaWith } from "../support/files.js";
import { randomFrames, seeded } from "../support/random.js";
import { openTable } from "../support/table.js";
import { times, until } from "../support/wait.js";

// A narrow view, so that much enters and leaves it.
const narrow = await loadGame(arenaWith({ "room.yaml": (text) => `${text}view: { width: 500, height: 500 }\n` }));

/** Plays a session with Colyseus's own encoder and a decoder for each player, and calls `check` after each patch. */
async function simulate(seed, { viewed, check = () => {} }) {
  const random = seeded(seed);
  const players = new Map();
  const queueOf = (name) => ({ size: 1, next: players.get(name).next, peek: () => [] });
  const session = new Session(narrow, { seed, npcs: 200, maxInView: 512, queueOf, onFault: assert.fail });
  await session.ready;
  const { world, projection, state } = session;
  const encoder = new Encoder(state);
  const entries = new Map();
  const note = (name, { tick = world.tick, to }) => entries.set(name, [...(entries.get(name) ?? []), `${to}@${tick}`]);
  for (const { population, kind } of world.npcs.herds)
    population.onTransition((event) => note(`${kind.name}-${event.id}`, event));

  const hashes = [];
  for (let tick = 1; tick <= 500; tick++) {
    if (players.size < 2 || random.chance(0.01)) {
      const name = `p${tick}`;
      players.set(name, { next: randomFrames(seed + tick) });
      session.join(name);
      world.find(name).population.onTransition(({ to }) => note(name, { to }));
    } else if (random.chance(0.005)) {
      const name = random.pick([...players.keys()]);
      session.leave(name);
      players.delete(name);
    }
    if (random.chance(0.02))
      session.command({ op: "spawn", kind: "boar", count: 2, x: 1300 + random.below(600), y: 576 });
    if (random.chance(0.1))
      session.command({ op: "set", entity: random.pick([...world.entities()]).id, param: "hp", value: 0 });
    session.tick();
    hashes.push(hashWorld(world));
    if (!viewed || tick % 2) continue;

    for (const [name, player] of players) {
      if (player.decoder) continue;
      player.decoder = new Decoder(new GameState());
      player.decoder.decode(encoder.encodeAll({ offset: 0 }, new Uint8Array(1 << 16)));
      Object.assign(player, { view: projection.openView(name), roster: new Roster(name) });
    }
    projection.update(() => true);
    const at = { offset: 0 };
    encoder.encode(at);
    const shared = at.offset;
    for (const [name, { decoder, view, roster }] of players) {
      decoder.decode(encoder.encodeView(view, shared, at));
      const before = new Set(roster.entities.keys());
      check({ world, name, roster, before, entries, transitions: roster.update(decoder.state) });
    }
    encoder.discardChanges();
    projection.afterPatch();
    entries.clear();
  }
  return hashes;
}

describe("Views", () => {
  it("do not change the world", async () => {
    assert.deepEqual(await simulate(5, { viewed: true }), await simulate(5, { viewed: false }));
  });

  it("give each client, extrapolated, the server's entities and their transitions, as they come, go, die and respawn", async () => {
    const seen = { entered: 0, left: 0, dead: 0 };
    const check = ({ world, name, roster, before, entries, transitions }) => {
      const me = world.entity(name);
      const away = ({ x, y }) => Math.max(Math.abs(x - me.x), Math.abs(y - me.y));
      for (const [id, entity] of roster.entities) {
        assert.deepEqual(entity, world.entity(id));
        const heard = transitions
          .filter((transition) => transition.entity === entity)
          .map(({ to, tick }) => `${to}@${tick}`);
        assert.deepEqual(heard, before.has(id) ? (entries.get(id) ?? []) : [], id);
        seen.entered += !before.has(id);
        seen.dead += entity.hp === 0;
      }
      seen.left += [...before].filter((id) => !roster.entities.has(id)).length;
      // Who is in a view is decided every sixth patch, so only a lasting difference is wrong.
      const wrong = [...world.entities()].filter((entity) =>
        roster.entities.has(entity.id) ? away(entity) > 250 + 96 : away(entity) <= 250,
      );
      roster.wrong = [...(roster.wrong ?? []).slice(-5), wrong.map(({ id }) => `${id} ${roster.entities.has(id)}`)];
      assert.deepEqual(
        roster.wrong.length < 6 ? [] : roster.wrong.reduce((all, ids) => all.filter((id) => ids.includes(id))),
        [],
      );
    };
    await fc.assert(
      fc.asyncProperty(
        fc.integer({ min: 0, max: 1e6 }),
        async (seed) => void (await simulate(seed, { viewed: true, check })),
      ),
      { seed: 1, numRuns: 8, endOnFailure: true },
    );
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
      for (const id of ["guard-0", "robot-0"]) assert.deepEqual(game.entities.get(id), world.entity(id));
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

  it("stay whole when several of the largest are sent at once", async () => {
    const table = await openTable({ npcs: 0, maxViewEntities: 2048 });
    try {
      const games = [];
      for (let i = 0; i < 8; i++) games.push(await table.join());
      table.world.spawn("villager", 2040, 1600, 576);
      await table.step(20 + (table.world.tick % 2));
      for (const game of games) {
        assert.equal(game.entities.size, 2048);
        for (const [id, entity] of game.entities) assert.deepEqual(entity, table.world.entity(id));
      }
    } finally {
      await table.close();
    }
  });
});
