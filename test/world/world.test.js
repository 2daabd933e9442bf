import assert from "node:assert/strict";
import { loadGame } from "tickstate/content";
import { World } from "tickstate/world";
import { hashWorld } from "../../dist/src/world/save/hash.js";
import { hurt } from "../../dist/src/world/combat/health.js";
import { ARENA, arenaWith } from "../support/files.js";
import { randomFrames } from "../support/generated/random.js";

const BUTTONS = ["cancel", "jump", "charge", "fire"];
const arena = await loadGame(ARENA);

/** A world with one player, `p`, and a way to play it. */
function begin(options = {}, game = arena) {
  const world = new World(game, { seed: 1, ...options });
  world.join("p");
  const play = (ticks, controls = {}) => {
    const buttons = BUTTONS.reduce((mask, name, bit) => mask | (controls[name] ? 1 << bit : 0), 0);
    for (let tick = 0; tick < ticks; tick++) world.step([["p", { moveX: controls.moveX ?? 0, moveY: 0, buttons }]]);
    return world.entity("p");
  };
  const playUntil = (done, controls) => {
    for (let tick = 0; !done(); tick++) {
      assert.ok(tick < 5000, `never: ${done}`);
      play(1, controls);
    }
  };
  const place = (name, x, y) => Object.assign(world.find(name).pool.body(world.find(name).id), { x, y });
  const state = (name) => world.entity(name).states[0];
  const follow = (name) => {
    const entered = [];
    world.find(name).pool.population.onTransition(({ to }) => entered.push(to), world.find(name).id);
    return entered;
  };
  return { world, play, playUntil, place, state, follow };
}

describe("The player", () => {
  it("walks, runs, slides and idles, and is bored after 5 s", () => {
    const { play, follow, state } = begin({ npcs: 0 });
    const entered = follow("p");
    play(30, { moveX: -1 });
    play(9 + 149);
    assert.equal(state("p"), "idle");
    play(1);
    assert.deepEqual(entered, ["walk", "run", "slide", "idle", "bored"]);
  });

  it("jumps on the frame of the press, once a press, and as high at 60 Hz", async () => {
    const fast = await loadGame(arenaWith({ "room.yaml": (text) => text.replace("tickRate: 30", "tickRate: 60") }));
    const heights = [arena, fast].map((game) => {
      const { play, follow } = begin({ npcs: 0 }, game);
      const entered = follow("p");
      const ys = Array.from({ length: 120 }, () => play(1, { jump: true }).y);
      assert.ok(ys[0] < 576);
      assert.deepEqual(entered, ["jump", "fall", "idle"]);
      return 576 - Math.min(...ys);
    });
    assert.ok(heights[0] > 128 && Math.abs(heights[0] - heights[1]) <= 6, String(heights));
  });

  it("may jump for 0.1 s past a ledge, and no later", () => {
    const jumps = [2, 3].map((late) => {
      const { play, playUntil, place, world } = begin({ npcs: 0 });
      place("p", 1800, 448);
      playUntil(() => world.entity("p").y > 448, { moveX: -1 });
      play(late, { moveX: -1 });
      return play(1, { jump: true }).states[0];
    });
    assert.deepEqual(jumps, ["jump", "fall"]);
  });

  it("keeps a press from just before landing, and not an earlier one", () => {
    const flight = (() => {
      const { play, playUntil, world } = begin({ npcs: 0 });
      play(1, { jump: true });
      playUntil(() => world.entity("p").y === 576);
      return world.tick;
    })();
    const jumps = [1, 5].map((early) => {
      const { play, follow } = begin({ npcs: 0 });
      play(1, { jump: true });
      play(flight - early - 1);
      const entered = follow("p");
      play(1, { jump: true });
      play(10);
      return entered.includes("jump");
    });
    assert.deepEqual(jumps, [true, false]);
  });

  it("is stopped by a wall", () => {
    assert.equal(begin({ npcs: 0 }).play(200, { moveX: -1 }).x, 32 * 32 + 12);
  });

  it("loses a charge to cancel and to death, and respawns", () => {
    const { play, follow, world } = begin({ npcs: 0 });
    const entered = follow("p");
    play(70, { charge: true });
    play(1, { cancel: true });
    play(70, { charge: true, moveX: 1 });
    world.set("p", "hp", 0);
    const { x, hp } = play(95);
    assert.deepEqual(
      entered.filter((state) => /skill|charging|ready|dead/.test(state)),
      ["charging", "ready", "charging", "dead", "ready"],
    );
    assert.deepEqual({ x, hp }, { x: 1600, hp: 100 });
  });

  it("dies in a pit", async () => {
    const pit = (text) => {
      const map = JSON.parse(text);
      for (const row of [18, 19]) map.layers[0].data.fill(0, row * 100 + 52, row * 100 + 58);
      return JSON.stringify(map);
    };
    const { playUntil, state } = begin({ npcs: 0 }, await loadGame(arenaWith({ "map.tmj": pit })));
    playUntil(() => state("p") === "dead", { moveX: 1 });
  });

  it("is safe where it starts, also in a crowd", () => {
    for (const npcs of [undefined, 1000]) assert.equal(begin({ npcs }).play(3000).hp, 100);
  });

  it("neither hurts nor blocks another", () => {
    const { world, play } = begin({ npcs: 0 });
    world.join("q");
    play(5, { moveX: -1 });
    play(1, { moveX: 1 });
    play(110, { charge: true, fire: true });
    assert.ok(play(20, { moveX: 1 }).x > 1600);
    assert.equal(world.entity("q").hp, 100);
  });
});

