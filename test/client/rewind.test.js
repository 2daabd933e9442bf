import assert from "node:assert/strict";
import { World } from "tickstate/world";
import { PlaybackClock } from "../../dist/src/client/scene/playback-clock.js";
import { seeded } from "../support/generated/random.js";
import { smallGame, steps } from "../support/games/small-game.js";
import { openTable } from "../support/table.js";
import { times, until } from "../support/wait.js";
import { REACH, RATE, REWIND, REWIND_TICKS, TARGET, range } from "./rewind-range.js";

describe("The clock that others are drawn by", () => {
  const TICK_MS = 1000 / RATE;

  /** For each drawing in 20 s: how far it is behind the server, and whether it had run out of patches. */
  function drawings(arrival) {
    const clock = new PlaybackClock(RATE, 2);
    let last = 0;
    const patches = Array.from({ length: 11 * RATE }, (_, index) => {
      const tick = 2 * (index + 1);
      return { tick, at: (last = Math.max(last, arrival(tick * TICK_MS))) };
    });
    let latest;
    return Array.from({ length: 1200 }, (_, index) => {
      const now = 500 + (index * TICK_MS) / 2;
      for (; patches[0].at <= now; latest = patches.shift().tick) clock.onPatch(patches[0].tick, patches[0].at);
      const tick = clock.tickAt(now, false);
      return { now, behindMs: now - tick * TICK_MS, isStarved: tick === latest };
    });
  }

  it("stays far enough behind for the jitter, and little further", () => {
    for (const jitter of [0, 20, 120]) {
      const random = seeded(1);
      const settled = drawings((sent) => sent + random() * jitter).filter(({ now }) => now > 4000);
      assert.ok(settled.filter(({ isStarved }) => isStarved).length < settled.length / 100, `starved at ${jitter}`);
      const most = Math.max(...settled.map(({ behindMs }) => behindMs));
      assert.ok(most < 90 + jitter, `${most} ms behind at ${jitter}`);
    }
  });

  it("is no further behind after a stall than before it", () => {
    for (const stall of [250, 450, 600, 900, 3000]) {
      const end = 5000 + stall;
      const after = drawings((sent) => (sent > 5000 && sent < end ? end : sent)).filter(({ now }) => now > end + 100);
      const most = Math.max(...after.map(({ behindMs }) => behindMs));
      assert.ok(most < 110, `${most} ms behind after ${stall}`);
    }
  });

  it("waits at most 0.1 s more when stalls keep coming", () => {
    const all = drawings((sent) => (sent % 700 > 400 ? sent - (sent % 700) + 700 : sent));
    const most = Math.max(...all.filter(({ now, isStarved }) => now > 4000 && !isStarved).map((one) => one.behindMs));
    assert.ok(most < 220, `${most} ms behind`);
  });

  it("follows a server that has dropped ticks", () => {
    const after = drawings((sent) => (sent > 5000 ? sent + 200 : sent)).filter(({ now }) => now > 8000);
    assert.ok(!after.some(({ isStarved }) => isStarved));
  });
});

describe("A rewound shot", () => {
  it("hits a target that crosses it between two ticks", async () => {
    const shoot = { shoot: { damage: 1, angle: 270, speed: 15, range: 10 } };
    const rules = await smallGame({
      world: "top",
      rows: Array(8).fill(".".repeat(40)),
      player: { machine: { states: { ready: { transitions: [{ on: "fire", do: [shoot] }] } }, triggers: ["fire"] } },
      buttons: { fire: ["Mouse0"] },
      npcs: { dart: { machine: { params: { hp: 9 }, states: { run: { enter: [{ walk: 2400 }] } } } } },
      spawns: [
        { kind: "player", x: 620, y: 128 },
        { kind: "dart", x: 100, y: 128 },
      ],
    });
    const world = new World(rules);
    world.join("ada");
    steps(world, 2);
    const nearest = [];
    for (let tick = 0; tick < 12; tick++) {
      world.step([["ada", { buttons: tick === 3 ? 2 : 0, moment: (world.tick - 1) * 8 }]]);
      nearest.push(Math.abs(world.entity("dart-0").x - 620));
    }
    assert.deepEqual([Math.min(...nearest), world.entity("dart-0").hp], [40, 8]);
  });
});

describe("A client that lies", () => {
  let table;
  afterEach(() => table.close());

  /** Whether a strike lands `ticks` after the target has run out of reach, if its frame claims `moment(tick)`. */
  async function lands(ticks, moment) {
    await table?.close();
    table = await openTable({ folder: range({ rewind: REWIND, npc: true, path: [400, 20] }) });
    const game = await table.join({ options: { kind: "striker" } });
    const input = game.room.input();
    const send = async (frame) => {
      Object.assign(input.data, { buttons: 0, aim: 1 }, frame);
      input.send();
      await until(() => table.room.queues.get(game.me.id)?.size > 0);
      table.room.stepNow();
    };
    const dummy = () => table.world.entity("dummy-0");
    const edge = 320 - REACH - TARGET.width / 2;
    while (dummy().x < 390) await send({ moment: table.world.tick * 8 });
    while (dummy().x >= edge) await send({ moment: table.world.tick * 8 });
    for (let tick = 0; tick < ticks; tick++) await send({ moment: table.world.tick * 8 });
    await send({ buttons: 2, moment: moment(table.world.tick) });
    return dummy().hp < 1e9;
  }

  it("about its moment reaches no further back than rewind, and not into the future", async () => {
    const longAgo = () => 1;
    assert.equal(await lands(REWIND_TICKS - 4, longAgo), true);
    assert.equal(await lands(REWIND_TICKS, longAgo), false);
    assert.equal(await lands(REWIND_TICKS, (tick) => (tick - REWIND_TICKS - 3) * 8), false);
    assert.equal(await lands(0, () => 2 ** 32 - 1), false);
    assert.equal(await lands(1, () => 0), false);
  });

  it("about its aim only aims somewhere, with a shot of the usual speed", async () => {
    table = await openTable({ folder: range({ rewind: REWIND }) });
    const game = await table.join({ options: { kind: "shooter" } });
    await table.run([game, times(2)]);
    const input = game.room.input();
    Object.assign(input.data, { buttons: 2, aim: 65535 });
    input.send();
    await until(() => table.room.queues.get(game.me.id)?.size > 0);
    await table.step(3);
    const { aim } = table.world.entity(game.me.id).params;
    const [{ vx, vy }] = game.scene().shots;
    assert.ok(aim >= 0 && aim < 360 && Math.abs(Math.hypot(vx, vy) - 400) < 1, `${aim}: ${vx}, ${vy}`);
  });
});
