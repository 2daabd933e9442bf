import assert from "node:assert/strict";
import { mock } from "node:test";
import { Callbacks } from "@colyseus/sdk";
import { loadGame } from "tickstate/content";
import { folderWith, ODD_BAG, reacting } from "../support/games/data-game.js";
import { startProxy } from "../support/proxy.js";
import { openTable } from "../support/table.js";
import { times, until } from "../support/wait.js";

const idle = (params, sync) => ({ params, sync, states: { idle: {} } });
const catOf = (game) => [...game.entities.values()].find(({ kind }) => kind === "cat");

describe("Text, lists and maps over real sockets", () => {
  let table;
  afterEach(() => table?.close());

  /** A client behind a proxy, which keeps all that the server sends it. */
  async function joinTapped() {
    const received = [];
    const proxy = await startProxy(Number(new URL(table.url).port), { onReceive: (bytes) => received.push(bytes) });
    const game = await table.join({ url: proxy.url });
    const reconnect = async (meanwhile) => {
      const back = new Promise((resolve) => game.room.onReconnect.once(resolve));
      proxy.cut();
      await until(() => !table.room.queues.has(game.me.id));
      await meanwhile?.();
      await table.meanwhile(back);
      await until(async () => (await table.step(2), table.room.queues.has(game.me.id) && game.predictor.ready));
    };
    return Object.assign(game, { received: () => Buffer.concat(received), reconnect });
  }

  it("reach each client by scope, as plain data", async () => {
    const params = { bag: { map: "number" }, title: "page", deeds: { list: "text" }, plan: "none" };
    const folder = folderWith({
      player: { machine: idle(params, { bag: "owner", title: "view", deeds: "room" }) },
      npcs: { cat: { machine: idle({ mood: "calm" }, { mood: "view" }) } },
      spawns: [{ kind: "cat", x: 64, y: 128 }],
      match: idle({ chat: { list: { who: "", likes: 0 }, last: 2 } }, { chat: "room" }),
    });
    table = await openTable({ folder });
    const [ada, bob] = [await table.join(), await table.join()];
    assert.deepEqual([ada.me.params, catOf(ada).params], [{ bag: {}, title: "page", deeds: [] }, { mood: "calm" }]);
    let changes = 0;
    Callbacks.get(bob.room).onChange(bob.room.state.match.data.get("chat"), () => changes++);

    const chat = [{ who: "Ada", likes: 0.1 }];
    const shown = { title: "", deeds: ["won", "won"] };
    for (const [name, value] of Object.entries({ ...shown, bag: ODD_BAG })) table.world.set(ada.me.id, name, value);
    table.world.set(catOf(ada).id, "mood", "cross");
    table.world.set("match", "chat", chat);
    await table.step(4);
    assert.equal(changes, 1);
    for (const { params } of [ada.me, ada.predicted, ada.players.get(ada.me.id)])
      assert.deepEqual(params, { ...shown, bag: ODD_BAG });
    for (const other of [bob, await table.join()]) {
      assert.deepEqual([other.entities.get(ada.me.id).params, other.players.get(ada.me.id).params], [shown, shown]);
      assert.deepEqual([catOf(other).params, other.match.params], [{ mood: "cross" }, { chat }]);
    }
  });

  it("are right after an entity has been out of view, and after a reconnection", async () => {
    const hoard = idle({ hoard: { list: "text", initial: ["yarn"] } }, { hoard: "view" });
    const folder = folderWith({
      view: { width: 200, height: 200 },
      player: { machine: { ...hoard, sync: { hoard: "owner" }, physics: [{ move: 600 }] } },
      npcs: { cat: { machine: hoard } },
      spawns: [{ kind: "cat", x: 64, y: 128 }],
      match: { ...hoard, sync: { hoard: "room" } },
    });
    table = await openTable({ folder });
    const ada = await joinTapped();
    const { id } = catOf(ada);
    await table.runUntil(ada, { moveX: 1 }, () => !catOf(ada));
    table.world.set(id, "hoard", ["fish", "yarn"]);
    await table.runUntil(ada, { moveX: -1 }, () => catOf(ada));
    assert.deepEqual(catOf(ada).params.hoard, ["fish", "yarn"]);

    for (const hoard of [["fish"], [], ["a", "b"]]) {
      await ada.reconnect(() => {
        for (const entity of [id, ada.me.id, "match"]) table.world.set(entity, "hoard", hoard);
        return table.step(4);
      });
      for (const { params } of [catOf(ada), ada.me, ada.predicted, ada.match]) assert.deepEqual(params, { hoard });
    }
  });

  for (const scope of ["owner", "view", undefined]) {
    it(`cost a few bytes for one entry of 200 that is ${scope ?? "not"} synced, with the checkpoint`, async () => {
      const initial = Object.fromEntries(Array.from({ length: 200 }, (_, i) => [`item${i}`, 1]));
      const machine = idle({ bag: { map: "number", initial } }, scope && { bag: scope });
      table = await openTable({ folder: folderWith({ player: { machine } }) });
      const ada = await joinTapped();
      const bytesAfter = async (bag) => {
        await table.run([ada, times(2)]);
        table.world.set(ada.me.id, "bag", initial);
        await table.run([ada, times(4 + (table.world.tick % 2))]);
        const before = ada.received().length;
        table.world.set(ada.me.id, "bag", bag);
        await table.run([ada, times(2)]);
        assert.deepEqual(ada.predictor.population.get(0, "bag"), bag);
        return ada.received().length - before;
      };
      const [same, changed] = [await bytesAfter(initial), await bytesAfter({ ...initial, item7: 2 })];
      assert.ok(changed - same <= 16 && changed <= 60, `${changed} bytes, against ${same} with no change`);
    });
  }

  it("arrive whole with 10,000 elements of long text", async () => {
    const declared = { lines: { list: "text", max: 10_000 } };
    const folder = folderWith({
      player: { machine: idle(declared, { lines: "owner" }) },
      match: idle(declared, { lines: "room" }),
    });
    table = await openTable({ folder });
    const ada = await table.join();
    const lines = Array.from({ length: 10_000 }, (_, i) => `${i}`.padEnd(80, "é"));
    for (const entity of [ada.me.id, "match"]) table.world.set(entity, "lines", lines);
    const warn = mock.method(console, "warn", () => {});
    await table.step(2).finally(() => warn.mock.restore());
    assert.match(warn.mock.calls.map((call) => call.arguments[0]).join(), /^@colyseus\/schema buffer overflow/);
    const bob = await table.join();
    for (const { params } of [ada.me, ada.match, bob.match]) assert.deepEqual(params, { lines });
  });

  it("keep hidden hands, the deck and a private table out of every byte that another is sent", async () => {
    const game = (scope) => ({
      player: {
        machine: reacting(
          { take: [{ add: { hand: "cards[take.place].face" } }, { set: { plan: "hand[0]" } }] },
          {
            params: { hand: { list: "text", max: 2 }, plan: "" },
            triggers: [{ take: { place: "" } }],
            sync: { hand: scope },
          },
        ),
      },
      npcs: { cat: { machine: idle({ dream: "SECRET-dream" }, { dream: "owner" }) } },
      spawns: [{ kind: "cat", x: 64, y: 128 }],
      match: idle({ deck: { list: "text", initial: ["SECRET-deck"] }, pot: "open-pot" }, { pot: "room" }),
      commands: ["take"],
      tables: { cards: "cards.csv" },
      files: { "cards.csv": "place,face\ntop,SECRET-ace\nnext,SECRET-king\nSECRET-key,SECRET-two\n" },
    });
    table = await openTable({ folder: folderWith(game("owner")) });
    const reload = async (scope) => {
      await table.room.session.redefine(await loadGame(folderWith(game(scope))));
      await table.meanwhile(until(() => [ada, bob].every(({ info }) => info.revision === table.room.state.revision)));
    };
    const secretsOf = (client) =>
      [
        ...new Set(
          client
            .received()
            .toString()
            .match(/SECRET-[a-z]{3}/g),
        ),
      ].sort();
    const [ada, bob] = [await joinTapped(), await joinTapped()];
    await table.meanwhile(ada.fire("take", { place: "top" }));
    await table.meanwhile(bob.fire("take", { place: "SECRET" }));
    await assert.rejects(bob.fire("take", { place: "\n" }));
    assert.match((await bob.admin({ op: "select", entity: ada.me.id }, "guess")).error, /admin token/);
    const cy = await joinTapped();
    for (const client of [ada, bob]) await client.reconnect();
    await reload("owner");
    assert.deepEqual([ada.me.params, secretsOf(ada)], [{ hand: ["SECRET-ace"] }, ["SECRET-ace"]]);
    assert.deepEqual([secretsOf(bob), secretsOf(cy), bob.tables], [[], [], {}]);
    assert.ok(bob.received().includes("open-pot"));

    await reload("room");
    assert.deepEqual(bob.players.get(ada.me.id).params, { hand: ["SECRET-ace"] });
    // The card is taken before the first patch after the reload.
    table.world.fire(ada.me.id, "take", { place: "next" });
    await reload("owner");
    await table.step(4);
    const di = await joinTapped();
    assert.deepEqual([ada.me.params.hand.length, bob.players.get(ada.me.id).params], [2, {}]);
    assert.deepEqual([secretsOf(bob), secretsOf(di)], [["SECRET-ace"], []]);
  });
});