describe("The NPCs", () => {
  it("a guard ignores a player above its chase zone, whom it would chase without one", () => {
    const spawns = arena.data.spawns.map((spawn) => ({ ...spawn, zone: undefined }));
    const chases = [arena, { ...arena, data: { ...arena.data, spawns } }].map((game) => {
      const { play, place, follow } = begin({}, game);
      const entered = follow("guard-0");
      place("p", 2112, 448);
      play(60);
      return entered.includes("chase");
    });
    assert.deepEqual(chases, [false, true]);
  });

  it("a coward flees, and calls the guards nearby and no others", () => {
    const { world, play, follow } = begin();
    const [coward, near, far] = ["coward-0", "guard-0", "guard-1"].map(follow);
    const { pool, id } = world.find("coward-0");
    hurt(pool, id, 1);
    play(2);
    assert.deepEqual([coward, near, far], [["flee"], ["respond"], []]);
    play(300);
    assert.deepEqual([coward[1], near[1]], ["return", "return"]);
  });

  it("a coward runs away from a player who comes close", () => {
    const { world, play, place, state } = begin();
    place("p", 2400, 576);
    play(20);
    assert.equal(state("coward-0"), "flee");
    assert.ok(world.entity("coward-0").x > 2464 + 80);
  });

  it("a robot recharges from any task, and goes back to that task", () => {
    for (const task of ["haul", "weld"]) {
      const { world, playUntil, state, follow } = begin();
      playUntil(() => state("robot-0") === task);
      const entered = follow("robot-0");
      world.set("robot-0", "battery", 5);
      playUntil(() => entered.length === 3);
      assert.deepEqual(entered, ["dock", "plugged", task]);
    }
  });

  it("a robot runs flat by itself", () => {
    const { playUntil, state } = begin();
    playUntil(() => state("robot-0") === "plugged");
  });

  it("a villager's needs interrupt its routine and each other, and it resumes", () => {
    const { world, play, playUntil, state, follow } = begin();
    playUntil(() => state("villager-0") === "farm");
    const entered = follow("villager-0");
    world.set("villager-0", "hunger", 9);
    play(10);
    hurt(world.find("villager-0").pool, 0, 1);
    playUntil(() => entered.length === 4);
    assert.deepEqual(entered, ["meal", "panic", "meal", "farm"]);
  });

  it("all die and respawn, with the hp that the map gives them", () => {
    const { world, play } = begin();
    const before = [...world.entities()].slice(1);
    for (const { id } of before) world.set(id, "hp", 0);
    play(1);
    assert.deepEqual(new Set(before.map(({ id }) => world.entity(id).states[0])), new Set(["dead"]));
    play(150);
    assert.deepEqual(
      before.map(({ id }) => world.entity(id).hp),
      before.map(({ hp }) => hp),
    );
    assert.equal(world.entity("guard-2").hp, 150);
  });

  it("a shot hurts the first NPC in its way, and no further one", () => {
    const { world, play, place } = begin({ npcs: 0 });
    world.tune("robot", "speed", 0);
    for (const x of [1950, 1700]) world.spawn("robot", 1, x, 576);
    place("p", 1540, 576);
    const [far, near] = ["robot-0", "robot-1"].sort((a, b) => world.entity(b).x - world.entity(a).x);
    play(1, { fire: true });
    play(40);
    assert.deepEqual([world.entity(near).hp, world.entity(far).hp], [70, 80]);
  });

  it("come in the number asked for, in the map's mix, about 100 to a view", () => {
    for (const npcs of [0, 7, 1000, 12345]) {
      const [me, ...all] = begin({ npcs }).world.entities();
      assert.equal(all.length, npcs);
      if (npcs < 1000) continue;
      const near = all.filter(({ x }) => Math.abs(x - me.x) <= 800).length;
      assert.ok(near > 85 && near < 120, String(near));
      assert.equal(Math.round((15 * all.filter(({ kind }) => kind === "guard").length) / npcs), 4);
    }
  });
});

