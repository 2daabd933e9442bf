import assert from "node:assert/strict";
import fc from "fast-check";
import { bareWorld, doing, openField } from "../../support/games/bare-world.js";
import { forAll } from "../../support/generated/properties.js";
import { seeded } from "../../support/generated/random.js";

const TEAMS = ["red", "blue", "green", "neutral"];
const crowd = fc.record({
  team: fc.constantFrom(...TEAMS),
  count: fc.constantFrom(1, 5, 40, 300),
  range: fc.constantFrom(30, 100, 4000),
  spread: fc.constantFrom(1, 6, 200, 2000),
  x: fc.integer({ min: 30, max: 4000 }),
  y: fc.integer({ min: 30, max: 1000 }),
});

describe("Targets", () => {
  it("are the nearest enemies that a look at every pair finds, in crowds of any shape", () =>
    forAll(fc.noBias(fc.array(crowd, { minLength: 2, maxLength: 5 })), 60, (crowds) => {
      const random = seeded(1);
      const hunter = ({ team, range }) => doing({}, { params: { target: 0, distance: 0 }, kind: { team, range } });
      const world = bareWorld({
        rows: openField(200, 100),
        teams: TEAMS,
        kinds: { player: doing({}), ...Object.fromEntries(crowds.map((one, i) => [`kind${i}`, hunter(one)])) },
        spawns: crowds.flatMap(({ count, spread, x, y }, i) =>
          Array.from({ length: count }, () => {
            return { kind: `kind${i}`, x: x + Math.floor(random() * spread), y: y + Math.floor(random() * spread) };
          }),
        ),
      });
      // The second tick may find the hunters another way than the first.
      for (let tick = 0; tick < 2; tick++) {
        world.step();
        const all = [...world.entities()].sort((a, b) => a.ref - b.ref);
        for (const { kind, team, x, y, params } of all) {
          const wanted = { target: 0, distance: 9999 };
          for (const other of team === "neutral" ? [] : all) {
            const distance = Math.round(Math.sqrt((other.x - x) ** 2 + (other.y - y) ** 2));
            if (other.team === team || other.team === "neutral" || distance > crowds[kind.slice(4)].range) continue;
            if (distance < wanted.distance) Object.assign(wanted, { target: other.ref, distance });
          }
          assert.deepEqual(params, wanted);
        }
      }
    }));
});

describe("Watchers with a field of view", () => {
  const watchers = fc.record({
    world: fc.constantFrom("top", "side"),
    fieldOfView: fc.constantFrom(1, 45, 90, 180, 300, 358, 360),
    range: fc.constantFrom(3, 60, 200, 700),
    height: fc.constantFrom(8, 24, 31),
    spread: fc.constantFrom(8, 300, 1200),
    thieves: fc.constantFrom(1, 3, 10, 60),
    seed: fc.nat(),
  });

  /** With a team of `bystanders` that is not neutral, there are too many candidates for lists by cell, and each watcher searches outwards. */
  function targetsOf({ world: type, spread, thieves, seed, ...kind }, bystanders) {
    const random = seeded(seed);
    const rows = openField(100, 12).map((row, at) =>
      at === 11 ? "#".repeat(100) : at === 5 ? "....#".repeat(20) : row,
    );
    const pacing = {
      enter: [{ velocity: { angle: "random(0, 359)", speed: "random(0, 300)" } }],
      transitions: [{ to: "idle", reenter: true, after: "0.1s..2s" }],
    };
    const scatter = (name, count, left, across) =>
      Array.from({ length: count }, () => {
        return { kind: name, x: left + random.below(across), y: 230 + random.below(Math.min(across, 120)) };
      });
    const world = bareWorld({
      world: type,
      rows,
      kinds: {
        player: doing({}),
        guard: doing(pacing, { params: { target: 0 }, kind: { ...kind, gravity: 0 } }),
        thief: doing(pacing, { kind: { team: "heroes", gravity: 0 } }),
        bystander: doing({}, { kind: { team: bystanders, gravity: 0 } }),
      },
      spawns: [
        ...scatter("guard", 400, 30, spread),
        ...scatter("thief", thieves, 30, spread),
        ...scatter("bystander", 300, 3000, 100),
      ],
    });
    const guards = [...world.entities()].filter(({ kind }) => kind === "guard").map(({ id }) => world.find(id));
    // Reading a sense would bring a sleeper up to date, and so have it look again.
    return Array.from({ length: 60 }, (_, tick) => {
      if (tick === 40) world.spawn("thief", 1, 30 + (spread >> 1), 300);
      world.step();
      return guards.map(({ pool, id }) => pool.body(id).target);
    });
  }

  it("find the same targets among few candidates as among many", async () => {
    let found = 0;
    await forAll(fc.noBias(watchers), 30, (scene) => {
      const targets = targetsOf(scene, "neutral");
      assert.deepEqual(targets, targetsOf(scene, "heroes"));
      found += targets.flat().filter(Boolean).length;
    });
    assert.ok(found > 5000, `${found} had a target`);
  });
});
