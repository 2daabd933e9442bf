import assert from "node:assert/strict";
import { join } from "node:path";
import { attach } from "tickstate/client";
import { botContext } from "../../dist/loadtest/bot.js";
import { gameBot, randomClass } from "../../dist/loadtest/game-bot.js";
import { keep, parlour } from "../support/games/keep.js";
import { joinRoom } from "../support/processes.js";
import { openTable } from "../support/table.js";
import { times } from "../support/wait.js";

describe("A client of a whole game", () => {
  const { warn } = console;
  let table, warnings;
  const fire = (game, ...command) => table.meanwhile(game.fire(...command));
  const settle = (game, frame = {}, ticks = 6) => table.run([game, times(ticks + (table.world.tick % 2), frame)]);
  const seat = async (options, code) => {
    const room = await joinRoom(table.url, { options });
    return table.meanwhile(attach(room, { code }));
  };
  beforeEach(() => {
    warnings = [];
    console.warn = (text) => warnings.push(text);
  });
  afterEach(() => {
    console.warn = warn;
    return table.close();
  });

  it("knows the players, the match and the params that it may see, and no secret", async () => {
    table = await openTable({ folder: keep() });
    const ada = await table.join({ options: { name: "Ada" } });
    const bob = await table.join({ options: { name: "Bob" } });
    await settle(ada);
    const { id, ref } = bob.me;
    const params = { mana: 7, level: 1 };
    assert.deepEqual(ada.players.get(id), { id, ref, name: "Bob", kind: "knight", team: "blue", params });
    assert.deepEqual([ada.me.name, ada.me.team, ada.me.params], ["Ada", "red", { ...params, gold: 3 }]);
    assert.deepEqual([ada.entities.get(id).params, ada.predicted], [params, ada.me]);
    assert.deepEqual([ada.match.states, ada.match.params], [["lobby"], { round: 0, starter: 0 }]);
    assert.deepEqual(
      ada.kinds.map(({ role }) => role),
      ["player", "player", "npc", "npc", "match"],
    );
    assert.deepEqual([ada.map.tileWidth, ada.map.copies], [32, 1]);
    assert.doesNotMatch(await ada.room.request("game"), /treasureRoom|4242|unbar|rise/);

    const { y } = table.world.entity("bat-0");
    await settle(ada, {}, 30);
    assert.deepEqual(ada.entities.get("bat-0"), table.world.entity("bat-0"));
    assert.ok(ada.entities.get("bat-0").y < y);
  });

  it("fires commands, and learns whether they were taken", async () => {
    table = await openTable({ folder: parlour() });
    const game = await table.join();
    assert.deepEqual(
      game.commands.map(({ fields }) => fields),
      [{ price: 1, twice: false }, {}, {}],
    );
    assert.throws(() => game.fire("by"), /no command "by".*buy/);
    assert.throws(() => game.fire("buy", { prize: 1 }), /no field "prize".*price/);
    assert.throws(() => game.fire("buy", { twice: 1 }), /true or false/);
    assert.throws(() => game.fire("start", { player: 9 }), /no field "player"/);
    assert.deepEqual([await fire(game, "buy", { price: 2 }), await fire(game, "buy", { price: 2 })], [true, false]);
    const before = table.world.tick;
    assert.equal(await fire(game, "start"), true);
    await table.step(4);
    assert.deepEqual([game.me.params.gold, game.match.params], [1, { round: 1, starter: game.me.ref }]);
    assert.ok(game.match.since[0] > before && game.match.since[0] < game.tick);
    assert.deepEqual([game.predicted === game.me, warnings], [true, []]);

    const unanswered = assert.rejects(game.fire("open"), /closed/);
    await game.room.leave();
    await unanswered;
    await assert.rejects(game.fire("open"), /not open/);
  });

  it("is played by the load test's bot, which draws a class and fires commands", async () => {
    table = await openTable({ folder: parlour() });
    const context = botContext(0, 1);
    assert.equal(new Set(times(20).map(() => randomClass(["knight", "mage"], context).kind)).size, 2);
    const game = await table.join();
    const step = gameBot(game.room, context, game.info);
    for (let tick = 0; tick < 300; tick++) step();
    await fire(game, "buy", { price: 0 });
    await table.step(4);
    assert.deepEqual(game.match.states, ["play"]);
  });

  it("predicts shared code up to a door and through it, and takes a skipped action from the server", async () => {
    const folder = keep();
    table = await openTable({ folder });
    const blind = await table.join({ options: { kind: "mage" } });
    assert.match(blind.unpredictable, /shared code \(action "glide"\).*attach\(room, \{ code \}\)/);
    const game = await seat({ kind: "mage" }, await import(join(folder, "moves.mjs")));
    const run = async (frame, ticks) => {
      await settle(game, frame, ticks);
      await table.meanwhile(new Promise((resolve) => game.room.onStateChange.once(resolve)));
    };
    await fire(game, "start");
    await run({}, 10);
    assert.deepEqual([game.predicted.states, game.predicted.params.level], [["playing"], 2]);
    const { corrections } = game;
    const atDoor = 1696 - Math.ceil(game.kinds[1].width / 2);
    game.send({ moveX: 1 });
    assert.deepEqual([game.me.x, game.predicted.x], [1600, 1615]);
    await run({ moveX: 1 }, 40);
    assert.deepEqual([game.predicted.x, game.corrections], [atDoor, corrections]);
    await fire(game, "open");
    await run({}, 10);
    assert.equal(game.me.x, atDoor);
    game.send({ moveX: 1 });
    assert.equal(game.predicted.x, atDoor + 15);
    await run({}, 30);
    assert.deepEqual([game.me.x, game.corrections], [atDoor + 15, corrections]);
  });
});
