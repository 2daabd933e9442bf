import assert from "node:assert/strict";
import { Metadata } from "@colyseus/schema";
import { attach } from "tickstate/client";
import { Input } from "tickstate/protocol";
import { arenaWith } from "../support/files.js";
import { joinRoom } from "../support/processes.js";
import { openTable } from "../support/table.js";
import { times, until } from "../support/wait.js";

const CHARGE = { charge: true };

describe("Over real sockets", () => {
  let table;
  afterEach(() => table.close());

  for (const rate of [30, 60]) {
    const open = async () => {
      const folder =
        rate === 30 ? undefined : arenaWith({ "room.yaml": (text) => text.replace("tickRate: 30", "tickRate: 60") });
      table = await openTable({ folder, npcs: 0 });
      return table.join();
    };

    it(`holds just under and at 0.5 s and 2 s give nothing, skill1, skill1, skill2 at ${rate} Hz`, async () => {
      const game = await open();
      const results = [];
      for (const frames of [rate / 2 - 1, rate / 2, 2 * rate - 1, 2 * rate]) {
        await table.run([game, [...times(frames, CHARGE), ...times(rate)]]);
        results.push(game.skills().join());
        game.heard.length = 0;
      }
      assert.deepEqual(results, ["", "skill1", "skill1", "skill2"]);
    });

    it(`a charge that is pressed during a skill starts when the skill ends, if still held, at ${rate} Hz`, async () => {
      const game = await open();
      const hold = (seconds) => times(Math.round(seconds * rate), CHARGE);
      const rest = (seconds) => times(Math.round(seconds * rate));
      await table.run([game, [...hold(0.8), ...rest(0.2), ...hold(2.5), ...rest(0.1), ...hold(0.2), ...rest(2)]]);
      const heard = game.heard.filter(({ to }) => /charging|skill|ready/.test(to));
      assert.equal(heard.map(({ to }) => to).join(), "charging,skill1,ready,charging,skill2,ready");
      assert.ok(heard[3].tick - heard[2].tick <= 1);
    });

    it(`a hold of 8 s fires skill2 once, at 3.5 s, for 0.8 s at ${rate} Hz`, async () => {
      const game = await open();
      await table.run([game, [...times(8 * rate, CHARGE), ...times(rate)]]);
      const skill = game.heard.filter(({ to }) => /charging|skill|ready/.test(to));
      assert.deepEqual(
        skill.map(({ to, tick }) => [to, (tick - skill[0].tick) / rate]),
        [
          ["charging", 0],
          ["skill2", 3.5],
          ["ready", 4.3],
        ],
      );
    });
  }

  it("two players charge different skills at once; one jumps and shoots meanwhile, and the other bleeds", async () => {
    table = await openTable({ npcs: 0 });
    const [ada, bob] = [await table.join(), await table.join()];
    await table.run([bob, times(40, { moveX: 1 })], [ada, []]);
    table.world.spawn("boar", 3, bob.me.x + 100, bob.me.y);
    table.world.tune("boar", "sight", 150);
    await table.runUntil(bob, {}, () => bob.me.states.includes("bleeding"));
    table.world.tune("boar", "damage", 0);
    const { hp } = bob.me;

    await table.run(
      [ada, [...times(10, CHARGE), ...times(10, { charge: true, jump: true, fire: true })]],
      [bob, times(20, CHARGE)],
    );
    assert.deepEqual(bob.entities.get(ada.me.id).states, ["jump", "charging", "firing", "healthy"]);
    assert.deepEqual(ada.entities.get(bob.me.id).states.slice(1), ["charging", "holstered", "bleeding"]);
    assert.ok(bob.room.state.shots.size > 0);
    await table.run([ada, []], [bob, [...times(40, CHARGE), ...times(4)]]);
    for (const game of [ada, bob])
      assert.deepEqual([game.skills(ada.me.id), game.skills(bob.me.id)], [["skill1"], ["skill2"]]);
    assert.ok(bob.me.hp < hp);
  });

  it("a guard idles, patrols, chases, attacks and gives up", async () => {
    table = await openTable();
    const game = await table.join();
    const guard = game.entities.get("guard-0");
    const reaches = (state, frame) => table.runUntil(game, frame, () => guard.states[0] === state);
    await reaches("patrol", {});
    await reaches("idle", {});
    await reaches("chase", { moveX: 1 });
    await reaches("attack", {});
    assert.deepEqual([guard.facing, game.me.hp], [Math.sign(game.me.x - guard.x), 90]);
    await reaches("return", { moveX: -1 });
    await reaches("idle", {});
    assert.equal(guard.x, 2112);
  });

  it("a boar waits and turns at a wall and at a ledge", async () => {
    table = await openTable();
    const game = await table.join();
    for (const [id, edge] of [
      ["boar-0", 31 * 32],
      ["boar-1", 73 * 32],
    ]) {
      const boar = () => game.entities.get(id);
      await table.runUntil(game, {}, () => boar()?.states[0] === "wait" && boar().facing === 1);
      assert.ok(Math.abs(boar().x + 20 - edge) <= 1, `${id} stopped at ${boar().x}`);
      await table.runUntil(game, {}, () => boar().states[0] === "patrol");
      const [waited, turned] = game.heard.filter(({ entity }) => entity.id === id).slice(-2);
      assert.deepEqual([turned.tick - waited.tick, boar().facing], [30, -1]);
    }
  });

  it("a skill kills an NPC, and it respawns", async () => {
    table = await openTable();
    const game = await table.join();
    const guard = game.entities.get("guard-0");
    await table.runUntil(game, { moveX: 1 }, () => guard.states[0] === "chase");
    await table.run([game, [...times(60, CHARGE), ...times(4)]]);
    assert.deepEqual([guard.states, guard.hp], [["dead"], 0]);
    await table.run([game, times(60, { moveX: -1 })]);
    await table.runUntil(game, {}, () => guard.hp > 0);
    assert.deepEqual([guard.hp, guard.x], [100, 2112]);
  });

  it("takes the published Input schema, and moves no faster for a larger moveX", async () => {
    table = await openTable({ npcs: 0 });
    const game = await table.join();
    const input = game.room.input();
    assert.deepEqual(Metadata.getFields(input.data.constructor), Metadata.getFields(Input));
    Object.assign(input.data, { moveX: 127 });
    input.send();
    await until(() => table.room.queues.get(game.me.id)?.size > 0);
    table.room.stepNow();
    assert.equal(table.world.entity(game.me.id).x, 1604);
    assert.equal(table.world.players.get(game.me.id).pool.population.get(0, "moveX"), 1);
  });

  it("a late joiner with only the SDK plays, and reads names, positions and times from the schema", async () => {
    table = await openTable();
    const first = await table.join();
    await table.run([first, times(40, CHARGE)]);
    const room = await joinRoom(table.url);
    await table.meanwhile(until(() => room.state.entities?.has(room.sessionId)));
    const { state } = room;
    const leaves = (entity) =>
      [entity, ...(entity.more?.values() ?? [])].map((leaf) => [
        state.kinds[entity.kind].states[leaf.state],
        leaf.since,
      ]);
    assert.deepEqual(leaves(state.entities.get(first.me.id))[1], [
      "charging",
      first.heard.find(({ to }) => to === "charging").tick,
    ]);

    const input = room.input();
    for (let frame = 0; frame < 10; frame++) {
      Object.assign(input.data, { moveX: 1, buttons: 1 << state.buttons.indexOf("jump") });
      input.send();
      await until(() => table.room.queues.get(room.sessionId)?.size > 0);
      table.room.stepNow();
    }
    if (table.world.tick !== table.room.state.tick) table.room.stepNow();
    await until(() => state.tick === table.world.tick);
    assert.equal(leaves(state.entities.get(room.sessionId))[0][0], "jump");
    assert.ok(state.entities.size > 5);
    state.entities.forEach((entity, id) => {
      const covered = (tick) => Math.trunc((entity.vx * tick) / state.tickRate);
      const { x, y, states } = table.world.entity(id);
      assert.deepEqual(
        [entity.x + covered(state.tick) - covered(entity.movedAt), entity.y, leaves(entity).map(([name]) => name)],
        [x, y, states],
      );
    });
    assert.equal(state.checkpoints?.size ?? 0, 0);
  });

  it("a one-tick state between two patches, and a state entered again, each reach onTransition once and in order", async () => {
    table = await openTable({ npcs: 0 });
    const [game, other] = [await table.join(), await table.join()];
    await table.run([
      game,
      [...Array.from({ length: 8 }, (_, i) => ({ charge: i % 3 === 0 })), ...times(20, { fire: true }), ...times(12)],
    ]);
    const expected = [
      "charging",
      "ready",
      "charging",
      "ready",
      "charging",
      "ready",
      "firing",
      "firing",
      "firing",
      "holstered",
    ];
    assert.deepEqual([game.entered(), other.entered(game.me.id)], [expected, expected]);
    assert.deepEqual(
      other.heard.slice(0, 2).map(({ from }) => from),
      ["ready", "charging"],
    );
  });

  it("rooms are independent, and one who leaves is gone for the others", async () => {
    table = await openTable({ npcs: 0 });
    const [ada, bob, alone] = [await table.join(), await table.join(), await table.join({ method: "create" })];
    await table.run([ada, times(10, { moveX: 1 })]);
    assert.deepEqual([bob.entities.size, [...alone.entities.values()].map(({ x }) => x)], [2, [1600]]);
    await bob.room.leave();
    await table.runUntil(ada, {}, () => ada.entities.size === 1);
  });

  it("refuses a button that the game lacks, and gives one room one game", async () => {
    table = await openTable({ npcs: 0 });
    const game = await table.join();
    assert.throws(() => game.send({ jumb: true }), /no button "jumb". Did you mean "jump"/);
    assert.equal(await attach(game.room), game);
  });
});
