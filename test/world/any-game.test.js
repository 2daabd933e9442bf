import assert from "node:assert/strict";
import fc from "fast-check";
import { Simulation } from "../../dist/src/world/internal.js";
import { applyCommand } from "../../dist/src/game/room/commands.js";
import { NONE } from "../../dist/src/world/entities/body.js";
import { hashWorld } from "../../dist/src/world/save/hash.js";
import { arbitraryGame } from "../support/generated/arbitrary-game.js";
import { wallTest } from "../support/generated/arbitrary-map.js";
import { playWorld } from "../support/generated/play-game.js";
import { forAll, sample } from "../support/generated/properties.js";

const RUNS = 50;
/** Far more steps along the grid's lists than a tick of so few entities can need. */
const MAX_HOPS = 1_000_000;
const EVERYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };

/** Makes a tick that would go round a list for ever throw instead, so that its case can be shrunk. */
function limitHops(world) {
  const { grid } = world.npcs;
  const poolOf = grid.poolOf.bind(grid);
  let [tick, hops] = [world.tick, 0];
  grid.poolOf = (handle) => {
    if (world.tick !== tick) [tick, hops] = [world.tick, 0];
    if (++hops > MAX_HOPS) assert.fail(`tick ${tick} does not end`);
    return poolOf(handle);
  };
}

function play(game, hooks) {
  playWorld(game, { atStart: limitHops, ...hooks });
}

function wakeAll(world) {
  for (const pool of world.npcs.pools) for (const id of pool.ids()) pool.sleep.wake(id);
  for (const population of [...world.kinds().values()].flat()) population.store.dueAt.fill(0);
}

function npcsOf(world) {
  return [...world.entities()].filter(({ kind }) => kind !== "player");
}

const ascending = (a, b) => a - b;

