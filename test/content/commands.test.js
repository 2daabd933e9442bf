import assert from "node:assert/strict";
import { join } from "node:path";
import { loadGame } from "tickstate/content";
import { World } from "tickstate/world";
import { write } from "../support/files.js";
import { tickstate } from "../support/processes.js";
import { openTable } from "../support/table.js";

const counter = (id, first, second) => `id: ${id}
params: { ${first}s: 0, ${second}s: 0 }
sync: { ${first}s: room, ${second}s: room }
triggers: [${first}, ${second}]
states:
  open:
    transitions:
      - { on: ${first}, when: ${first}s < 3, do: [{ set: { ${first}s: ${first}s + 1 } }] }
      - { on: ${second}, do: [{ set: { ${second}s: ${second}s + 1 } }] }
`;
const FILES = {
  "room.yaml": `map: map.tmj
player: { machine: player.yaml }
npcs: { clerk: { machine: clerk.yaml } }
match: match.yaml
commands: [buy, sell, vote, veto]
buttons: { sell: [KeyE] }
spawns: [{ kind: player, x: 48, y: 96 }, { kind: clerk, x: 80, y: 96 }]
`,
  "map.tmj": JSON.stringify({
    ...{ width: 4, height: 4, tilewidth: 32, tileheight: 32 },
    layers: [{ type: "objectgroup", objects: [{ type: "solid", x: 0, y: 96, width: 128, height: 32 }] }],
  }),
  "base.yaml": counter("base", "buy", "sell"),
  "player.yaml": "extends: base.yaml\nid: player\n",
  "clerk.yaml": "id: clerk\ntriggers: [buy]\nstates: { idle: { transitions: [{ to: busy, on: buy }] }, busy: {} }\n",
  "match.yaml": counter("match", "vote", "veto"),
};
const shop = (files) => write({ ...FILES, ...files }, join(write({}), "shop"));

async function started(folder = shop()) {
  const world = new World(await loadGame(folder));
  for (const player of ["ann", "bob"]) world.join(player);
  world.step();
  return world;
}

describe("Commands with no fields", () => {
  it("each count and are each answered, when they come before one step", async () => {
    const world = await started();
    const answers = [];
    const sent = ["buy", "sell", "buy", "buy", "buy", "vote", "veto", "vote", "vote", "vote"];
    sent.forEach((name, index) =>
      world.fire(name[0] === "v" && index % 2 ? "bob" : "ann", name, {}, (isTaken) => (answers[index] = isTaken)),
    );
    world.step([["ann", {}]]);
    assert.deepEqual(answers, [true, true, true, true, false, true, true, true, true, false]);
    assert.deepEqual(world.entity("ann").params, { buys: 3, sells: 1 });
    assert.deepEqual(world.match.params, { votes: 3, vetos: 1 });
  });

  it("each count when a client sends them, and a press of the same button is still predicted", async () => {
    const table = await openTable({ folder: shop() });
    try {
      const game = await table.join();
      const sent = ["buy", "buy", "sell", "buy", "buy", "vote", "vote", "veto"].map((name) => game.fire(name));
      assert.deepEqual(await table.meanwhile(Promise.all(sent)), [true, true, true, true, false, true, true, true]);
      await table.run([game, Array(6).fill({})]);
      assert.deepEqual(game.match.params, { votes: 2, vetos: 1 });
      game.send({ sell: true });
      assert.deepEqual(game.predicted.params, { buys: 3, sells: 2 });
      await table.run([game, Array(7).fill({})]);
      assert.deepEqual([game.me.params.sells, game.predicted.params.sells], [2, 2]);
    } finally {
      await table.close();
    }
  });

  it("each count in a test of the game's machine", async () => {
    const script = "[{ fire: [buy, buy] }, { step: 1 }, { params: { buys: 2 } }]";
    const folder = shop({ "player.test.yaml": `- { name: twice, machine: player.yaml, script: ${script} }\n` });
    const { code, stdout } = await tickstate("test", join(folder, "player.test.yaml"));
    assert.equal(code, 0, stdout);
  });

  it("still count after a save, and after a reload", async () => {
    const world = await started();
    const game = await loadGame(shop({ "base.yaml": FILES["base.yaml"].replace("< 3", "< 9") }));
    for (const name of ["buy", "buy"]) world.fire("ann", name);
    const restored = World.restore(game, world.save());
    world.redefine(game);
    for (const each of [world, restored]) {
      each.step([["ann", {}]]);
      assert.equal(each.entity("ann").params.buys, 2);
    }
  });

  it("are not lost from a save in which they were not yet commands", async () => {
    const old = await started(shop({ "room.yaml": FILES["room.yaml"].replace(/commands.*/, "") }));
    old.fire("ann", "sell");
    old.step([["ann", {}]]);
    for (const name of ["buy", "vote"]) old.fire("ann", name);
    const world = World.restore(await loadGame(shop()), old.save());
    world.step([["ann", {}]]);
    assert.deepEqual([world.entity("ann").params, world.match.params.votes], [{ buys: 1, sells: 1 }, 1]);
  });

  it("are one while they wait in a buffer, and only the first is answered as taken", async () => {
    const world = await started(shop({ "base.yaml": FILES["base.yaml"].replace("sell]", "{ sell: 1s }]") }));
    const answers = [];
    for (const times of [2, 1]) {
      for (let sent = 0; sent < times; sent++) world.fire("ann", "sell", {}, (isTaken) => answers.push(isTaken));
      world.step([["ann", {}]]);
    }
    assert.deepEqual([answers, world.entity("ann").params.sells], [[true, false, true], 2]);
  });

  it("leave an NPC's trigger of the same name, and a buffered one, as they are", async () => {
    const { data } = await loadGame(shop({ "base.yaml": FILES["base.yaml"].replace("sell]", "{ sell: 1s }]") }));
    assert.deepEqual(
      data.kinds.map(({ definition }) => definition.triggers),
      [[{ buy: {} }, { sell: "1s" }], ["buy"], [{ vote: {} }, { veto: {} }]],
    );
  });
});
