import assert from "node:assert/strict";
import fc from "fast-check";
import { loadGame } from "tickstate/content";
import { World } from "tickstate/world";
import { Alarms } from "../../dist/src/world/sleep/alarms.js";
import { signAcross, signDown, vectorOf } from "../../dist/src/world/spatial/angles.js";
import { Walkways } from "../../dist/src/world/movement/side/walkways.js";
import { SparseTable } from "../../dist/src/world/entities/sparse.js";
import { Terrain } from "../../dist/src/world/terrain/terrain.js";
import { ticksShortOf, displacement } from "../../dist/src/world/movement/displacement.js";
import { between, forAll } from "../support/generated/properties.js";

describe("A sparse table", () => {
  it("holds what a plain one would, as it grows", () => {
    const writes = fc.array(fc.tuple(between(0, 39), between(0, 2), between(-2, 2)), { maxLength: 80, size: "max" });
    return forAll(fc.tuple(between(0, 4), writes), 100, ([pageBits, script]) => {
      const table = new SparseTable(3, pageBits);
      const plain = [0, 1, 2].map(() => new Int32Array(40));
      let count = 0;
      for (const [id, field, value] of script) {
        count = Math.max(count, id + 1);
        table.reserve(count);
        table.set(id, field, value);
        plain[field][id] = value;
      }
      plain.forEach((all, field) => {
        const column = all.slice(0, count);
        assert.deepEqual(
          column.map((_, id) => table.get(id, field)),
          column,
        );
        assert.deepEqual(table.column(field, count) ?? new Int32Array(count), column);
      });
    });
  });
});

describe("An alarm", () => {
  it("rings in its tick, or earlier if that is far off, and for its own body alone", () =>
    forAll(fc.tuple(between(0, 10), between(1, 1e9), between(0, 600)), 200, ([id, next, after]) => {
      const alarms = new Alarms();
      alarms.reserve(11);
      alarms.set(id, next, after);
      const ringing = [];
      let waited = 0;
      while (waited <= after && alarms.addRinging(next + waited, 11, ringing, 0) === 0) waited++;
      assert.deepEqual([ringing, waited], [[id], Math.min(after, 252)]);
    }));

  it("is set for the last tick in which a walker falls short", () => {
    const walks = fc.tuple(between(1, 600), between(1, 30000), between(0, 1e9), between(10, 120));
    return forAll(walks, 500, ([pixels, speed, from, rate]) => {
      const until = from + ticksShortOf(pixels, speed, from, rate);
      assert.ok(
        displacement(speed, from, until, rate) < pixels && displacement(speed, from, until + 1, rate) >= pixels,
      );
    });
  });
});

describe("The signs of an angle", () => {
  it("are those of its vector", () => {
    for (let angle = 0; angle < 360; angle++) {
      const { x, y } = vectorOf(angle, 1000);
      assert.deepEqual([signAcross(angle), signDown(angle)], [Math.sign(x), Math.sign(y)]);
    }
  });
});

describe("A walkway", () => {
  it("ends at the first wall or ledge, or at the edge of its copy of the map", () => {
    const tiles = fc.array(fc.constantFrom(0, 0, 1, 2), { minLength: 32, maxLength: 32 });
    return forAll(fc.tuple(tiles, between(3, 9), between(1, 20)), 60, ([cells, size, height]) => {
      const map = { columns: 8, rows: 4, tileWidth: size, tileHeight: 7, runs: cells.flatMap((tile) => [tile, 1]) };
      const terrain = new Terrain(map, 2);
      const walkways = new Walkways(terrain, height);
      for (let y = 0; y < terrain.height; y += 7) {
        for (let x = 0; x < terrain.width; x++) {
          for (const way of [-1, 1]) {
            const toEdge = way > 0 ? terrain.mapWidth - (x % terrain.mapWidth) : (x % terrain.mapWidth) + 1;
            const clear = terrain.toLedge(x, y, way, terrain.toWall(x, y - height, y, way, toEdge));
            assert.deepEqual([walkways.from(x, y, way), walkways.from(x, y + 1, way)], [clear, 0]);
          }
        }
      }
    });
  });
});

describe("The grid", () => {
  it("finds each walker where it is, among few and once they have become many", async () => {
    const world = new World(await loadGame("rooms/arena"), { seed: 1, npcs: 100 });
    for (let tick = 0; tick <= 600; tick++) {
      if (tick === 300) world.spawn("villager", 1100, 1200, 576);
      world.step();
      if (tick % 50 !== 0) continue;
      for (const { ref, x, y } of world.entities()) {
        const found = [];
        world.searchNpcs({ left: x, right: x, top: y, bottom: y }, (other) => found.push(other));
        assert.ok(found.includes(ref), `${ref} at ${x}, ${y} in tick ${tick}`);
      }
    }
  });
});

describe("In a crowd of players", () => {
  /** They spread over the arena, running and jumping. */
  async function playCrowd(afterTick) {
    const rules = await loadGame("rooms/arena");
    const world = new World({ ...rules, data: { ...rules.data, rewind: 0.2 } }, { seed: 1, npcs: 150 });
    const names = Array.from({ length: 24 }, (_, seat) => `p${seat}`);
    for (const name of names) world.join(name);
    for (let tick = 0; tick < 240; tick++) {
      const before = [...world.entities()];
      const frameOf = (seat) => ({
        moveX: tick > seat * 10 ? 0 : seat % 2 ? 1 : -1,
        buttons: (tick + seat) & 2,
        moment: 1,
      });
      world.step(names.map((name, seat) => [name, frameOf(seat)]));
      if (tick % 12 === 0) afterTick(world, before);
    }
  }

  it("each hunter has the nearest in its zone, and of two as near the first", async () => {
    const chosen = new Set();
    await playCrowd((world, before) => {
      // Players move before targets are chosen, and blows land after.
      const players = before.filter(({ kind, hp }) => kind === "player" && hp > 0).map(({ id }) => world.entity(id));
      for (const hunter of before.filter(({ kind, hp }) => ["boar", "guard"].includes(kind) && hp > 0)) {
        const { pool, id } = world.find(hunter.id);
        const distanceTo = ({ x, y }) => Math.round(Math.hypot(x - hunter.x, y - hunter.y));
        const { left, right, top, bottom } = pool.spawnOf(id).zone;
        const [nearest] = players
          .filter(
            ({ x, y }) => x >= left && x <= right && y >= top && y <= bottom && Math.abs(y - hunter.y) <= bottom - top,
          )
          .filter((player) => distanceTo(player) <= pool.kind.range)
          .sort((a, b) => distanceTo(a) - distanceTo(b));
        pool.resolveTarget(id);
        assert.equal(pool.body(id).target, nearest?.ref ?? 0);
        chosen.add(nearest?.ref);
      }
    });
    assert.ok(chosen.size > 5);
  });

  it("the rewind holds for each what was in its own view", () =>
    playCrowd((world) => {
      const all = [...world.entities()];
      const { width, height } = world.rules.data.view;
      for (const player of all.filter(({ kind }) => kind === "player")) {
        for (const { ref, x, y } of all) {
          const isSeen = Math.abs(x - player.x) <= width / 2 + 96 && Math.abs(y - player.y) <= height / 2 + 96;
          assert.deepEqual(world.rewind.positionOf(player.ref, ref, world.tick * 8), isSeen ? { x, y } : undefined);
        }
      }
    }));
});
