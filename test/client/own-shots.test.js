import assert from "node:assert/strict";
import { loadGame } from "tickstate/content";
import { openTable } from "../support/table.js";
import { times, until } from "../support/wait.js";
import { flightsIn, GUN, RANGE, RATE, shotRange, SPEED, STEP, still } from "./shot-range.js";

/** 150 ms each way. A client cannot tell which way a delay is in, so here it is all on the way up. */
const ROUND_TRIP = 9;
const FIRE = { fire: true };

describe("A player's own shots", () => {
  let table, game, folder, scenes, now, held;
  afterEach(() => table.close());

  /** Joins with a clock and a delay that count in the table's ticks. */
  async function open({ kind = "gunner", ...settings } = {}) {
    table = await openTable({ folder: (folder = shotRange(settings)) });
    game = await table.join({ options: { kind } });
    [now, held, scenes] = [0, [], []];
    const { clock } = game;
    const { onPatch, peek } = clock;
    clock.onPatch = (tick) => onPatch.call(clock, tick, now);
    clock.peek = (_, paused) => peek.call(clock, now, paused);
    await play(times(3 * ROUND_TRIP));
    scenes = [];
  }

  function sendLater(frame) {
    const { connection } = game.room;
    const { send } = connection;
    connection.send = (bytes) => held.push(send.bind(connection, Uint8Array.from(bytes)));
    game.send(frame);
    connection.send = send;
  }

  /** Draws a scene straight after sending each frame. */
  async function play(frames) {
    for (const frame of frames) {
      sendLater(frame);
      scenes.push(game.scene());
      if (held.length > ROUND_TRIP) {
        held.shift()();
        await until(() => table.room.queues.get(game.me.id)?.size > 0);
      }
      now += 1000 / RATE;
      await table.step(1);
    }
  }

  const set = (param, value) => table.world.set(game.me.id, param, value);
  const refOf = (name) => table.world.entity(name).ref;
  const hpOf = (name) => table.world.entity(name).hp;

  /** It is in every frame from its first to its last, and goes steadily to the right. */
  function assertSteady(flight) {
    flight.slice(1).forEach(({ x, frame }, i) => {
      const step = x - flight[i].x;
      assert.ok(frame === flight[i].frame + 1 && step > 0 && step <= 1.4 * STEP, `${flight.map(({ x }) => x)}`);
    });
  }

  /** The one shot that has been drawn, which is over. */
  function onlyFlight() {
    const flights = flightsIn(scenes);
    assert.deepEqual([flights.length, scenes.at(-1).shots], [1, []]);
    assert.ok(scenes.every(({ shots }) => shots.length <= 1));
    return flights[0];
  }

  for (const settings of [{}, { rewind: "0ms" }, { world: "side" }, { world: "side", rewind: "0ms", aim: false }]) {
    it(`leave the gun with the press, and are drawn once to their range, in ${JSON.stringify(settings)}`, async () => {
      await open(settings);
      await play([FIRE, ...times(40)]);
      const flight = onlyFlight();
      assertSteady(flight);
      assert.deepEqual(
        [flight[0].frame, Math.round(flight[0].x), flight[0].y, flight[0].doer],
        [0, GUN.x, GUN.y, game.me.ref],
      );
      assert.deepEqual([flight.at(-1).x, flight.at(-1).opacity], [GUN.x + RANGE, undefined]);
    });
  }

  it("end at a wall", async () => {
    await open({ wallAt: 10 });
    await play([FIRE, ...times(40)]);
    assert.equal(Math.round(onlyFlight().at(-1).x + 0.25), 320);
  });

  it("end at a solid entity", async () => {
    const door = { width: 32, height: 64, machine: { params: { solid: true }, states: { shut: {} } } };
    await open({ npcs: { door }, spawns: [{ kind: "door", x: 304, y: 256 }] });
    await play([FIRE, ...times(40)]);
    const { x, victim } = onlyFlight().at(-1);
    assert.deepEqual([x, victim], [287.5, undefined]);
  });

  it("pass friends and the immune, and end at the victim that the server then hits", async () => {
    const ghost = still(5);
    Object.assign(ghost.machine, { params: { hp: 5, immune: true }, sync: { immune: "view" } });
    const npcs = { friend: still(5, { team: "red" }), ghost, foe: still(5) };
    await open({ npcs, spawns: Object.keys(npcs).map((kind, i) => ({ kind, x: 200 + 100 * i, y: 256 })) });
    await play([FIRE, ...times(40)]);
    const { x, victim } = onlyFlight().at(-1);
    assert.deepEqual([x, victim], [383.5, refOf("foe-0")]);
    assert.deepEqual(["friend-0", "ghost-0", "foe-0"].map(hpOf), [5, 5, 4]);
  });

  it("are drawn when they land too soon for the server to send them", async () => {
    await open({ npcs: { foe: still(5) }, spawns: [{ kind: "foe", x: GUN.x + 30, y: 256 }] });
    await play([FIRE, {}, FIRE, ...times(30)]);
    const ends = flightsIn(scenes).map((flight) => [flight[0].frame, flight.at(-1).victim]);
    assert.deepEqual(
      ends,
      [0, 2].map((frame) => [frame, refOf("foe-0")]),
    );
    assert.equal(hpOf("foe-0"), 3);
  });

  it("are each drawn once when several leave together, and pass a victim that another has killed", async () => {
    await open({ npcs: { foe: still(2) }, spawns: [200, 400].map((x) => ({ kind: "foe", x, y: 256 })) });
    await play([{ spread: true }, ...times(40)]);
    const flights = flightsIn(scenes);
    flights.forEach(assertSteady);
    assert.deepEqual(
      flights.map((flight) => flight.at(-1).victim),
      ["foe-0", "foe-0", "foe-1"].map(refOf),
    );
    assert.deepEqual(["foe-0", "foe-1"].map(hpOf), [0, 1]);
  });

  it("are drawn hitting a moving target just when the server hits it", async () => {
    const run = { enter: [{ patrol: 200 }], transitions: [{ to: "run", when: "arrived", reenter: true }] };
    const dummy = { width: 32, height: 32, machine: { params: { hp: 1e6, arrived: false }, states: { run } } };
    const path = [64, 256].map((y) => ({ x: 350, y }));
    await open({ npcs: { dummy }, spawns: [{ kind: "dummy", x: 350, y: 256, path }] });
    let agreed = 0;
    for (let shot = 0; shot < 20; shot++) {
      const hp = hpOf("dummy-0");
      await play([{ fire: true, aim: 340 }, ...times(26)]);
      agreed += Number(Boolean(flightsIn(scenes)[shot].at(-1).victim) === hpOf("dummy-0") < hp);
    }
    const hits = 1e6 - hpOf("dummy-0");
    assert.ok(agreed >= 19 && hits >= 3 && hits <= 17, `${agreed} agreed, with ${hits} hits`);
  });

  it("fade if the server never fired them", async () => {
    await open();
    await play([FIRE]);
    set("ammo", 0);
    await play(times(40));
    const { x, opacity } = onlyFlight().at(-1);
    assert.ok(x < GUN.x + RANGE && opacity < 0.4, `${x}, ${opacity}`);
  });

  it("appear if the client did not foresee them", async () => {
    await open();
    set("ammo", 0);
    await play([...times(4), FIRE, ...times(ROUND_TRIP - 1)]);
    assert.deepEqual(flightsIn(scenes), []);
    set("ammo", 1);
    await play(times(40));
    assert.equal(onlyFlight().at(-1).x, GUN.x + RANGE);
  });

  it("do not include those of its projectiles, which are drawn from where they start", async () => {
    const burst = { after: "0.2s", do: [{ shoot: { damage: 1, speed: SPEED, range: 120 } }, "despawn"] };
    const launch = { on: "spread", do: [{ shoot: { kind: "shell", speed: 0 } }] };
    await open({
      npcs: { shell: { touches: ["enemies"], machine: { states: { flying: { transitions: [burst] } } } } },
      more: [launch],
    });
    await play([{ spread: true }, ...times(40)]);
    const [first] = scenes.flatMap(({ shots }) => shots);
    assert.deepEqual([first.id, first.doer], [undefined, game.me.ref]);
    assert.ok(first.x <= GUN.x + 4 * STEP, `${first.x}`);
  });

  it("stay one shot through rollbacks, and glide to the line that the server fired on", async () => {
    await open();
    await play([FIRE, {}]);
    set("damage", 2);
    table.world.find(game.me.id).pool.body(0).y -= 30;
    await play(times(40));
    const flight = onlyFlight();
    assertSteady(flight);
    assert.ok(flight.every(({ y, opacity }, i) => !opacity && Math.abs(y - (flight[i - 1] ?? GUN).y) < 15));
    assert.deepEqual([Math.round(flight.at(-1).y), game.corrections], [GUN.y - 30, 1]);
  });

  it("come from the server, once, for a class that is not predicted", async () => {
    const { warn } = console;
    console.warn = () => {};
    await open({ kind: "secret", npcs: { foe: still(5) }, spawns: [{ kind: "foe", x: 450, y: 256 }] }).finally(
      () => (console.warn = warn),
    );
    await play([FIRE, ...times(40)]);
    const flight = onlyFlight();
    assertSteady(flight);
    assert.ok(game.unpredictable && flight[0].frame > ROUND_TRIP);
    assert.equal(flight.at(-1).victim, refOf("foe-0"));
  });

  it("stay one shot through a reload", async () => {
    await open();
    await play([FIRE, {}]);
    const { predictor } = game;
    await table.room.session.redefine(await loadGame(folder));
    await play(times(40));
    assertSteady(onlyFlight());
    assert.notEqual(game.predictor, predictor);
  });

  it("are where others see them in a pause, and others see them as any shot", async () => {
    await open();
    const other = await table.join({ options: { kind: "runner" } });
    await play([...times(20), FIRE, ...times(ROUND_TRIP + 3)]);
    assert.deepEqual(Object.keys(other.scene().shots[0]), ["x", "y", "vx", "vy", "doer"]);
    await table.meanwhile(other.admin({ op: "pause" }));
    await table.meanwhile(until(() => game.paused && other.paused && game.tick === other.tick));
    assert.equal(game.scene().shots.length, 1);
    assert.deepEqual(game.scene().shots, other.scene().shots);
  });
});
