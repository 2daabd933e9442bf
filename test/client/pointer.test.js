import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { matchMaker } from "@colyseus/core";
import { loadGame } from "tickstate/content";
import { botContext } from "../../dist/loadtest/bot.js";
import { gameBot } from "../../dist/loadtest/game-bot.js";
import { Sampler } from "../../dist/src/client/internal.js";
import { replay } from "../../dist/src/game/index.js";
import { FolderStore } from "../../dist/src/server/state/folder-store.js";
import { BEYOND, clickFolder, START } from "../support/games/click-game.js";
import { write } from "../support/files.js";
import { filesIn, hostHere, leaveAll, stay } from "../support/kept.js";
import { freePort } from "../support/processes.js";
import { smallFolder } from "../support/games/small-game.js";
import { openTable } from "../support/table.js";
import { times, until } from "../support/wait.js";

/** 150 ms each way, at 30 ticks a second. */
const FRAMES_IN_FLIGHT = 9;
const click = ({ x, y }) => ({ pointerX: x, pointerY: y, go: true });
const placeOf = ({ x, y }) => ({ x, y });

describe("A client that points", () => {
  let table;
  const open = async (folder = clickFolder(), settings) => {
    table = await openTable({ folder, ...settings });
    const game = await table.join();
    await table.run([game, times(4 + (table.world.tick % 2))]);
    return game;
  };
  const pointerOf = (game) => {
    const { pointerX, pointerY } = table.world.entity(game.me.id).params;
    return [pointerX, pointerY];
  };
  afterEach(() => table.close());

  /** Plays with each frame reaching the server a round trip after it was predicted. Returns both ends' places, by frame. */
  async function playLate(game, frames, beforeTick = () => {}) {
    const { connection } = game.room;
    const { send } = connection;
    const inFlight = [];
    connection.send = (bytes) => inFlight.push(Uint8Array.from(bytes));
    const [shown, played] = [[], []];
    for (let tick = -FRAMES_IN_FLIGHT; tick < frames.length; tick++) {
      const frame = frames[tick + FRAMES_IN_FLIGHT];
      if (frame) {
        game.send(frame);
        shown.push(placeOf(game.predicted));
      }
      if (tick < 0) continue;
      send.call(connection, inFlight.shift());
      await until(() => table.room.queues.get(game.me.id).size > 0);
      beforeTick(tick);
      await table.step(1);
      played.push(placeOf(table.world.entity(game.me.id)));
    }
    connection.send = send;
    return { shown, played };
  }

  it("keeps its last pointer, in whole pixels within the world", async () => {
    const game = await open();
    await table.run([game, [{ pointerX: 100.4, pointerY: 50 }, {}]]);
    assert.deepEqual(pointerOf(game), [100, 50]);
    await table.run([game, [click({ x: 1e30, y: 2 ** 32 + 5 }), ...times(119)]]);
    assert.deepEqual([pointerOf(game), game.predicted, game.corrections], [[639, 384], game.me, 0]);
    for (const pointerX of [NaN, Infinity, true, "90"])
      assert.throws(() => game.send({ pointerX }), /pointerX takes a number of pixels/);
    assert.throws(() => game.send({ pointerx: 1 }), /no button "pointerx".*pointerX/);
  });

  it("is refused by a game with no pointer, which sends none and ignores one", async () => {
    const game = await open(clickFolder({ pointer: undefined, rewind: 0 }));
    assert.throws(() => game.send({ pointerX: 0 }), /no pointer.*pointer: true/);
    const input = game.room.input();
    assert.deepEqual(Object.keys(input.data.toJSON()), ["moveX", "moveY", "buttons"]);
    Object.assign(input.data, { pointerX: 70, pointerY: 70 });
    await table.run([game, times(2)]);
    assert.deepEqual(pointerOf(game), [0, 0]);
  });

  it("may press a button named pointerX in a game with no pointer", async () => {
    const machine = {
      params: { pointerX: false },
      states: { a: { transitions: [{ to: "b", when: "pointerX" }] }, b: {} },
    };
    const game = await open(smallFolder({ buttons: { pointerX: ["KeyP"] }, player: { machine } }));
    await table.run([game, times(2, { pointerX: true })]);
    assert.deepEqual(game.me.states, ["b"]);
  });

  for (const [isShut, way] of [
    [false, "through a door"],
    [true, "round a door that is shut"],
  ]) {
    it(`is predicted exactly on its way ${way}, and when it drags`, async () => {
      const game = await open(clickFolder({ isShut }));
      const drag = Array.from({ length: 20 }, (_, i) => click({ x: 100 + 5 * i, y: 300 - 9 * i }));
      const { shown, played } = await playLate(game, [click(BEYOND), ...times(99), ...drag, ...times(100)]);
      assert.deepEqual(shown, played);
      assert.deepEqual([shown[99], shown.at(-1), game.corrections], [BEYOND, { x: 195, y: 129 }, 0]);
      assert.equal(
        shown.slice(0, 100).some(({ y }) => y > 350),
        isShut,
      );
    });

    it(`is predicted exactly when the door ${isShut ? "opens" : "shuts"} on its way`, async () => {
      const game = await open(clickFolder({ isShut }));
      const change = (tick) => tick === 4 && table.world.set("door-0", "solid", !isShut);
      const { shown, played } = await playLate(game, [click(BEYOND), ...times(119)], change);
      assert.deepEqual(shown, played);
      assert.deepEqual([shown.at(-1), played.some(({ y }) => y > 350)], [BEYOND, !isShut]);
      assert.equal(game.corrections, 0);
    });
  }

  it("sends a quick click where it was made, though the mouse has moved on", async () => {
    const game = await open();
    const sampler = new Sampler(game);
    sampler.stop();
    const mouse = { x: 10, y: 20 };
    sampler.pointer = () => mouse;
    sampler.hold("Mouse0", ["go"]);
    sampler.release("Mouse0");
    mouse.x = 90;
    const sent = [sampler.sample(), sampler.sample()].map(({ go, pointerX }) => [go, pointerX]);
    assert.deepEqual(sent, [
      [true, 10],
      [false, 90],
    ]);
  });

  it("is recorded, and replays exactly", async () => {
    const record = write({});
    const game = await open(clickFolder(), { record });
    await table.run([game, [click(BEYOND), ...times(19), click(START), ...times(5)]]);
    const { tick } = table.world;
    assert.notDeepEqual(placeOf(game.me), START);
    await table.room.session.close();
    const [file] = readdirSync(record);
    const { ticks, complete, differsAt } = replay(join(record, file));
    assert.deepEqual([ticks, complete, differsAt], [tick, true, undefined]);
  });

  it("goes on pointing when a reload takes the key away, which only new rooms follow", async () => {
    const game = await open();
    table.room.session.redefine(await loadGame(clickFolder({ pointer: undefined })));
    await table.runUntil(game, {}, () => game.info.isOutdated);
    await table.run([game, [click(BEYOND), ...times(59)]]);
    assert.deepEqual([placeOf(game.me), placeOf(game.predicted)], [BEYOND, BEYOND]);
  });

  it("is the load test's bot, which clicks here and there", async () => {
    const game = await open();
    const step = gameBot(game.room, botContext(0, 1), game.info);
    const goals = new Set();
    for (let tick = 0; tick < 400; tick++) {
      step();
      await until(() => table.room.queues.get(game.me.id)?.size > 0);
      await table.step(1);
      if (table.world.entity(game.me.id).params.go) goals.add(`${pointerOf(game)}`);
    }
    assert.ok(goals.size > 2, [...goals].join(" "));
  });
});

describe("A kept room whose player has clicked", () => {
  let server;
  afterEach(async () => {
    leaveAll();
    await server.stop();
  });

  it("goes on along the way from its log, after a crash", async () => {
    const [folder, state, crashed] = [clickFolder({ isShut: true, speed: 10 }), write({}), write({})];
    const port = await freePort();
    server = await hostHere(folder, { state, port });
    const game = await stay(server.url, "click");
    const [{ roomId }, { id }] = [game.room, game.me];
    game.send(click(BEYOND));
    game.send();
    await until(() => filesIn(state).some((file) => readFileSync(file, "utf8").includes("pointerXs")));
    cpSync(state, crashed, { recursive: true });
    await server.stop();

    await (await FolderStore.open(crashed)).evict(readdirSync(join(crashed, "running"))[0]);
    server = await hostHere(folder, { state: crashed, port });
    await until(() => server.logs().some(({ msg }) => msg === "Room restored."));
    const { world } = matchMaker.getLocalRoomById(roomId).session;
    assert.deepEqual(world.entity(id).states, ["going"]);
    for (let tick = 0; tick < 3000; tick++) world.step([[id, {}]]);
    assert.deepEqual(placeOf(world.entity(id)), BEYOND);
  });
});
