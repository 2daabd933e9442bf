import assert from "node:assert/strict";
import fc from "fast-check";
import { World } from "tickstate/world";
import { parse } from "yaml";
import { bareWorld, doing, openField, placeOf } from "../../support/games/bare-world.js";
import { write } from "../../support/files.js";
import { between, forAll, upTo } from "../../support/generated/properties.js";
import { followSamples } from "../../support/samples.js";
import { steps } from "../../support/games/small-game.js";

const FIELD = openField(100, 30);
/** A wall from x = 320 to 352. */
const WALLED = Array(30).fill(".".repeat(10) + "#" + ".".repeat(89));
const HURTS = { hurt: { to: "touch.other", damage: 1 } };

const gunner = (shoot) => ({
  kind: { gravity: 0 },
  params: { hp: 9, victims: { list: "number" } },
  triggers: ["fire", { landed: { victim: 0 } }],
  transitions: [
    { on: "fire", do: [{ shoot: { kind: "bolt", ...shoot } }] },
    { on: "landed", do: [{ add: { victims: "landed.victim" } }] },
  ],
  states: { idle: {} },
});
const bolt = (transitions, kind, more) => ({
  kind: { width: 8, height: 8, gravity: 0, touches: ["enemies"], ...kind },
  params: { spawner: 0 },
  triggers: [{ touch: { other: 0 } }, { hitWall: { angle: 0, speed: 0 } }],
  states: { flying: { transitions } },
  ...more,
});
const PIERCING = bolt([{ on: "touch", do: [HURTS] }]);
const BOAR = {
  kind: { gravity: 0 },
  params: { hp: 9, from: 0, immune: false, vx: 0 },
  triggers: [{ hit: { source: 0 } }],
  states: {
    idle: { enter: [{ velocity: { x: "vx" } }], transitions: [{ on: "hit", do: [{ set: { from: "hit.source" } }] }] },
  },
};
const boarAt = (x, y = 400, params) => ({ kind: "boar", x, y, params });

/** A world in which ada has just fired. */
function fired(shoot, { kinds, spawns = [], from = { x: 100, y: 400 }, rows = FIELD, ...settings } = {}) {
  const world = bareWorld({
    rows,
    kinds: { player: gunner(shoot), bolt: PIERCING, boar: BOAR, ...kinds },
    spawns: [{ kind: "player", ...from }, ...spawns],
    ...settings,
  });
  world.join("ada");
  return steps(world, 1, [["ada", { buttons: 2 }]]);
}
const play = (world, ticks) => steps(world, ticks, [["ada", {}]]);
const victimsOf = (world) => world.entity("ada").params.victims;

for (const type of ["top", "side"]) {
  describe(`A projectile, in the world ${type},`, () => {
    it("starts at its shooter's middle, with that velocity and its team", () => {
      const world = fired({ angle: 180, speed: 300 }, { world: type });
      const { x, y, team, facing, params } = world.entity("bolt-0");
      assert.deepEqual([x, y, team, facing, params.spawner], [100, 392, "heroes", -1, world.entity("ada").ref]);
      assert.deepEqual(placeOf(play(world, 3), "bolt-0"), [70, 392]);
    });

    it("touches each that it crosses once and in order, at any speed, and nobody behind a wall", async () => {
      const boars = upTo(8, fc.record({ x: between(130, 2000), y: between(385, 415), vx: fc.constantFrom(0, 0, 200) }));
      await forAll(fc.noBias(fc.tuple(between(400, 30000), boars)), 60, ([speed, all]) => {
        const rows = Array(30).fill(".".repeat(50) + "#" + ".".repeat(49));
        const clear = all.filter(({ x }) => x < 1580 || x > 1650);
        const spawns = clear.map(({ x, y, vx }) => boarAt(x, y, { vx }));
        const states = {
          flying: {
            transitions: [
              { on: "touch", do: [HURTS] },
              { to: "stuck", on: "hitWall" },
            ],
          },
          stuck: {},
        };
        const world = play(
          fired({ speed }, { world: type, rows, spawns, kinds: { bolt: bolt([], {}, { states }) } }),
          130,
        );
        const before = clear.map((boar, index) => ({ ...boar, ref: index + 1 })).filter(({ x }) => x < 1600);
        const victims = victimsOf(world);
        assert.deepEqual(
          victims.toSorted(),
          before.map(({ ref }) => ref),
        );
        const standing = before
          .filter(({ vx }) => vx === 0)
          .sort((a, b) => a.x - b.x)
          .map(({ ref }) => ref);
        assert.deepEqual(
          victims.filter((ref) => standing.includes(ref)),
          standing,
        );
        assert.deepEqual(placeOf(world, "bolt-0"), [1596, 392]);
      });
    });

    it("is never past its first victim before its machine has reacted", () => {
      const kinds = {
        bolt: bolt([
          { on: "touch", do: ["stop", HURTS] },
          { on: "hitWall", do: ["despawn"] },
        ]),
      };
      const world = fired({ speed: 30000 }, { world: type, rows: WALLED, kinds, spawns: [boarAt(250), boarAt(200)] });
      for (let tick = 0; tick < 4; tick++) assert.equal(play(world, 1).entity("bolt-0").x, 184);
      assert.deepEqual([victimsOf(world), world.entity("boar-1").params.from], [[2], world.entity("ada").ref]);
    });

    it("stays on its shooter's side of a wall, however large it is and at any angle", async () => {
      await forAll(
        fc.noBias(fc.tuple(between(1, 90), between(0, 359), between(1, 30000))),
        80,
        ([size, angle, speed]) => {
          const kinds = { bolt: bolt([], { width: size, height: size }) };
          const world = fired({ angle, speed }, { world: type, rows: WALLED, kinds, from: { x: 308, y: 400 } });
          for (let tick = 0; tick < 4; tick++, play(world, 1)) assert.ok(world.entity("bolt-0").x + size / 2 <= 320);
        },
      );
    });

    it("stops where its line meets a wall, and can bounce from there", () => {
      const shotAt = (transitions) =>
        fired({ angle: 45, speed: 424 }, { world: type, rows: WALLED, kinds: { bolt: bolt(transitions) } });
      assert.deepEqual(placeOf(play(shotAt([]), 60), "bolt-0"), [316, 605]);
      const bounce = { on: "hitWall", do: [{ velocity: { angle: "hitWall.angle", speed: "hitWall.speed" } }] };
      assert.deepEqual(placeOf(play(shotAt([bounce]), 32), "bolt-0"), [216, 705]);
    });
  });
}

