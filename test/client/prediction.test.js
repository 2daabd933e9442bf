import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { playWithKeyboard } from "tickstate/client";
import { World } from "tickstate/world";
import { Effects } from "../../dist/src/client/prediction/effects.js";
import { mix } from "../../dist/src/fsm/store/random.js";
import { hurt } from "../../dist/src/world/combat/health.js";
import { CHECKPOINT_VERSION } from "../../dist/src/world/entities/player.js";
import { compileRules } from "../../dist/src/world/rules.js";
import { arenaWith } from "../support/files.js";
import { smallFolder } from "../support/games/small-game.js";
import { openTable } from "../support/table.js";
import { delay, times, until } from "../support/wait.js";

describe("Prediction", () => {
  let table;
  afterEach(() => table?.close());

  it("applies a frame at once, and a tuning edit reaches every player and survives a rollback", async () => {
    table = await openTable({ npcs: 0 });
    const game = await table.join();
    assert.deepEqual(await game.admin({ op: "tune", kind: "player", name: "walkSpeed", value: 300 }), {});
    const late = await table.join();
    await table.run([game, times(12)], [late, []]);
    for (const one of [game, late]) {
      one.send({ moveX: 1 });
      assert.deepEqual([one.predicted.x, one.predicted.states[0], one.me.x], [1610, "walk", 1600]);
    }
    hurt(table.world.find(game.me.id).pool, 0, 5);
    await table.run([game, times(7, { moveX: 1 })]);
    assert.deepEqual([game.predicted.x, game.predicted.hp, game.corrections], [1680, 95, 1]);
  });

  it("predicts a slow and a stun to their ends, with one correction for each blow", async () => {
    const during = (trigger, action) => ({
      states: {
        [`before ${trigger}`]: { transitions: [{ on: trigger, to: `after ${trigger}` }] },
        [`after ${trigger}`]: { update: [action], transitions: [{ after: "0.5s", to: `before ${trigger}` }] },
      },
    });
    const own = { states: { idle: { physics: [{ move: 120 }] } } };
    const regions = { own, cold: during("chill", { slow: 0.5 }), head: during("daze", "stun") };
    table = await openTable({ folder: smallFolder({ player: { machine: { triggers: ["chill", "daze"], regions } } }) });
    const game = await table.join();
    await table.run([game, times(4 + (table.world.tick % 2), { moveX: 1 })]);
    for (const [trigger, pixels] of Object.entries({ chill: 90, daze: 56 })) {
      const [{ x }, before] = [game.predicted, game.corrections];
      table.world.fire(game.me.id, trigger);
      await table.run([game, times(2, { moveX: 1 })]);
      const { corrections } = game;
      await table.run([game, times(28, { moveX: 1 })]);
      assert.ok(corrections <= before + 1);
      assert.deepEqual([game.predicted.x - x, game.me.x - x, game.corrections], [pixels, pixels, corrections]);
    }
  });

  it("hears in the next patch of an edit, and of frames that the server played for it", async () => {
    table = await openTable({ npcs: 0 });
    const game = await table.join();
    await table.run([game, times(4 + (table.world.tick % 2))]);
    for (const hp of [70, 60, 50]) {
      await game.admin({ op: "set", entity: game.me.id, param: "hp", value: hp });
      await table.run([game, times(2)]);
      assert.equal(game.predicted.hp, hp);
    }
    await table.run([game, times(2, { jump: true })]);
    await table.step(26);
    for (let patch = 0; patch < 3; patch++, await table.step(2))
      assert.equal(game.predictor.population.tick, table.world.find(game.me.id).population.tick);
  });

  it("corrects a death smoothly, and plays no effect twice", async () => {
    table = await openTable({ npcs: 0 });
    const game = await table.join();
    const effects = [];
    game.onEffect(({ to }) => effects.push(to));
    await table.run([game, times(4 + (table.world.tick % 2), { moveX: 1 })]);
    for (const frame of times(6, { moveX: 1, jump: true })) game.send(frame);
    await until(() => table.room.queues.get(game.me.id)?.size === 6);
    await delay(80);
    const drawn = (now) => game.scene(now).entities[0].x;
    const before = drawn();
    let justAfter;
    game.room.onStateChange(() => (justAfter ??= drawn()));
    hurt(table.world.find(game.me.id).pool, 0, 100);
    await table.step(2);
    assert.deepEqual([game.predicted.states[0], game.predicted.x, game.corrections], ["dead", before - 24, 1]);
    assert.ok(justAfter > before - 8 && Math.abs(drawn(performance.now() + 1000) - game.predicted.x) < 0.1);
    await table.step(6);
    assert.deepEqual(effects, ["walk", "jump", "dead"]);
  });

  it("falls back, and says why, for a player that uses server-only code", async () => {
    const folder = arenaWith({
      "room.yaml": (text) => `${text}module: code.mjs\n`,
      "code.mjs": "export const behaviours = { dash: { onPhysics: (self) => self.owner.walk(600) } };",
      "player.yaml": (text) => text.replace("physics: [{ move: pace }]", "behaviour: dash"),
    });
    table = await openTable({ folder, npcs: 0 });
    const { warn } = console;
    const warnings = [];
    console.warn = (text) => warnings.push(text);
    const game = await table.join().finally(() => (console.warn = warn));
    assert.match(game.unpredictable, /only the server has \(behaviour "dash"\)/);
    assert.match(warnings.join(), /prediction is off/);
    await table.run([game, times(4 + (table.world.tick % 2), { moveX: 1 })]);
    assert.ok(game.predicted === game.me && game.me.x >= 1680);
  });

  it("falls back, and says why, on a server whose checkpoints are of another version", async () => {
    table = await openTable({ npcs: 0 });
    await table.join();
    const { info } = table.room.session;
    info.json = JSON.stringify({ ...JSON.parse(info.json), checkpointVersion: CHECKPOINT_VERSION + 1 });
    const { warn } = console;
    console.warn = () => {};
    const game = await table.join().finally(() => (console.warn = warn));
    assert.match(game.unpredictable, /another release/);
    await table.run([game, times(4 + (table.world.tick % 2), { moveX: 1 })]);
    assert.ok(game.predicted === game.me && game.me.x >= 1616);
  });

  it("has checkpoints that change only with their version", () => {
    table = undefined;
    // The recorded game, since the arena is free to change.
    const [header] = readFileSync(new URL("../fixtures/recording-format-1.jsonl", import.meta.url), "utf8").split("\n");
    const world = new World(compileRules(JSON.parse(header).game), { seed: 1, npcs: 0 });
    world.join("ada");
    for (const frame of times(20, { moveX: 1, buttons: 0b1110 })) world.step([["ada", frame]]);
    assert.deepEqual([CHECKPOINT_VERSION, world.players.get("ada").save().reduce(mix)], [5, 362733710]);
  });

  it("interpolates others evenly at any frame rate", async () => {
    table = await openTable({ npcs: 0 });
    const [game, other] = [await table.join(), await table.join()];
    await table.run([other, times(16, { moveX: 1 })]);
    const { timeline } = game.roster.known.get(other.me.id);
    const xs = [0, 0.25, 0.5, 1.5].map((part) => timeline.at(game.tick - 4 + part).x);
    assert.deepEqual(
      xs.map((x) => x - xs[0]),
      [0, 1, 2, 6],
    );
    assert.equal(game.scene(performance.now() + 5000).entities.find(({ id }) => id === other.me.id).x, other.me.x);
  });

  it("draws an NPC that respawns nearby at home at once", async () => {
    table = await openTable();
    const game = await table.join();
    const distance = () => Math.abs(table.world.entity("robot-0").x - table.world.find("robot-0").pool.body(0).homeX);
    await table.runUntil(game, {}, () => distance() > 60);
    table.world.set("robot-0", "hp", 0);
    await table.run([game, times(2)]);
    const died = game.entities.get("robot-0").x;
    assert.ok(distance() < 300);
    await table.runUntil(game, {}, () => game.entities.get("robot-0").hp > 0);
    const { timeline } = game.roster.known.get("robot-0");
    assert.deepEqual([timeline.at(game.tick - 0.5).x, Math.abs(timeline.at(game.tick).x - died) > 50], [died, true]);
  });

  it("announces once an entry that a correction only postpones", () => {
    table = undefined;
    const announced = [];
    const effects = new Effects(({ to }) => announced.push(to), 5);
    effects.predict([{ to: "jump" }], 1);
    effects.predict([], 2);
    effects.predict([{ to: "jump" }], 3);
    effects.confirm({ to: "jump" });
    effects.predict([{ to: "jump" }], 4);
    assert.deepEqual(announced, ["jump", "jump"]);
  });
});