describe("A world", () => {
  function simulate(game, { seed = 1, npcs, ticks, before = () => {} }) {
    const world = new World(game, { seed, npcs });
    const players = ["a", "b", "c"].map((name, index) => (world.join(name), [name, randomFrames(index)]));
    return Array.from({ length: ticks }, () => {
      before(world);
      world.step(players.map(([name, next]) => [name, next()]));
      return hashWorld(world);
    }).concat(JSON.stringify([...world.entities()]));
  }

  it("equals another with the same seed and inputs after 10,000 ticks, and not one with another seed", () => {
    const first = simulate(arena, { ticks: 10000 });
    assert.deepEqual(simulate(arena, { ticks: 10000 }), first);
    assert.notEqual(simulate(arena, { ticks: 10000, seed: 2 }).at(-1), first.at(-1));
  });

  it("is the same with sleeping bodies as with every one stepped in every tick", async () => {
    const leashed = await loadGame(
      arenaWith({
        "boar.yaml": (text) =>
          text
            .replace("hp: 60,", "hp: 60, homeDistance: 0,")
            .replace("when: wallAhead or ledgeAhead }", "when: wallAhead or homeDistance == 99 }"),
      }),
    );
    const wakeAll = (world) => world.npcs.pools.forEach((pool) => pool.population.store.dueAt.fill(0));
    for (const game of [arena, leashed]) {
      assert.deepEqual(
        simulate(game, { npcs: 400, ticks: 1500 }),
        simulate(game, { npcs: 400, ticks: 1500, before: wakeAll }),
      );
    }
  });

  it("refuses a stranger's frame and a spawn outside it, and changes nothing", () => {
    const { world } = begin();
    assert.throws(
      () =>
        world.step([
          ["p", {}],
          ["q", {}],
        ]),
      /no player "q"/,
    );
    assert.throws(() => world.spawn("boar", 1, -500, 576), /inside the world/);
    assert.deepEqual([world.tick, world.npcCount], [0, 15]);
  });

  it("finds in its index exactly the NPCs that are there", () => {
    const before = (world) => {
      const left = (world.tick * 37) % 6000;
      const found = [];
      world.npcs.grid.search(left, 300, left + 300, 600, (pool, id) => found.push(`${pool.kind.name}-${id}`));
      const there = [...world.entities()].filter(
        ({ kind, x, y }) => kind !== "player" && x >= left && x <= left + 300 && y >= 300 && y <= 600,
      );
      assert.deepEqual(found.sort(), there.map(({ id }) => id).sort());
    };
    simulate(arena, { npcs: 400, ticks: 900, before });
  });
});
