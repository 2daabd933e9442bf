import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { replay } from "../../dist/src/game/index.js";
import { gameWith, write } from "../support/files.js";
import { filesIn, hostHere, leaveAll, stay } from "../support/kept.js";
import { startProxy } from "../support/proxy.js";
import { smallFolder } from "../support/games/small-game.js";
import { until } from "../support/wait.js";
import { UNAVAILABLE } from "./connections.js";

const player = {
  params: { drops: 0 },
  sync: { drops: "room" },
  states: {
    here: { transitions: [{ to: "away", when: "not connected()", do: [{ set: { drops: "drops + 1" } }] }] },
    away: { transitions: [{ to: "here", when: "connected()" }] },
  },
};
const match = {
  id: "match",
  params: { present: 0 },
  sync: { present: "room" },
  update: [{ set: { present: "size(filter(players, p => connected(p)))" } }],
};

for (const world of ["none", "side"]) {
  describe(`connected(), on a server with world: ${world}`, () => {
    const files = { "match.json": JSON.stringify(match) };
    const settings = world === "none" ? { map: undefined, spawns: undefined } : {};
    const game = { world, player: { machine: player }, match: "match.json", files, ...settings };
    const folder = gameWith(smallFolder(game), {}, "lobby");
    let server;
    afterEach(async () => (leaveAll(), await server.stop()));

    it("is false from a drop until the client is back, and a recording has both", async () => {
      const record = write({});
      server = await hostHere(folder, { record });
      const proxy = await startProxy(Number(new URL(server.url).port));
      const [stays, drops] = [await stay(server.url, "lobby"), await stay(proxy.url, "lobby")];
      const seen = () => [stays.match.params.present, stays.entities.get(drops.me.id)?.states[0]].join();
      await until(() => seen() === "2,here");
      proxy.intercept(() => UNAVAILABLE);
      proxy.cut();
      await until(() => seen() === "1,away");
      proxy.intercept(undefined);
      await until(() => seen() === "2,here");
      assert.deepEqual([stays.me.params.drops, stays.players.get(drops.me.id).params.drops], [0, 1]);
      await server.stop();

      const [file] = filesIn(record);
      const { complete, differsAt } = replay(file);
      assert.deepEqual([complete, differsAt], [true, undefined]);
      // Without the drop, the same frames play differently.
      const text = readFileSync(file, "utf8");
      const altered = text.replace('"isConnected":false', '"isConnected":true');
      assert.ok(replay(join(write({ "altered.jsonl": altered }), "altered.jsonl")).differsAt > 0);
    });

    it("is false in a restored room for each player whose client has not come back", async () => {
      const [state, record] = [write({}), write({})];
      server = await hostHere(folder, { state });
      const [first, second] = [await stay(server.url, "lobby"), await stay(server.url, "lobby")];
      await until(() => first.match.params.present === 2);
      await server.stop();
      leaveAll();

      server = await hostHere(folder, { state, record });
      const back = await stay(server.url, "lobby", { resume: first.resumeToken });
      const seen = () => [back.match.params.present, back.me.states, back.entities.get(second.me.id)?.states].join();
      await until(() => seen() === "1,here,away");
      await stay(server.url, "lobby", { resume: second.resumeToken });
      await until(() => seen() === "2,here,here");
      await server.stop();
      const { complete, differsAt } = replay(filesIn(record)[0]);
      assert.deepEqual([complete, differsAt], [true, undefined]);
    });
  });
}