describe("The keyboard helper", () => {
  let frames, stop, aim;
  const target = new EventTarget();
  const press = (type, code) => target.dispatchEvent(Object.assign(new Event(type), { code }));
  const next = (count) =>
    until(
      (
        (from) => () =>
          frames.length >= from + count
      )(frames.length),
    );

  beforeEach(() => {
    frames = [];
    const keys = { left: ["KeyA"], right: ["KeyD"], jump: ["Space"], charge: ["ControlLeft", "Mouse2"] };
    aim = undefined;
    stop = playWithKeyboard(
      {
        tickRate: 100,
        info: { keys, aim: true, buttons: ["cancel", "jump", "charge"] },
        send: (frame) => frames.push(frame),
      },
      target,
      { aim: () => aim },
    );
  });
  afterEach(() => stop());

  it("counts a tap between two ticks once", async () => {
    for (const type of ["keydown", "keyup"]) press(type, "Space");
    await next(4);
    assert.equal(frames.filter(({ jump }) => jump).length, 1);
  });

  it("shows a release and a new press between two ticks", async () => {
    press("keydown", "Space");
    await next(1);
    frames.length = 0;
    for (const type of ["keyup", "keydown"]) press(type, "Space");
    await next(3);
    assert.deepEqual(
      frames.slice(0, 3).map(({ jump }) => jump),
      [false, true, true],
    );
  });

  it("takes a mouse button as a key, and keeps the menu of a bound one shut", async () => {
    const mouse = (type, button) =>
      target.dispatchEvent(Object.assign(new Event(type, { cancelable: true }), { button }));
    assert.equal(mouse("mousedown", 1), true);
    mouse("mousedown", 2);
    assert.equal(mouse("contextmenu", 2), false);
    await next(2);
    assert.equal(frames.at(-1).charge, true);
    mouse("mouseup", 2);
    await next(1);
    assert.equal(frames.at(-1).charge, false);
  });

  it("asks for the aim of each frame", async () => {
    for (aim of [45, undefined, 300]) {
      await next(1);
      assert.equal(frames.at(-1).aim, aim);
    }
  });

  it("cancels at once on losing focus", async () => {
    press("keydown", "ControlLeft");
    await next(2);
    press("blur");
    assert.deepEqual([frames.at(-2).charge, frames.at(-1)], [true, { cancel: true }]);
    await next(1);
    assert.equal(frames.at(-1).charge, false);
  });
});
