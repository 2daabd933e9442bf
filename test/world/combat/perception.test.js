import assert from "node:assert/strict";
import fc from "fast-check";
import { World } from "tickstate/world";
import { forAll } from "../../support/generated/properties.js";
import { smallGame, steps } from "../../support/games/small-game.js";

/** 640 by 320, with a pillar from 288, 128 to 320, 192. */
const ROWS = Array.from({ length: 10 }, (_, row) => (row === 4 || row === 5 ? ".........#.........." : ".".repeat(20)));
const SIZE = { width: 16, height: 16 };
const hider = {
  params: { hp: 9 },
  triggers: ["hide", "show"],
  transitions: [
    { on: "hide", do: [{ showTo: "allies" }] },
    { on: "show", do: [{ showTo: "everyone" }] },
  ],
};
const guard = {
  params: { target: 0, heading: 0, seen: { list: "number" }, far: -1, angle: -1 },
  triggers: [{ keep: { who: 0 } }],
  enter: [{ turnTo: "heading" }],
  update: [
    { set: { seen: "filter(enemies, e => sees(e))" } },
    { set: { far: "distanceTo(target)", angle: "angleTo(target)" } },
  ],
  transitions: [{ on: "keep", do: [{ setTarget: "keep.who" }] }],
};

function topGame(settings, more) {
  const npcs = {
    guard: { machine: guard, ...SIZE, range: 200, ...settings },
    thief: { machine: hider, ...SIZE, team: "heroes" },
  };
  return smallGame({ world: "top", rows: ROWS, npcs, player: { machine: hider, ...SIZE }, ...more });
}

const guardAt = (x, y, heading) => ({ spawns: [{ kind: "guard", x, y, params: { heading } }] });

describe("A field of view", () => {
  it("holds exactly the enemies that are in range, in the cone and not behind a wall, and the nearest is the target", async () => {
    const point = fc.record({ x: fc.integer({ min: 10, max: 630 }), y: fc.integer({ min: 20, max: 320 }) });
    const games = await Promise.all(
      [0, 100, 180, 350].map((heading) => topGame({ fieldOfView: 90 }, guardAt(240, 168, heading))),
    );
    let targets = 0;
    await forAll(fc.tuple(fc.nat(3), fc.array(point, { maxLength: 40, size: "max" })), 60, ([which, points]) => {
      const world = new World(games[which]);
      for (const { x, y } of points.filter(({ x, y }) => x < 278 || x > 330 || y < 126 || y > 210))
        world.spawn("thief", 1, x, y);
      const { params } = steps(world, 1).entity("guard-0");
      const distanceOf = ({ x, y }) => Math.round(Math.hypot(x - 240, y - 168));
      const thieves = [...world.entities()].filter(({ kind }) => kind === "thief");
      for (const thief of thieves) {
        const [dx, dy] = [thief.x - 240, thief.y - 168];
        const turn = Math.abs((((Math.atan2(dy, dx) * 180) / Math.PI - params.heading + 900) % 360) - 180);
        const slope = Math.abs(dy / dx);
        // Those within a degree of the cone's edge or the pillar's corner may go either way.
        if (Math.abs(turn - 45) < 1 || Math.abs(slope - 32 / 48) < 0.05 || distanceOf(thief) === 0) continue;
        const isBehind = dx > 48 && slope < 32 / 48;
        assert.equal(
          params.seen.includes(thief.ref),
          turn < 45 && distanceOf(thief) <= 200 && !isBehind,
          `${dx}, ${dy}`,
        );
      }
      const [nearest] = thieves
        .filter(({ ref }) => params.seen.includes(ref))
        .sort((a, b) => distanceOf(a) - distanceOf(b));
      assert.equal(params.target, nearest?.ref ?? 0);
      if (nearest) assert.equal(params.far, distanceOf(nearest));
      if (nearest) targets++;
    });
    assert.ok(targets > 10);
  });

  it("holds a tall one who stands on the same spot as a short one, in a crowd too", async () => {
    const npcs = {
      guard: { machine: guard, width: 16, height: 100, range: 200, fieldOfView: 20 },
      rat: { machine: hider, ...SIZE, team: "heroes" },
      giant: { machine: hider, width: 16, height: 100, team: "heroes" },
    };
    const crowd = Array.from({ length: 40 }, (_, i) => ({ kind: "rat", x: 400 + i, y: 300 }));
    const guards = Array(50).fill({ kind: "guard", x: 100, y: 128 });
    const spawns = [...guards, ...crowd, ...["rat", "giant"].map((kind) => ({ kind, x: 200, y: 128 }))];
    const world = steps(new World(await topGame({}, { npcs, spawns })), 2);
    assert.equal(world.entity("guard-0").params.target, world.entity("giant-0").ref);
  });

  it("is to the left or the right from the side, and a guard sleeps while nobody is in it", async () => {
    const machine = {
      params: { hasTarget: false },
      triggers: ["turn"],
      states: {
        wait: {
          transitions: [
            { to: "alert", when: "hasTarget" },
            { on: "turn", do: ["turn"] },
          ],
        },
        alert: null,
      },
    };
    const world = new World(
      await smallGame({ npcs: { guard: { machine, fieldOfView: 60 } }, spawns: [{ kind: "guard", x: 200, y: 128 }] }),
    );
    world.join("ada");
    const { pool } = steps(world, 5).find("guard-0");
    assert.deepEqual(
      [world.entity("guard-0").facing, world.entity("guard-0").states, pool.sleep.stepped],
      [1, ["wait"], 0],
    );
    world.fire("guard-0", "turn");
    assert.deepEqual(steps(world, 2).entity("guard-0").states, ["alert"]);
  });
});

