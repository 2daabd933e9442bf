import assert from "node:assert/strict";
import { attach, connect, playWithKeyboard } from "tickstate/client";
import { loadGame, watchMachine } from "tickstate/content";
import { defineMachine, Population } from "tickstate/fsm";
import { gameRoom, mountGame } from "tickstate/game";
import { guardServer, host, inspect, runTicks } from "tickstate/server";
import { World } from "tickstate/world";
import { smallFolder } from "./support/games/small-game.js";

describe("An unknown option is refused by", () => {
  const machine = defineMachine({ id: "m" });
  let folder, game, world;
  before(async () => {
    game = await loadGame((folder = smallFolder({})));
    world = new World(game);
    world.join("ada");
  });
  const listens = () => assert.fail("It went on to listen.");

  for (const [name, call, message] of [
    ["World", () => new World(game, { map: "cave" }), /World has no option "map". Use one of "seed", "npcs", "onF/],
    ["World, given no object", () => new World(game, 7), /World takes its options as an object, and not 7/],
    ["restore", () => World.restore(game, world.save(), { seed: 2 }), /restore has no option "seed"/],
    ["join", () => world.join("bo", { knd: "player" }), /join has no option "knd". Did you mean "kind"/],
    ["join, when restored", () => World.restore(game, world.save()).join("bo", { x: 1 }), /no option "x"/],
    ["step", () => world.step([["ada", { jump: true }]]), /A frame has no field "jump". Use one of .*"buttons"/],
    ["loadGame", () => loadGame(folder, { maps: "cave" }), /loadGame has no option "maps". Did you mean "map"/],
    ["Population", () => new Population(machine, { tickrate: 60 }), /Did you mean "tickRate"/],
    [
      "a population's restore",
      () => new Population(machine).restore(new Population(machine).snapshot(), { owners() {} }),
      /restore has no option "owners". Did you mean "owner"/,
    ],
    ["watchMachine", () => watchMachine("m.yaml", [], { onreload() {} }), /Did you mean "onReload"/],
    [
      "host",
      () => host({}, { port: 0, jwtSecrett: "s", beforeListen: listens }),
      /no option "jwtSecrett". It takes port, .*jwtSecret,/,
    ],
    ["guardServer", () => guardServer({}, { origin: [] }), /no option "origin". It takes origins/],
    ["runTicks", () => runTicks({}, { tickRate: 30, tick() {}, patchRate: 2 }), /no option "patchRate"/],
    ["inspect", () => inspect({}, {}, { token: "t" }), /no option "token". Use one of "adminToken"/],
    ["attach", () => attach({}, { shared: {} }), /attach has no option "shared"/],
    ["playWithKeyboard", () => playWithKeyboard({}, new EventTarget(), { aims() {} }), /Did you mean "aim"/],
    ["gameRoom", () => gameRoom(folder, { npc: 1 }), /"npc"/],
    ["mountGame", () => mountGame({}, folder, { name: "a", wach: true }), /"wach"/],
  ])
    it(name, () => assert.rejects(async () => call(), message));

  it("nothing that it has already changed", () => {
    assert.deepEqual([world.tick, world.entity("bo")], [0, undefined]);
  });
});

describe("connect", () => {
  it("warns of a join option that is one of its own in another case", async () => {
    const [{ warn }, warnings] = [console, []];
    console.warn = (message) => warnings.push(message);
    // With no game named, it stops before it opens a socket.
    await connect("/", "", { roomID: "abc", name: "Ada" }).catch(() => {});
    console.warn = warn;
    assert.deepEqual(warnings, ['Tickstate: "roomID" goes to the server as a join option. Did you mean "roomId"?']);
  });
});
