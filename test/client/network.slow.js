import assert from "node:assert/strict";
import { play, serve, stopAll } from "../support/processes.js";
import { startProxy } from "../support/proxy.js";
import { delay, sendPaced, times, until } from "../support/wait.js";

const CHARGE = { charge: true };

describe("Over a bad network, in real time", () => {
  let server;
  before(async () => (server = await serve(["--npcs=0", "--reconnect-seconds=3"])));
  after(stopAll);

  const through = async (conditions) => {
    const proxy = await startProxy(server.port, conditions);
    return { proxy, game: await play(proxy.url, { method: "create" }) };
  };

  it("holds of 59 and 60 frames give the right skill with jitter and stalls, a late start and a clock 2% off", async () => {
    const holds = [...times(5), ...times(59, CHARGE), ...times(20), ...times(60, CHARGE), ...times(20)];
    const skills = [{}, { late: 3000 }, { rate: 30 * 1.02 }, { rate: 30 * 0.98 }].map(async ({ late = 0, rate }) => {
      const { proxy, game } = await through({ delay: 20, jitter: 120 });
      await delay(late);
      for (const at of [1800, 4400]) setTimeout(() => proxy.stall(500), at);
      await sendPaced(game, holds, rate);
      await until(() => game.skills().length >= 2);
      return game.skills();
    });
    assert.deepEqual(await Promise.all(skills), times(4, ["skill1", "skill2"]));
  });

  it("moving, jumping and charging at 200 ms with jitter needs no correction", async () => {
    const { game } = await through({ delay: 80, jitter: 40 });
    const frames = Array.from({ length: 200 }, (_, i) => ({
      moveX: [1, 0, -1, -1, 0, 1][Math.floor(i / 25) % 6],
      jump: i % 45 === 10,
      charge: i % 90 < 65,
      fire: i > 150,
    }));
    await sendPaced(game, [...frames, ...times(45)]);
    assert.equal(game.corrections, 0);
    assert.deepEqual(game.predicted, game.me);
    assert.ok(["jump", "run", "slide", "skill2"].every((state) => game.entered().includes(state)));
  });

  it("sending faster gains nothing", async () => {
    const { game } = await through();
    await sendPaced(game, times(180, { moveX: 1, charge: true }), 120);
    const ticks = game.tick - game.heard[0].tick + 1;
    assert.ok(game.me.x - 1600 <= ticks * 8 && ticks < 90, `${game.me.x} after ${ticks}`);
    assert.deepEqual(game.skills(), []);
  });

  it("a silent player lands, fires no skill and can die", async () => {
    const { game } = await through();
    await sendPaced(game, [...times(20, CHARGE), ...times(4, { charge: true, jump: true })]);
    await until(() => game.entered().includes("idle"));
    await game.admin({ op: "set", entity: game.me.id, param: "hp", value: 0 });
    await until(() => game.me.states[0] === "dead");
    assert.deepEqual([game.skills(), game.me.y, game.me.states[1]], [[], 576, "ready"]);
  });

  it("a dropped client comes back as the same character, its charge cancelled, and predicts again", async () => {
    const { proxy, game } = await through();
    const [friend, goer] = await Promise.all(
      times(2).map(() => play(server.url, { method: "joinById", name: game.room.roomId })),
    );
    await sendPaced(game, [...times(10, { moveX: 1 }), ...times(25, CHARGE)]);
    const { me } = game;
    assert.equal(game.entities.size, 3);
    proxy.cut();
    await Promise.all([new Promise((resolve) => game.room.onReconnect(resolve)), goer.room.leave()]);
    await until(() => me.states[1] === "ready" && game.entities.size === 2);
    assert.deepEqual([game.me === me, me.x, friend.skills(me.id)], [true, 1640, []]);
    await sendPaced(game, [...times(15, { moveX: 1, charge: true }), ...times(20)]);
    assert.deepEqual([game.skills(), game.me.x, game.predicted.x, game.corrections], [["skill1"], 1700, 1700, 0]);
  });

  it("one that is back before the server has missed it keeps its character too, and loses its charge", async () => {
    const { proxy, game } = await through();
    await sendPaced(game, [...times(10, { moveX: 1 }), ...times(25, CHARGE)]);
    proxy.cutClientSide();
    await new Promise((resolve) => game.room.onReconnect(resolve));
    await sendPaced(game, [...times(10, { moveX: 1 }), ...times(20)]);
    assert.deepEqual([game.me.x, game.predicted.x, game.skills()], [1680, 1680, []]);
  });

  it("one that does not come back in time is gone", async () => {
    const { proxy, game } = await through();
    const friend = await play(server.url, { method: "joinById", name: game.room.roomId });
    game.room.reconnection.enabled = false;
    proxy.cut();
    await delay(500);
    assert.equal(friend.entities.size, 2);
    await until(() => friend.entities.size === 1);
  });
});
