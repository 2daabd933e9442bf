import assert from "node:assert/strict";
import { botContext } from "../../dist/loadtest/bot.js";
import { gameBot } from "../../dist/loadtest/game-bot.js";
import { smallFolder } from "../support/games/small-game.js";
import { openTable } from "../support/table.js";
import { delay, times, until } from "../support/wait.js";

const machine = {
  params: { aim: 0, moveX: 0, moveY: 0 },
  triggers: ["fire", "dash"],
  initial: "walk",
  states: {
    walk: {
      physics: [{ move: 150 }],
      transitions: [
        { to: "shoot", on: "fire" },
        { to: "dash", on: "dash" },
      ],
    },
    shoot: {
      enter: [{ shoot: { angle: "aim", damage: 1, speed: 300, range: 900 } }],
      transitions: [{ to: "walk", after: "0.1s" }],
    },
    dash: { enter: [{ velocity: { angle: "aim", speed: 300 } }], transitions: [{ to: "walk", after: "0.2s" }] },
  },
};
const field = (settings) =>
  smallFolder({
    world: "top",
    aim: true,
    rows: [...Array(14).fill(".".repeat(20)), "#".repeat(20)],
    buttons: { fire: ["Mouse0"], dash: ["Space"] },
    player: { machine },
    spawns: [{ kind: "player", x: 320, y: 240 }],
    ...settings,
  });

describe("A client that aims", () => {
  let table;
  const open = async (folder) => {
    table = await openTable({ folder });
    return table.join();
  };
  const settle = (game) => table.run([game, times(4 + (table.world.tick % 2))]);
  const latest = (game) => game.scene(performance.now() + 5000);
  afterEach(() => table.close());

  it("keeps its last aim, which others see with its heading", async () => {
    const ada = await open(field());
    const bob = await table.join();
    await table.run([ada, [{ aim: -90.2, moveY: 1 }]]);
    await settle(ada);
    assert.equal(table.world.entity(ada.me.id).params.aim, 270);
    for (const game of [ada, bob]) {
      const { aim, heading } = latest(game).entities.find(({ id }) => id === ada.me.id);
      assert.deepEqual([aim, heading], [270, 90]);
    }
    for (const aim of [NaN, Infinity, true, "90"]) assert.throws(() => ada.send({ aim }), /aim takes a number/);
    assert.throws(() => ada.send({ aym: 1 }), /no button "aym".*aim/);
  });

  it("is refused an aim by a game with none", async () => {
    const game = await open(smallFolder({}));
    assert.throws(() => game.send({ aim: 0 }), /no aim.*aim: true/);
    assert.deepEqual(
      Object.keys(latest(game).entities[0]).filter((key) => /aim|heading/.test(key)),
      [],
    );
  });

  it("predicts walks and aimed dashes along a wall", async () => {
    const game = await open(field());
    await settle(game);
    const dashes = [30, 100, 80, 200].flatMap((aim) => [{ aim, dash: true }, ...times(20, { moveX: -1, moveY: 1 })]);
    await table.run([game, dashes]);
    await settle(game);
    assert.deepEqual([game.predicted, game.me.y, game.corrections], [game.me, 448, 0]);
    for (const frame of [{ aim: 270, dash: true }, {}, {}]) game.send(frame);
    assert.ok(game.predicted.y <= game.me.y - 20, `${game.predicted.y}`);
  });

  it("draws a shot along its angle, and hides its own at a wall", async () => {
    const game = await open(field());
    await settle(game);
    latest(game);
    await table.run([game, [{ aim: 90, fire: true }, {}]]);
    const heights = [];
    await table.runUntil(game, {}, () => {
      const [shot] = latest(game).shots;
      if (shot) assert.deepEqual([shot.x, shot.vx, shot.vy, shot.doer], [320, 0, 300, game.me.ref]);
      if (shot) heights.push(shot.y);
      return game.room.state.shots.size === 0;
    });
    assert.ok(heights[0] < 300 && heights.at(-1) > 400 && heights.at(-1) <= 448, `${heights}`);
  });

  it("sends its moment without ever drawing, unless the game has no rewind", async () => {
    for (const rewind of ["500ms", "0ms"]) {
      if (rewind === "0ms") await table.close();
      const game = await open(field({ rewind }));
      await settle(game);
      // With no more patches, the picture comes to rest at the last one.
      await delay(600);
      game.send();
      assert.equal(game.room.input().data.moment ?? 0, rewind === "0ms" ? 0 : game.tick * 8);
    }
  });

  it("is the load test's bot, which walks on both axes too", async () => {
    const game = await open(field());
    const step = gameBot(game.room, botContext(0, 1), game.info);
    const seen = [];
    for (let tick = 0; tick < 200; tick++) {
      step();
      await until(() => table.room.queues.get(game.me.id)?.size > 0);
      table.room.stepNow();
      seen.push({ ...game.room.input().data.toJSON() });
    }
    const distinct = (field) => new Set(seen.map((frame) => frame[field])).size;
    assert.ok(distinct("moveX") > 1 && distinct("moveY") > 1 && distinct("aim") > 20 && distinct("moment") > 20);
  });
});
