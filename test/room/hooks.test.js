import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@colyseus/sdk";
import { write } from "../support/files.js";
import { tickstate } from "../support/processes.js";
import { smallFolder } from "../support/games/small-game.js";
import { openTable } from "../support/table.js";
import { times, until } from "../support/wait.js";

const CODE = `
export const heard = [];
export async function onJoin({ options }) {
  if (options.name === "Mallory") throw new Error("You are banned.");
  return { params: { gold: 7 } };
}
export const onLeave = ({ kind, params }) => heard.push([kind, params.gold]);
export const actions = { fail() { throw new Error("no rules"); } };
export const tasks = { slow: () => new Promise((resolve) => setTimeout(() => resolve(heard.push("saved")), 50)) };
`;
const MATCH = {
  id: "match",
  triggers: ["shut", "end", "break", "done"],
  any: [
    { on: "shut", do: ["lock"] },
    { on: "end", to: "over" },
    { on: "break", do: ["fail"] },
  ],
  states: { play: {}, over: { enter: ["close"], invoke: "slow" } },
};

describe("A game's room", () => {
  let table, heard, folder, record;
  const enter = (options) => table.meanwhile(new Client(table.url).joinById(table.room.roomId, options));
  const left = (game) => new Promise((resolve) => game.room.onLeave((...why) => resolve(why)));
  beforeEach(async () => {
    const player = { machine: { params: { gold: 0 }, states: { idle: {} } } };
    folder = smallFolder({
      player,
      code: CODE,
      match: "match.json",
      commands: ["shut", "end", "break"],
      files: { "match.json": JSON.stringify(MATCH) },
    });
    record = write({});
    table = await openTable({ folder, record });
    ({ heard } = await import(pathToFileURL(join(folder, "code.mjs"))));
  });
  afterEach(() => table.close());

  it("seats a player as onJoin says, refuses with its message, and calls onLeave once for each seat", async () => {
    await table.join();
    await assert.rejects(enter({ name: "Mallory" }), /You are banned/);
    await assert.rejects(enter({ kind: "dragon" }), /no kind of player "dragon"/);
    await assert.rejects(enter({ name: "x".repeat(33) }), /at most 32/);
    const room = await enter({ name: " Ada\n\u202e L ", params: { gold: 99 }, team: "monsters" });
    const { name, team, params } = table.world.entity(room.sessionId);
    assert.deepEqual([name, team, params], ["Ada L", "heroes", { gold: 7 }]);
    await room.leave();
    await until(() => heard.length > 0);
    assert.deepEqual(heard, [["player", 7]]);
  });

  it("takes only its commands, at a stated rate, and lets nobody in while the match has locked it", async () => {
    const game = await table.join();
    const fire = (name) => game.room.request("fire", { name });
    assert.match((await fire("done")).error, /no command "done"/);
    assert.equal(await table.meanwhile(game.fire("shut")), true);
    await table.step(2 + (table.world.tick % 2));
    await assert.rejects(enter({}), /locked|full/);
    const answers = await table.meanwhile(Promise.all(Array.from({ length: 45 }, () => fire("shut"))));
    assert.match(answers.find(({ error }) => error).error, /at most 20 commands a second/);
  });

  it("closes when the match says, waits for its task, and leaves a recording that replays without it", async () => {
    const game = await table.join();
    const { room } = table;
    const gone = left(game);
    game.fire("end").catch(() => {});
    assert.deepEqual(await table.meanwhile(gone, () => (room.isEnding ? [] : [room])), [4000, "The match is over."]);
    await until(() => heard.includes("saved"));
    const file = join(record, readdirSync(record)[0]);
    await until(() => readFileSync(file, "utf8").includes('{"end":'));
    assert.match((await tickstate("replay", file, "--module", join(folder, "code.mjs"))).stdout, /Every hash matches/);
    const altered = write({ "r.jsonl": readFileSync(file, "utf8").replace(/"hash":-?\d+/, '"hash":1') });
    const { stderr } = await tickstate("replay", join(altered, "r.jsonl"), "--module", folder);
    assert.match(stderr, /differs from the recording at tick \d+\. The code must be as it was when/);
  });

  for (const part of ["actions", "tasks"]) {
    it(`starts a new recording when its ${part} are reloaded, and both replay`, async () => {
      const game = await table.join();
      const { session } = table.room;
      await table.step(10 + (table.world.tick % 2));
      const rules = session.rules;
      await session.redefine({ ...rules, code: { ...rules.code, [part]: { ...rules.code[part] } } });
      await table.run([game, times(10, { moveX: 1 })]);
      await session.close();
      const files = readdirSync(record);
      assert.equal(files.length, 2);
      for (const file of files) {
        assert.match(
          (await tickstate("replay", join(record, file), "--module", folder)).stdout,
          /1 player.*Every hash matches.\n$/,
        );
      }
    });
  }

  it("closes when the match has a fault, and says why", async () => {
    const game = await table.join();
    const { room } = table;
    const gone = left(game);
    game.fire("break").catch(() => {});
    assert.deepEqual(await table.meanwhile(gone, () => (room.isEnding ? [] : [room])), [
      4002,
      'The match has a fault in state "match": no rules',
    ]);
  });
});