describe("A projectile", () => {
  it("falls in an arc under gravity, and hits the floor once", () => {
    const counting = [{ on: "hitWall", do: [{ set: { walls: "walls + 1", up: "hitWall.angle" } }] }];
    const kinds = { bolt: bolt(counting, { gravity: undefined }, { params: { walls: 0, up: 0 } }) };
    const rows = [...openField(100, 13), "#".repeat(100)];
    const world = fired({ angle: 315, speed: 600 }, { world: "side", rows, kinds });
    assert.ok(play(world, 7).entity("bolt-0").y < 350);
    const { x, y, params } = play(world, 60).entity("bolt-0");
    assert.ok(Math.abs(x - 322) < 5 && params.up > 270, `${x} ${params.up}`);
    assert.deepEqual([y, params.walls], [416, 1]);
  });

  it("credits its shooter through a chain, and hits all the same once the shooter has gone", () => {
    const splits = bolt([{ after: "0.1s", do: [{ shoot: { kind: "shard", speed: 600 } }, "despawn"] }]);
    const settings = { kinds: { bolt: splits, shard: PIERCING }, spawns: [boarAt(400)] };
    const world = play(fired({ speed: 300 }, settings), 30);
    assert.deepEqual([victimsOf(world), world.entity("boar-0").params.from], [[1], 2]);
    const left = fired({ speed: 300 }, settings);
    left.leave("ada");
    assert.equal(steps(left, 30).entity("boar-0").hp, 8);
  });

  it("passes its shooter, the immune and other projectiles, and with no hp is nobody's target", () => {
    const hunter = doing(
      { enter: [{ shoot: { kind: "bolt", angle: 180, speed: 300 } }] },
      { kind: { range: 200 }, params: { target: 0 } },
    );
    const kinds = { bolt: bolt([{ on: "touch", do: ["despawn"] }], { touches: ["enemies", "players"] }), hunter };
    const spawns = [boarAt(200, 400, { immune: true }), { kind: "hunter", x: 500, y: 400 }];
    const world = play(fired({ speed: 300 }, { kinds, spawns }), 30);
    assert.deepEqual(
      [world.entity("bolt-0").x, world.entity("bolt-1").x, world.entity("hunter-0").params.target],
      [200, 400, 0],
    );
  });

  it("is touched by a kind that names it, but not beyond where it has stopped", () => {
    const net = doing(
      { transitions: [{ on: "touch", do: ["despawn"] }] },
      { kind: { team: "neutral", touches: ["bolt"] }, triggers: ["touch"] },
    );
    const kinds = { net, bolt: bolt([{ on: "touch", do: ["despawn"] }]) };
    const spawns = [{ kind: "net", x: 200, y: 400 }, boarAt(300), { kind: "net", x: 400, y: 400 }];
    const world = play(fired({ speed: 30000 }, { kinds, spawns }), 5);
    assert.deepEqual(
      ["net-0", "net-1"].map((id) => world.entity(id) !== undefined),
      [false, true],
    );
  });

  it("is judged where its shooter saw others, after a restore too", () => {
    const runner = { ...BOAR, states: { idle: { enter: [{ velocity: { y: 300 } }] } } };
    const hpAfter = (lag, onTouch) => {
      let world = bareWorld({
        rows: FIELD,
        rewind: 0.5,
        kinds: {
          player: gunner({ speed: 3000 }),
          bolt: bolt([{ on: "touch", do: [onTouch, "despawn"] }]),
          boar: runner,
        },
        spawns: [{ kind: "player", x: 100, y: 400 }, boarAt(300, 280)],
      });
      world.join("ada");
      for (let tick = 1; tick < 30; tick++) {
        world.step([["ada", { buttons: tick === 20 ? 2 : 0, moment: 8 * Math.max(1, tick - lag) }]]);
        if (tick === 20) world = World.restore(world.rules, world.save());
      }
      return world.entity("boar-0").hp;
    };
    const burst = { strike: { damage: 1, reach: 30, around: true } };
    assert.deepEqual([hpAfter(0, HURTS), hpAfter(10, HURTS), hpAfter(10, burst)], [9, 8, 8]);
  });

  const HOMING = {
    "its target": { chase: 600 },
    "an angle": { velocity: { angle: "angleTo(prey)", speed: 600 } },
    "a position": { velocity: { x: "5 * (prey.x - self.x)", y: "20 * (prey.y - self.y)" } },
    "a way": { moveTo: { place: "prey", speed: 600 } },
  };
  for (const [name, steer] of Object.entries(HOMING)) {
    it(`that homes by ${name} hits as soon whatever its shooter's lag`, () => {
      const states = { flying: { update: [steer], transitions: [{ on: "touch", do: [HURTS, "despawn"] }] } };
      const tickOfHit = (lag) => {
        const world = bareWorld({
          rows: FIELD,
          rewind: 0.5,
          kinds: {
            player: gunner({ speed: 300 }),
            bolt: bolt([], {}, { params: { prey: 1 }, states }),
            boar: { ...BOAR, states: { idle: { enter: [{ velocity: { y: 150 } }] } } },
          },
          spawns: [{ kind: "player", x: 100, y: 400 }, boarAt(300, 280)],
        });
        world.join("ada");
        while (world.tick < 99 && world.entity("boar-0").hp === 9)
          world.step([["ada", { buttons: world.tick === 20 ? 2 : 0, moment: 8 * Math.max(1, world.tick - lag) }]]);
        return world.tick;
      };
      assert.ok(tickOfHit(0) < 60);
      assert.equal(tickOfHit(10), tickOfHit(0));
    });
  }

  it("that has become solid is not in the way of its own blows", () => {
    const blows = [{ shoot: { damage: 1, speed: 300, range: 200 } }, { strike: { damage: 2, reach: 200 } }];
    const states = { rising: { transitions: [{ to: "spent", after: "0.3s", do: blows }] }, spent: {} };
    const totem = bolt([], {}, { params: { solid: true }, states });
    const world = fired({ speed: 0 }, { kinds: { bolt: totem }, spawns: [boarAt(200)] });
    assert.equal(play(world, 30).entity("boar-0").hp, 6);
  });

  it("leaves a solid shooter, which does not shelter anyone from its blows", () => {
    const blows = [{ shoot: { damage: 1, speed: 300, range: 200 } }, { strike: { damage: 2, reach: 200 } }];
    const player = { ...gunner({ speed: 300 }), params: { victims: { list: "number" }, solid: true } };
    const world = fired(
      {},
      { kinds: { player, bolt: doing({ enter: blows }, { kind: { width: 8, height: 8 } }) }, spawns: [boarAt(200)] },
    );
    assert.deepEqual([play(world, 30).entity("boar-0").hp, world.entity("bolt-0").x], [6, 400]);
  });

  it("that never despawns meets maxSpawned, and the log says so", () => {
    const warnings = [];
    const world = fired({ speed: 300 }, { maxSpawned: 1, options: { onWarning: (message) => warnings.push(message) } });
    steps(play(world, 1), 1, [["ada", { buttons: 2 }]]);
    assert.match(
      warnings.join(),
      /^No "bolt" was shot: .*\(maxSpawned\)\. A projectile stays until its machine does despawn\.$/,
    );
  });

  it("is fired by code too, which is told of a wrong kind", () => {
    const firing = (kind) => {
      const code = { actions: { cast: ({ owner }) => owner.shoot({ kind, speed: 300, params: { hp: 4 } }) } };
      return fired({}, { code, kinds: { player: doing({ update: ["cast"] }) } });
    };
    assert.deepEqual([firing("boar").entity("boar-0").hp, firing("boar").entity("boar-0").team], [4, "heroes"]);
    assert.throws(() => firing("bolts"), /no kind of NPC "bolts"/);
  });
});

describe("The arrow of the docs", () => {
  it("pierces as many as it is given, and goes", () => {
    const { text } = [...followSamples("docs/combat.md", write({}))].find(({ name }) => name === "arrow.yaml");
    const arrow = { ...parse(text), kind: PIERCING.kind };
    const spawns = [200, 240, 400, 440].map((x) => boarAt(x));
    const world = fired({ kind: "arrow", angle: 0, speed: 1500, params: { left: 3 } }, { kinds: { arrow }, spawns });
    assert.deepEqual([victimsOf(play(world, 15)).length, world.entity("arrow-0")], [3, undefined]);
  });
});
