import assert from "node:assert/strict";
import fc from "fast-check";
import { World } from "tickstate/world";
import { hashWorld } from "../../../dist/src/world/internal.js";
import { bareWorld, doing, openField, placeOf } from "../../support/games/bare-world.js";
import { forAll } from "../../support/generated/properties.js";
import { seeded } from "../../support/generated/random.js";
import { steps } from "../../support/games/small-game.js";

const feet = (column, row) => ({ x: column * 32 + 16, y: row * 32 + 28 });
/** It sets off with `action`, and is `there` once it has arrived. */
const walker = (action, more) => ({
  params: { arrived: true, toX: 0, toY: 0 },
  states: { going: { enter: [action], transitions: [{ to: "there", when: "arrived" }] }, there: {} },
  ...more,
});
const MOVE = { moveTo: { x: "toX", y: "toY", speed: 300 } };
const trip = (from, to, kind = "walker") => ({ kind, ...from, params: { toX: to.x, toY: to.y } });
const create = (rows, spawns, kinds, settings) =>
  bareWorld({ rows, spawns, kinds: { player: doing({}), walker: walker(MOVE), ...kinds }, ...settings });

/** Returns how far it has walked. */
function walk(world, id = "walker-0", maxTicks = 20_000) {
  let length = 0;
  while (world.entity(id).states[0] !== "there") {
    const [x, y] = placeOf(world, id);
    const [toX, toY] = placeOf(steps(world, 1), id);
    length += Math.sqrt((toX - x) ** 2 + (toY - y) ** 2);
    assert.ok(world.tick < maxTicks, `It is still at ${toX}, ${toY}.`);
  }
  return length;
}

function scattered(columns, rows, share, seed) {
  const random = seeded(seed);
  return Array.from({ length: rows }, () =>
    Array.from({ length: columns }, () => (random() < share ? "#" : ".")).join(""),
  );
}

/** Walls across the map, with a gap at each end in turn. */
const serpentine = (size, every) =>
  openField(size, size).map((row, y) => {
    if (y % every !== every - 1 || y === size - 1) return row;
    return Math.floor(y / every) % 2 ? `..${"#".repeat(size - 2)}` : `${"#".repeat(size - 2)}..`;
  });

/** The plain model: the steps along tiles from one tile to each that it can reach. */
function floodFrom(rows, column, row) {
  const found = new Map([[`${column} ${row}`, { column, row, steps: 0 }]]);
  for (const from of found.values()) {
    for (const [dx, dy] of [
      [1, 0],
      [-1, 0],
      [0, 1],
      [0, -1],
    ]) {
      const next = { column: from.column + dx, row: from.row + dy, steps: from.steps + 1 };
      if (rows[next.row]?.[next.column] === "." && !found.has(`${next.column} ${next.row}`))
        found.set(`${next.column} ${next.row}`, next);
    }
  }
  return found;
}

const ROOM = ["..........", "....#.....", "....#.....", "....#.....", "....#....."];

