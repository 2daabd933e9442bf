import assert from "node:assert/strict";
import { connect, playWithKeyboard } from "tickstate/client";
import { ARENA } from "../support/files.js";
import { play, serveHere, stopAll } from "../support/processes.js";
import { startProxy } from "../support/proxy.js";
import { until } from "../support/wait.js";

describe("Players in a paused room", () => {
  let admin, server, players;
  const seat = async (url) => {
    const game = await connect(url, "arena");
    const keys = new EventTarget();
    const entered = [];
    admin.onTransition(({ entity, to }) => entity.id === game.me.id && entered.push(to));
    const key = (type, code) => keys.dispatchEvent(Object.assign(new Event(type), { code }));
    players.push({ game, key, entered, stop: playWithKeyboard(game, keys) });
    return players.at(-1);
  };
  const all = () => [admin, ...players.map(({ game }) => game)];
  const order = async (op) => {
    await admin.admin({ op });
    await until(() => all().every(({ paused }) => paused === (op === "pause")));
  };
  const step = async () => {
    const { tick } = admin;
    await admin.admin({ op: "step" });
    await until(() => all().every((game) => game.tick === tick + 1));
  };
  const runFor = (ticks) => {
    const end = admin.tick + ticks;
    return until(() => admin.tick >= end);
  };

  beforeEach(async () => {
    players = [];
    server = await serveHere([ARENA, "--npcs=0"]);
    admin = await play(server.url);
    admin.room.onMessage("inspection", () => {});
    await admin.admin({ op: "open" });
  });
  afterEach(async () => {
    for (const { stop } of players) stop();
    await Promise.all(players.map(({ game }) => game.leave()));
    await stopAll();
  });

  it("move one tick for each step, are drawn alike by every client, and keep a held charge", async () => {
    // With lag, frames are still queued when the pause begins.
    const jumper = await seat((await startProxy(server.port, { delay: 60 })).url);
    const charger = await seat(server.url);
    charger.key("keydown", "KeyK");
    await until(() => charger.entered.includes("charging"));
    jumper.key("keydown", "Space");
    await until(() => jumper.entered.includes("jump"));
    await order("pause");
    // As when its player turns to the admin's tab.
    charger.key("blur");

    const heights = [];
    for (let count = 0; count < 10; count++) {
      await step();
      const drawn = all().map((game) => game.scene().entities.find(({ id }) => id === jumper.game.me.id).y);
      assert.deepEqual(drawn, Array(3).fill(jumper.game.me.y));
      heights.push(drawn[0]);
    }
    const falls = heights.slice(1).map((y, index) => y - heights[index]);
    assert.ok(falls.at(-1) - falls[0] > 10 && falls.every((fall) => Math.abs(fall) < 25), String(heights));
    assert.deepEqual(charger.entered, ["charging"]);

    await order("resume");
    await until(() => charger.entered.length > 1);
    assert.deepEqual(charger.entered, ["charging", "ready"]);
  });

  it("fire nothing on resuming that was pressed meanwhile, and go on with what was held before", async () => {
    const { key, entered } = await seat(server.url);
    key("keydown", "KeyK");
    await until(() => entered.includes("charging"));
    await order("pause");
    for (const code of ["Space", "KeyD"]) for (const type of ["keydown", "keyup"]) key(type, code);
    key("keydown", "KeyJ");
    await order("resume");
    await runFor(20);
    assert.deepEqual(entered, ["charging"]);

    for (const type of ["keyup", "keydown"]) key(type, "KeyJ");
    key("keyup", "KeyK");
    await until(() => entered.includes("firing") && entered.includes("skill1"));
  });
});
