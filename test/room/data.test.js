import assert from "node:assert/strict";
import { smallFolder } from "../support/small-game.js";
import { openTable } from "../support/table.js";

describe("Text, lists and maps over real sockets", () => {
  let table;
  afterEach(() => table?.close());

  it("reach each client by scope, as plain data", async () => {
    const params = { bag: { map: "number" }, title: "page", deeds: { list: "text" }, plan: "none" };
    const folder = smallFolder({
      player: { machine: { params, sync: { bag: "owner", title: "view", deeds: "room" }, states: { idle: {} } } },
      npcs: { cat: { machine: { params: { mood: "calm" }, sync: { mood: "view" }, states: { idle: {} } } } },
      spawns: [{ kind: "cat", x: 64, y: 128 }],
      match: "match.json",
      files: {
        "match.json": JSON.stringify({
          id: "match",
          params: { chat: { list: { who: "", likes: 0 }, last: 2 } },
          sync: { chat: "room" },
          states: { on: {} },
        }),
      },
    });
    table = await openTable({ folder });
    const [ada, bob] = [await table.join(), await table.join()];
    const cat = [...ada.entities.values()].find(({ kind }) => kind === "cat");
    assert.deepEqual([ada.me.params, cat.params], [{ bag: {}, title: "page", deeds: [] }, { mood: "calm" }]);

    const bag = JSON.parse('{ "": 2, "__proto__": 3, "sword": 1 }');
    const chat = [{ who: "Ada", likes: 0.1 }];
    for (const [name, value] of Object.entries({ bag, title: "", deeds: ["won", "won"] }))
      table.world.set(ada.me.id, name, value);
    table.world.set(cat.id, "mood", "cross");
    table.world.set("match", "chat", chat);
    await table.step(2);
    const shown = { title: "", deeds: ["won", "won"] };
    for (const { params } of [ada.me, ada.predicted, ada.players.get(ada.me.id)])
      assert.deepEqual(params, { ...shown, bag });
    for (const other of [bob, await table.join()]) {
      assert.deepEqual([other.entities.get(ada.me.id).params, other.players.get(ada.me.id).params], [shown, shown]);
      assert.deepEqual([other.entities.get(cat.id).params, other.match.params], [{ mood: "cross" }, { chat }]);
    }
  });
});