describe("A way", () => {
  it("is found wherever a flood finds one, and is about as short; with none, it ends about as near as can be", async () => {
    const tile = fc.tuple(fc.nat(139), fc.nat(99));
    const outcomes = new Set();
    await forAll(
      fc.noBias(fc.tuple(fc.nat(), fc.constantFrom(0.1, 0.3, 0.38), tile, tile)),
      80,
      ([seed, share, from, to]) => {
        const rows = scattered(140, 100, share, seed);
        if (rows[from[1]][from[0]] === "#") return;
        const goal = feet(...to);
        const world = create(rows, [trip(feet(...from), goal)]);
        const length = walk(world);
        const flood = floodFrom(rows, ...from);
        const reached = flood.get(to.join(" "));
        outcomes.add(Boolean(reached));
        const gapOf = ({ x, y }) => Math.sqrt((x - goal.x) ** 2 + (y - goal.y) ** 2);
        const nearest = Math.min(...[...flood.values()].map(({ column, row }) => gapOf(feet(column, row))));
        assert.ok(
          gapOf(world.entity("walker-0")) <= (reached ? 0 : nearest + 64),
          `It ends at ${placeOf(world, "walker-0")}.`,
        );
        if (reached) assert.ok(length <= 32 * (1.5 * reached.steps + 8), `${length} px for ${reached.steps} tiles`);
      },
    );
    assert.equal(outcomes.size, 2);
  });

  it("cuts across open ground", () => {
    const rows = openField(300, 200).map((row, y) => (y > 20 ? `${row.slice(0, 150)}#${row.slice(151)}` : row));
    const shortest = 2 * 32 * Math.sqrt(145 ** 2 + 170 ** 2);
    assert.ok(walk(create(rows, [trip(feet(5, 190), feet(295, 190))])) < 1.05 * shortest);
    const direct = walk(create(openField(300, 200), [trip(feet(5, 5), feet(295, 120))]));
    assert.ok(direct < 1.005 * 32 * Math.sqrt(290 ** 2 + 115 ** 2));
  });

  it("is found at any distance", () => {
    const world = create(serpentine(400, 20), [trip(feet(3, 3), feet(390, 395))], {
      walker: walker({ moveTo: { ...MOVE.moveTo, speed: 3000 } }),
    });
    walk(world);
    assert.deepEqual(placeOf(world, "walker-0"), Object.values(feet(390, 395)));
  });

  for (const [what, goal, end] of [
    ["in a wall", { x: 136, y: 124 }, [116, 124]],
    ["off the map", { x: 9e9, y: -50 }, [308, 24]],
  ]) {
    it(`to a goal ${what} ends beside it`, () => {
      const world = create(ROOM, [trip(feet(0, 3), goal)]);
      walk(world);
      assert.deepEqual(placeOf(world, "walker-0"), end);
    });
  }

  it("to what is not a number is a fault that says so", () =>
    assert.throws(
      () =>
        create(ROOM, [trip(feet(0, 3), feet(0, 0))], { walker: walker({ moveTo: { x: "toX * 0 / 0", speed: 9 } }) }),
      /NaN, 124 is not a point/,
    ));

  it("may lead to a place, and from the side goes along the floor", () => {
    const places = [{ name: "well", ...feet(8, 3) }];
    const spawns = [{ kind: "walker", ...feet(0, 3) }];
    const kinds = { walker: walker({ moveTo: { place: "well", speed: 300 } }) };
    const [above, side] = [
      create(ROOM, spawns, kinds, { places }),
      create([...openField(10, 4), "#".repeat(10)], spawns, kinds, { places, world: "side" }),
    ];
    for (const world of [above, side]) walk(world);
    assert.deepEqual(
      [placeOf(above, "walker-0"), placeOf(side, "walker-0")],
      [
        [272, 124],
        [272, 128],
      ],
    );
  });

  for (const [action, there] of [
    [{ goHome: 300 }, feet(0, 4)],
    [{ patrol: 300 }, feet(1, 2)],
    [{ goToCall: 300 }, feet(2, 3)],
    [{ follow: 300 }, feet(3, 4)],
  ]) {
    it(`round a wall is taken by ${Object.keys(action)}`, () => {
      const { params, states } = walker(action);
      const lost = { enter: [{ teleport: "beyond" }], transitions: [{ to: "going", on: "call" }] };
      const world = create(
        ROOM,
        [
          { kind: "walker", ...feet(0, 4), path: [feet(1, 2).x], pathY: [feet(1, 2).y] },
          { kind: "crier", ...feet(2, 3) },
          { kind: "player", ...feet(3, 4) },
        ],
        {
          walker: { params, triggers: ["call"], states: { lost, ...states } },
          crier: doing({ enter: [{ alert: { trigger: "call", radius: 900 } }] }),
        },
        { places: [{ name: "beyond", ...feet(6, 4) }] },
      );
      world.join("ada");
      assert.ok(walk(world) > 8 * 32);
      assert.deepEqual(placeOf(world, "walker-0"), [there.x, there.y]);
    });
  }

  it("changes when a door shuts or opens", () => {
    const rows = openField(21, 40).map((row, y) =>
      y === 0 || y === 39 ? row : `${row.slice(0, 10)}#${row.slice(11)}`,
    );
    const lengthWith = (solid, changed) => {
      const spawns = [trip(feet(0, 2), feet(20, 2)), { kind: "door", ...feet(10, 0), params: { solid } }];
      const world = steps(create(rows, spawns, { door: doing({}, { params: { solid: false } }) }), 10);
      world.set("door-0", "solid", changed);
      const tiles = walk(world) / 32;
      assert.deepEqual(placeOf(world, "walker-0"), Object.values(feet(20, 2)));
      return tiles < 30 ? "short" : "long";
    };
    assert.deepEqual(
      [lengthWith(false, false), lengthWith(false, true), lengthWith(true, false)],
      ["short", "long", "short"],
    );
  });

  it("is searched for within a count of work, so that of many some start late, the same after a restore", () => {
    const random = seeded(1);
    const tileIn = (row) => feet(2 + Math.floor(random() * 290), row + Math.floor(random() * 20));
    const world = create(
      serpentine(300, 30),
      Array.from({ length: 300 }, () => trip(tileIn(0), tileIn(270))),
    );
    const moving = () =>
      [...world.entities()].filter(({ id }) => world.find(id).pool.isTravelling(world.find(id).id)).length;
    steps(world, 1);
    assert.ok(moving() > 0 && moving() < 300);
    const restored = World.restore(world.rules, world.save());
    for (const one of [world, restored]) steps(one, 20);
    assert.equal(moving(), 300);
    assert.equal(hashWorld(restored), hashWorld(world));
  });

  it("of a player to its pointer goes on the same from any checkpoint, and pointerX is a sense only with pointer", () => {
    const player = doing(
      { transitions: [{ on: "fire", do: [{ moveTo: { x: "pointerX", y: "pointerY", speed: 300 } }] }] },
      { params: { pointerX: 7, pointerY: 0 }, triggers: ["fire"] },
    );
    const [server, client, plain] = [true, true, false].map((pointer) =>
      create(ROOM, [{ kind: "player", ...feet(0, 4) }], { player }, { pointer }),
    );
    for (const world of [server, client, plain]) world.join("ada");
    for (const world of [server, plain]) world.step([["ada", { buttons: 2, pointerX: 300, pointerY: 150 }]]);
    for (let tick = 0; tick < 60; tick++) {
      client.players.get("ada").load(server.players.get("ada").save());
      for (const world of [server, client]) world.step([["ada", {}]]);
      assert.deepEqual(client.players.get("ada").save(), server.players.get("ada").save());
    }
    assert.deepEqual([placeOf(server, "ada"), plain.entity("ada").params.pointerX], [[300, 150], 7]);
  });

  it("to a player that is taken up in a reload is the same in a world that has just been restored", () => {
    const spawns = [
      { kind: "player", ...feet(9, 9) },
      { kind: "hound", ...feet(5, 4) },
    ];
    const hunt = (states) => create(openField(12, 12), spawns, { hound: { states } });
    const { rules } = hunt({ trot: { enter: [{ follow: 100 }] } });
    for (let ticks = 20; ticks < 30; ticks++) {
      const world = hunt({ run: { update: [{ follow: 200 }] } });
      world.join("ada");
      const both = [steps(world, ticks), World.restore(world.rules, world.save())];
      for (const one of both) one.redefine(rules);
      assert.equal(...both.map((one) => hashWorld(steps(one, 2))), `after ${ticks} ticks`);
    }
  });

  it("is shared by those who follow a player, who all get there from anywhere", () =>
    forAll(fc.noBias(fc.tuple(fc.nat(), fc.constantFrom(24, 32, 10))), 8, ([seed, size]) => {
      const rows = scattered(50, 40, 0.25, seed).with(20, ".".repeat(50));
      const tiles = [...floodFrom(rows, 25, 20).values()].filter((_, index) => index % 20 === 0);
      const spawns = tiles.map(({ column, row }) => ({ kind: "hound", x: column * 32 + 16, y: row * 32 + 32 }));
      const hound = doing({ update: [{ follow: 200 }] }, { kind: { width: size, height: size, range: 4000 } });
      const world = create(rows, [{ kind: "player", x: 816, y: 672 }, ...spawns], { hound });
      world.join("ada");
      for (const { id } of steps(world, 500).entities()) assert.deepEqual(placeOf(world, id), [816, 672], id);
    }));
});