describe("Any game, under any script", () => {
  it("plays the same with sleep as with every body and machine stepped in every tick", () =>
    forAll(arbitraryGame, 2 * RUNS, (game) => {
      const summary = (world, faults) => `tick ${world.tick}: ${hashWorld(world)}, ${faults.length} faults`;
      const awake = [];
      play(game, { beforeTick: wakeAll, afterTick: (world, faults) => (awake[world.tick] = summary(world, faults)) });
      play(game, {
        afterTick: (world, faults) => assert.equal(summary(world, faults), awake[world.tick]),
      });
    }));

  it("plays the same when nothing looks at it for many ticks, so that sleepers' targets are never searched for", () =>
    forAll(arbitraryGame, RUNS, (game) => {
      const hashes = [];
      play(game, { afterTick: (world) => (hashes[world.tick] = hashWorld(world)) });
      play(game, { afterTick: (world) => world.tick % 19 === 0 && assert.equal(hashWorld(world), hashes[world.tick]) });
    }));

  it("goes on the same when saved and restored at any tick", () =>
    forAll(fc.tuple(arbitraryGame, fc.integer({ min: 5, max: 60 })), RUNS, ([game, every]) => {
      // The game's own actions reach for the first world, so these games do without them.
      const plain = JSON.parse(JSON.stringify(game).replace(/"(spawnOne|tuneKind|wound|lookAround)"/g, '"nothing"'));
      let copy;
      const afterTick = (world, _faults, frames) => {
        copy?.step(frames);
        if (copy) assert.equal(hashWorld(copy), hashWorld(world), `tick ${world.tick}`);
        if (world.tick % every !== 1) return;
        copy = Simulation.restore(world.rules, world.save(), { onFault() {} });
      };
      play(plain, {
        afterTick,
        onCommand: (command) => copy && applyCommand(copy, command),
      });
    }));

  it("has no body inside a wall", () =>
    forAll(arbitraryGame, RUNS, (game) => {
      const isInWall = wallTest(game.data);
      const kinds = new Map(game.data.kinds.map((kind) => [kind.name, kind]));
      const afterTick = (world) => {
        for (const { id, kind, x, y } of world.entities())
          assert.ok(!isInWall(kinds.get(kind), x, y), `${id} is in a wall at ${x}, ${y} in tick ${world.tick}`);
      };
      play(game, { afterTick });
    }));

  it("gives the match the counts of who is really there", () =>
    forAll(arbitraryGame, RUNS, (game) => {
      const [, group, state] = /count\((\w+), (\w+)\)/.exec(JSON.stringify(game.data.kinds.at(-1).definition));
      let expected;
      const beforeTick = (world) => {
        const isMember = ({ kind, team }) => [kind, team, kind === "player" && "players"].includes(group);
        const members = [...world.entities()].filter(isMember).map(({ id }) => world.find(id));
        const isIn = ({ population, id }) =>
          population.machine.model.statesByName.has(state) && population.in(id, state);
        expected = members.filter(isIn).length * 1000 + members.length;
      };
      play(game, { beforeTick, afterTick: (world) => assert.equal(world.match.params.counted, expected) });
    }));

  it("ends every tick, with each NPC in the grid's lists once", () =>
    forAll(arbitraryGame, RUNS, (game) => {
      const afterTick = (world) => {
        const { grid } = world.npcs;
        const listed = [];
        for (const head of grid.heads) {
          for (let handle = head; handle !== NONE; handle = grid.bodyOf(handle).next)
            listed.push(grid.bodyOf(handle).ref);
        }
        const living = npcsOf(world).map(({ ref }) => ref);
        assert.deepEqual(listed.sort(ascending), living.sort(ascending));
      };
      play(game, { afterTick });
    }));

  it("finds exactly who is there, by place and by ref", () =>
    forAll(arbitraryGame, RUNS, (game) => {
      const gone = new Set();
      const afterTick = (world) => {
        const npcs = npcsOf(world);
        const points = npcs.map(({ x, y }) => ({ left: x, right: x, top: y, bottom: y }));
        for (const box of [EVERYWHERE, { left: 100, right: 400, top: 40, bottom: 200 }, ...points]) {
          const found = [];
          world.searchNpcs(box, (ref, x, y) => found.push(`${ref} at ${x}, ${y}`));
          const there = npcs.filter(({ x, y }) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom);
          assert.deepEqual(found.sort(), there.map(({ ref, x, y }) => `${ref} at ${x}, ${y}`).sort());
        }
        for (const { ref, id } of npcs) {
          assert.equal(world.byRef(ref).name, id);
          gone.delete(ref);
        }
        for (const ref of gone) assert.equal(world.byRef(ref), undefined);
        gone.clear();
        for (const { ref } of npcs) gone.add(ref);
      };
      play(game, { afterTick });
    }));
});

describe("Generated games", () => {
  it("move, sleep, fight, spawn and despawn, or their properties would show nothing", () => {
    const counts = { walked: 0, sleptWalking: 0, jumped: 0, hurt: 0, spawned: 0, despawned: 0, changedState: 0 };
    for (const game of sample(arbitraryGame, RUNS)) {
      const seen = new Set();
      const note = (what, happened) => happened && seen.add(what);
      let before;
      let changes;
      const beforeTick = (world) => {
        before = new Map([...world.entities()].map((entity) => [entity.ref, entity]));
        for (const { id } of before.values()) world.find(id).watch(true);
        changes = new Set();
        world.onChange = (ref, change) => changes.add(`${ref} ${change}`);
      };
      const afterTick = (world) => {
        for (const now of world.entities()) {
          const old = before.get(now.ref);
          note("spawned", !old);
          if (!before.delete(now.ref)) continue;
          note("walked", now.x !== old.x);
          note("sleptWalking", now.x !== old.x && !changes.has(`${now.ref} stepped`));
          note("jumped", now.y < old.y);
          note("changedState", String(now.states) !== String(old.states));
          note("hurt", now.hp < old.hp && changes.has(`${now.ref} affected`));
        }
        note("despawned", before.size > 0);
      };
      play(game, { beforeTick, afterTick });
      for (const what of seen) counts[what]++;
    }
    assert.ok(
      Object.values(counts).every((count) => count >= RUNS / 8),
      JSON.stringify(counts),
    );
  });
});