describe("An entity that is shown to its allies alone", () => {
  for (const who of ["ada", "thief-0"]) {
    it(`is not seen or targeted, and cannot be kept as a target: ${who}`, async () => {
      const world = new World(await topGame({}, guardAt(100, 128, 0)));
      if (who === "ada") world.join("ada");
      else world.spawn("thief", 1, 32, 128);
      const { ref } = world.entity(who);
      const after = (...firing) => {
        world.fire(...firing);
        const { target, seen } = steps(world, 3, who === "ada" ? [["ada", {}]] : []).entity("guard-0").params;
        return [target, seen];
      };
      assert.deepEqual(after("guard-0", "keep", { who: ref }), [ref, [ref]]);
      assert.deepEqual(after(who, "hide"), [0, []]);
      assert.deepEqual(after("guard-0", "keep", { who: ref }), [0, []]);
      assert.deepEqual(after(who, "show"), [ref, [ref]]);
    });
  }

  it("is still hit, and still finds targets itself", async () => {
    const rogue = { params: { hp: 9, target: 0 }, enter: [{ showTo: "allies" }] };
    const brute = { update: [{ strike: { damage: 1, reach: 60, around: true } }] };
    const spawns = ["rogue", "brute", "brute"].map((kind, index) => ({ kind, x: 100 + 40 * index, y: 128 }));
    const npcs = { rogue: { machine: rogue, team: "heroes" }, brute: { machine: brute } };
    assert.deepEqual(steps(new World(await smallGame({ npcs, spawns })), 2).entity("rogue-0").params, {
      hp: 7,
      target: 2,
    });
  });

  it("is no place for an enemy player to go to", async () => {
    const machine = {
      triggers: [{ blink: { to: 0 } }],
      transitions: [{ on: "blink", do: [{ teleport: "blink.to" }] }],
    };
    const npcs = { thief: { machine: hider, ...SIZE } };
    const world = new World(
      await smallGame({ npcs, player: { machine }, spawns: [{ kind: "thief", x: 300, y: 128 }] }),
    );
    world.join("ada");
    const xAfter = (trigger) => {
      world.fire("thief-0", trigger);
      steps(world, 1).fire("ada", "blink", { to: world.entity("thief-0").ref });
      return steps(world, 1, [["ada", {}]]).entity("ada").x;
    };
    assert.deepEqual([xAfter("hide"), xAfter("show")], [32, 300]);
  });
});

describe("distanceTo and angleTo", () => {
  it("measure to an entity, and to the nearest object of a name", async () => {
    const world = new World(await topGame({}, guardAt(100, 100, 0)));
    world.spawn("thief", 1, 70, 140);
    const { far, angle } = steps(world, 1).entity("guard-0").params;
    assert.deepEqual([far, angle], [50, 127]);

    const machine = {
      params: { n: 0, name: "well" },
      update: [{ set: { n: "distanceTo(well) * 1000 + angleTo(name)" } }],
    };
    const objects = [400, 40].map((x) => ({ name: "well", point: true, x, y: 128 }));
    const game = await smallGame({ objects, npcs: { ant: { machine } }, spawns: [{ kind: "ant", x: 100, y: 128 }] });
    assert.equal(steps(new World(game), 1).entity("ant-0").params.n, 60_180);
  });

  it("have their places checked at load, as showTo has its audience", async () => {
    const loading = (machine) =>
      smallGame({ objects: [{ name: "well", point: true, x: 9, y: 9 }], npcs: { ant: { machine } } });
    await assert.rejects(
      loading({ transitions: [{ when: "distanceTo(wel) > 1" }] }),
      /"wel" is no object of the map or ref. Did you mean "well"/,
    );
    await assert.rejects(
      loading({ enter: [{ showTo: "alies" }] }),
      /showTo takes allies or everyone.*Did you mean "allies"/,
    );
  });
});

describe("connected", () => {
  it("tells a player and others that its seat waits, also after a restore", async () => {
    const player = { machine: { params: { isHere: true }, update: [{ set: { isHere: "connected()" } }] } };
    const ant = {
      machine: {
        params: { here: -1 },
        update: [{ set: { here: "size(filter(players, p => connected(p))) + (connected(99) ? 10 : 0)" } }],
      },
    };
    const game = await smallGame({ player, npcs: { ant }, spawns: [{ kind: "ant", x: 100, y: 128 }] });
    const first = new World(game);
    for (const name of ["ada", "bo"]) first.join(name);
    first.setConnected("bo", false);
    for (const world of [World.restore(game, first.save()), first]) {
      const read = () => [steps(world, 1, [["bo", {}]]).entity("bo").params.isHere, world.entity("ant-0").params.here];
      assert.deepEqual(read(), [false, 1]);
      world.setConnected("bo", true);
      assert.deepEqual(read(), [true, 2]);
    }
  });
});
