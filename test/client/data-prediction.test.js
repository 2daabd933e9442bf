import assert from "node:assert/strict";
import { mock } from "node:test";
import { folderWith } from "../support/games/data-game.js";
import { openTable } from "../support/table.js";
import { times } from "../support/wait.js";

const RIGHT = { moveX: 1 };
const FILES = { "gear.csv": "name,speed,note\nboots,60,\nwings,120,light\n", "loot.csv": "name,gold\nchest,7\n" };
const TABLES = { gear: { file: "gear.csv", public: true }, loot: "loot.csv" };

describe("Prediction with text, lists and maps", () => {
  let table;
  afterEach(() => table.close());

  async function open(machine, actions, more) {
    const idle = { physics: [{ move: "gear[worn].speed" }], transitions: [{ on: "use", do: actions }] };
    const player = { machine: { ...machine, triggers: ["use"], states: { idle } } };
    const folder = folderWith({ player, buttons: { use: ["KeyE"] }, tables: TABLES, files: FILES, ...more });
    table = await openTable({ folder });
    const game = await table.join();
    await table.run([game, times(4 + (table.world.tick % 2))]);
    return game;
  }

  for (const scope of ["owner", "view", undefined]) {
    it(`is at once and never wrong, for params that are ${scope ? `synced as ${scope}` : "not synced"}`, async () => {
      const params = { worn: "boots", bag: { map: "number" }, log: { list: "text", last: 2 } };
      const sync = scope && { worn: scope, bag: scope, log: scope };
      const game = await open({ params, sync, tuning: { mark: "!" } }, [
        { set: { worn: "worn == 'boots' ? 'wings' : 'boots'", "bag[worn]": "bag[worn] + 1" } },
        { add: { log: "self.name + mark" } },
      ]);
      table.world.set(game.me.id, "bag", { coin: 9 });
      table.world.tune("player", "mark", "?");
      await table.run([game, times(2)]);
      const load = mock.method(game.predictor.player, "load");
      const { x } = game.predicted;
      await table.run([game, [{ use: true }, ...times(9, RIGHT), { use: true }, ...times(69, RIGHT)]]);
      assert.deepEqual([game.me.x - x, game.corrections, load.mock.callCount()], [9 * 4 + 69 * 2, 0, 0]);

      game.send({ use: true });
      const { population } = game.predictor;
      const expected = { worn: "wings", bag: { boots: 1, coin: 9, wings: 2 }, log: ["Player 1?", "Player 1?"] };
      for (const name in params) assert.deepEqual(population.get(0, name), expected[name]);
      assert.deepEqual(game.predicted.params, scope ? expected : {});
      assert.equal(game.predicted.params.bag, game.predicted.params.bag);
      assert.equal(game.me.params.worn, scope && "boots");
    });
  }

  it("is put right after a transition that reads a private table or another, and goes on", async () => {
    const params = { worn: "boots", gold: 0, met: "" };
    const npcs = { cat: { machine: { params: { mood: "calm" }, states: { idle: {} } } } };
    const game = await open(
      { params, sync: { gold: "owner", met: "owner" } },
      [{ set: { gold: "gold + loot.chest.gold" } }, { set: { met: "cat[0].mood" } }, { set: { worn: "'wings'" } }],
      { npcs, spawns: [{ kind: "cat", x: 600, y: 128 }] },
    );
    assert.equal(game.unpredictable, undefined);
    assert.deepEqual(game.tables, { gear: { boots: { speed: 60 }, wings: { speed: 120, note: "light" } } });
    for (const gold of [7, 14, 21]) {
      await table.run([game, [{ use: true }]]);
      await table.run([game, [RIGHT]]);
      assert.deepEqual(game.predicted.params, { gold, met: "calm" });
    }
    const load = mock.method(game.predictor.player, "load");
    await table.run([game, times(40, RIGHT)]);
    assert.deepEqual([game.predicted.x, game.corrections, load.mock.callCount()], [32 + 43 * 4, 0, 0]);
  });

  it("follows an edit of a list in a paused room", async () => {
    const game = await open({ params: { worn: "boots", log: { list: "text" } }, sync: { log: "owner" } }, [
      { clear: "log" },
    ]);
    game.room.onMessage("inspection", () => {});
    await game.admin({ op: "pause" });
    for (const value of [["a"], ["b"], ["c"]]) {
      table.room.session.command({ op: "set", entity: game.me.id, param: "log", value });
      await table.meanwhile(new Promise((resolve) => game.room.onStateChange.once(resolve)));
      assert.deepEqual(game.predicted.params.log, value);
    }
  });
});
