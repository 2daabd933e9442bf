import assert from "node:assert/strict";
import { connect } from "tickstate/client";
import { startProxy } from "../support/proxy.js";
import { openTable } from "../support/table.js";
import { delay, until } from "../support/wait.js";
import { flightsIn, GUN, RATE, shotRange } from "./shot-range.js";

/** Setting SHOTS also prints the share that agreed. */
const SHOTS = Number(process.env.SHOTS ?? 400);

describe("Own shots through a proxy with 150 ms each way", function () {
  this.timeout(60000 + SHOTS * 200);
  let table, proxy, game, timer, scenes, controls;

  /** Ticks the room and the clients by the wall clock, and draws about 60 times a second. */
  async function open(settings, onTick = () => {}) {
    // The longest rewind, since a busy machine adds to the proxy's delay.
    table = await openTable({ folder: shotRange({ rewind: "1s", ...settings }) });
    const runner = await table.join({ options: { kind: "runner" } });
    proxy = await startProxy(Number(new URL(table.url).port), { delay: 150, jitter: 20 });
    [game, scenes, controls] = [undefined, [], () => ({})];
    let due = performance.now();
    timer = setInterval(() => {
      for (due = Math.max(due, performance.now() - 100); due <= performance.now(); due += 1000 / RATE) {
        table.room.stepNow();
        onTick(runner);
        game?.send(controls());
        if (game) scenes.push(game.scene());
      }
      if (game) scenes.push(game.scene());
    }, 16);
    game = await connect(proxy.url, "arena", { options: { kind: "gunner" } });
    await delay(1500);
  }

  afterEach(async () => {
    await game.leave();
    clearInterval(timer);
    proxy.cut();
    await table.close();
  });

  const run = { enter: [{ patrol: 200 }], transitions: [{ to: "run", when: "arrived", reenter: true }] };
  const dummy = { width: 32, height: 32, machine: { params: { hp: 1e9, arrived: false }, states: { run } } };
  const patrols = [280, 340].map((x, i) => ({
    kind: "dummy",
    x,
    y: 64 + 150 * i,
    path: [64, 256].map((y) => ({ x, y })),
  }));

  for (const victims of ["NPCs", "a player"]) {
    it(`leave with the press, are drawn once, and hit what they are drawn hitting, among ${victims}`, async () => {
      let moveY = 1;
      await open(victims === "NPCs" ? { npcs: { dummy }, spawns: patrols } : {}, (runner) => {
        const { y } = runner.predicted;
        if (y > 230 || y < 130) moveY = y > 230 ? -1 : 1;
        runner.send({ moveY });
      });
      // The server's shots are noted in the order of firing, each with whom it hit.
      const landed = new Map();
      const { shots, victims: blows } = table.world.resolver;
      const [fly, hit] = [shots.fly.bind(shots), blows.hit.bind(blows)];
      shots.fly = (shot, tick) => (landed.has(shot) || landed.set(shot, undefined), fly(shot, tick));
      blows.hit = (victim, shot, angle) => (landed.set(shot, victim.ref), hit(victim, shot, angle));

      const presses = [];
      let frames = 0;
      controls = () => {
        if (++frames % 3 > 0 || presses.length === SHOTS) return {};
        presses.push(scenes.length);
        return { fire: true, aim: 340 + ((presses.length * 7) % 16) };
      };
      await until(() => landed.size === SHOTS, SHOTS * 200);
      await delay(1200);

      const flights = flightsIn(scenes);
      assert.deepEqual(
        flights.map(([{ frame }]) => frame),
        presses,
      );
      assert.ok(flights.every((flight) => flight.at(-1).frame - flight[0].frame === flight.length - 1));
      assert.ok(scenes.every(({ shots }) => shots.every(({ id }) => id)));
      const starts = flights.map(([{ x, y }]) => Math.hypot(x - GUN.x, y - GUN.y)).sort((a, b) => a - b);
      assert.ok(starts[SHOTS >> 1] < 5, `${starts}`);

      const pairs = [...landed.values()].map((real, i) => ({ real, drawn: flights[i].at(-1).victim }));
      const hits = pairs.filter(({ real, drawn }) => real || drawn);
      const agreed = hits.filter(({ real, drawn }) => real === drawn).length;
      const result = `${agreed} of ${hits.length} hits agreed, in ${SHOTS} shots`;
      if (process.env.SHOTS) console.log(result);
      assert.ok(hits.length > SHOTS / 10 && agreed >= 0.95 * hits.length, result);
    });
  }

  it("leave nothing behind after a lost connection, and are predicted again", async () => {
    await open();
    const press = () => {
      controls = () => ((controls = () => ({})), { fire: true });
      return until(() => game.scene().shots.length > 0, 200);
    };
    await press();
    proxy.cut();
    await until(() => game.status === "reconnecting");
    await until(() => game.status === "playing");
    await delay(1000);
    assert.deepEqual(game.scene().shots, []);
    scenes = [];
    await press();
    await delay(1500);
    assert.deepEqual(
      flightsIn(scenes).map(([{ x }]) => x < GUN.x + 20),
      [true],
    );
  });
});
