import assert from "node:assert/strict";
import fc from "fast-check";
import { rayToWall } from "../../../dist/src/world/terrain/rays.js";
import { bareWorld, doing, openField, placeOf } from "../../support/games/bare-world.js";
import { between, forAll } from "../../support/generated/properties.js";
import { steps } from "../../support/games/small-game.js";

/** The wall is from x = 160 to 192. */
const WALLED = [...Array(5).fill(".....#......"), "############"];
const TARGET = doing({}, { params: { hp: 99 }, kind: { gravity: 0 } });
const maze = fc.array(fc.string({ unit: fc.constantFrom(...".......#"), minLength: 16, maxLength: 16 }), {
  minLength: 12,
  maxLength: 12,
});
const point = fc.record({ x: between(20, 490), y: between(50, 380) });
const turret = (shoot, kind) => ({
  kind: { gravity: 0, ...kind },
  params: { targetVisible: false, target: 0 },
  states: {
    wait: { transitions: [{ to: "fired", when: "targetVisible" }] },
    fired: { enter: [{ shoot: { damage: 1, range: 900, angle: "toTarget", ...shoot } }] },
  },
});

describe("A ray", () => {
  it("meets the wall that small steps along it meet", () =>
    forAll(fc.noBias(fc.tuple(maze, point, point)), 300, ([rows, from, to]) => {
      const { terrain } = bareWorld({ rows, kinds: { player: TARGET } }).context.space;
      const [dx, dy] = [to.x - from.x, to.y - from.y];
      const isWall = (share) =>
        rows[Math.floor((from.y + 0.5 + dy * share) / 32)][Math.floor((from.x + 0.5 + dx * share) / 32)] === "#";
      const share = rayToWall(terrain, from.x, from.y, dx, dy, 1);
      for (let part = 0; part < Math.min(1, share - 1e-9); part += 1 / 1999) assert.ok(!isWall(part));
      if (share <= 1) assert.ok(isWall(share + 1e-9));
    }));

  it("does not pass between two walls that touch at a corner", () => {
    const { terrain } = bareWorld({ rows: [".#", "#."], kinds: { player: TARGET } }).context.space;
    assert.equal(rayToWall(terrain, 15, 15, 33, 33, 1), 0.5);
  });
});

for (const type of ["top", "side"]) {
  describe(`Walls, in the world ${type},`, () => {
    it("hide only what cannot be hit: what can be seen can be", async () => {
      const seen = new Set();
      const size = fc.record({ width: between(4, 40), height: between(4, 44) });
      await forAll(fc.noBias(fc.tuple(maze, point, point, size, size, between(100, 9000))), 300, (drawn) => {
        const [rows, from, to, own, other, speed] = drawn;
        const world = bareWorld({
          world: type,
          rows,
          kinds: { player: { ...TARGET, kind: { gravity: 0, ...other } }, turret: turret({ speed }, own) },
          spawns: [
            { kind: "player", ...to },
            { kind: "turret", ...from },
          ],
        });
        world.join("ada");
        const hasFired = steps(world, 2).entity("turret-0").states[0] === "fired";
        while (world.effects.shots.length > 0) world.step();
        assert.equal(world.entity("ada").hp, hasFired ? 98 : 99);
        seen.add(hasFired);
      });
      assert.equal(seen.size, 2);
    });

    it("make a kind that senses targetVisible prefer an enemy in the open, and else take the nearest", () => {
      const world = bareWorld({
        world: type,
        rows: WALLED,
        kinds: { player: TARGET, turret: turret({ speed: 900 }) },
        spawns: [210, 20].map((x) => ({ kind: "player", x, y: 160 })).concat({ kind: "turret", x: 140, y: 160 }),
      });
      const sensed = () => steps(world, 1).entity("turret-0").params;
      world.join("hidden");
      assert.deepEqual(sensed(), { target: world.entity("hidden").ref, targetVisible: false });
      world.join("open");
      assert.deepEqual(sensed(), { target: world.entity("open").ref, targetVisible: true });
    });

    for (const [shape, more] of Object.entries({ ahead: {}, around: { around: true }, aimed: { angle: 0 } })) {
      it(`stop a strike ${shape}, unless it goes through; and so does a solid entity`, () => {
        const hpAfter = (rows, through, door = []) => {
          const world = bareWorld({
            world: type,
            rows,
            kinds: {
              player: TARGET,
              orc: doing({
                transitions: [{ after: "0.1s", do: [{ strike: { damage: 1, reach: 60, through, ...more } }] }],
              }),
              door: doing({}, { params: { solid: true } }),
            },
            spawns: [{ kind: "player", x: 205, y: 160 }, { kind: "orc", x: 147, y: 160 }, ...door],
          });
          world.join("ada");
          return steps(world, 3).entity("ada").hp;
        };
        const open = WALLED.map((row, index) => (index < 5 ? row.replace("#", ".") : row));
        const door = [{ kind: "door", x: 176, y: 160 }];
        assert.deepEqual(
          [hpAfter(open, false), hpAfter(WALLED, false), hpAfter(WALLED, true), hpAfter(open, false, door)],
          [98, 99, 98, 99],
        );
      });
    }

    it("keep what is spawned on its spawner's side, and out of them", () =>
      forAll(fc.tuple(between(204, 260), between(-200, 40), between(-60, 60), between(4, 70)), 100, (drawn) => {
        const [x, dx, dy, width] = drawn;
        const world = bareWorld({
          world: type,
          rows: WALLED,
          kinds: {
            player: TARGET,
            witch: doing({ enter: [{ spawn: { kind: "imp", dx, dy } }] }),
            imp: doing({}, { kind: { width } }),
          },
          spawns: [{ kind: "witch", x, y: 160 }],
        });
        const imp = steps(world, 1).entity("imp-0");
        assert.ok(imp.x - Math.ceil(width / 2) >= 192 && imp.y <= 160, `It is at ${imp.x}, ${imp.y}.`);
        if (x + dx - Math.ceil(width / 2) >= 192 && dy <= 0) assert.equal(imp.x, x + dx);
      }));
  });
}

describe("World.spawn", () => {
  const create = (world) => bareWorld({ world, rows: WALLED, kinds: { player: TARGET, imp: doing({}) } });

  it("puts one NPC at the point, and returns the ids", () => {
    const world = create("top");
    assert.deepEqual(world.spawn("imp", 1, 301, 77), ["imp-0"]);
    assert.deepEqual(placeOf(world, "imp-0"), [301, 77]);
    assert.deepEqual(world.spawn("imp", 2, 301, 77), ["imp-1", "imp-2"]);
  });

  it("moves a point that is a little in the floor clear of it", () => {
    const world = create("side");
    for (const id of [...world.spawn("imp", 1, 301, 165), ...world.spawn("imp", 3, 301, 170)])
      assert.equal(world.entity(id).y, 160);
  });

  it("refuses a point that is deep in a wall", () => {
    const world = bareWorld({
      rows: openField(30, 30).fill("#".repeat(30)),
      kinds: { player: TARGET, imp: doing({}) },
    });
    assert.throws(() => world.spawn("imp", 1, 480, 480), /no room for a imp at 480, 480/);
  });
});
