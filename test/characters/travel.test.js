import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { matchMaker } from "@colyseus/core";
import { write } from "../support/files.js";
import { earn, go, islesFolder, leaveIsles, visit } from "../support/games/isles.js";
import { hostHere } from "../support/kept.js";
import { tickstate, TOKEN } from "../support/processes.js";
import { until } from "../support/wait.js";

describe("travel", () => {
  let server;
  const start = async (files, options) =>
    (server = await hostHere(islesFolder(files), { state: write({}), ...options })).url;
  const problems = () => server.logs().filter(({ level }) => level !== "info" && level !== 30);
  afterEach(async () => {
    await leaveIsles();
    await server.stop();
  });

  it("takes a character to another map with what it saves, and its client follows", async () => {
    const game = await earn(await visit(await start(), { name: "Ada" }), 7, 2);
    await game.fire("cheer");
    const { resumeToken } = game;
    assert.deepEqual([game.mapName, game.match], ["town", undefined]);
    await go(game, "cave", { at: "entrance" });
    assert.deepEqual(game.statuses, ["travelling", "playing"]);
    assert.deepEqual([game.mapName, game.me.x, game.me.y, game.me.name], ["cave", 256, 64, "Ada"]);
    assert.deepEqual(game.me.params, { gold: 57, bag: { gem: 2 }, mood: 0, failed: "" });
    assert.deepEqual(game.match.params, { depth: 3 });
    assert.deepEqual([...game.entities.values()].map(({ kind }) => kind).sort(), ["bat", "hero"]);
    assert.notEqual(game.resumeToken, resumeToken);
    await go(game, "town");
    assert.deepEqual([game.mapName, game.me.x, game.me.params.gold], ["town", 64, 57]);
    assert.deepEqual(problems(), []);
  });

  it("goes on predicting after a travel", async () => {
    const game = await go(await visit(await start()), "cave");
    await until(() => game.predictor?.ready);
    for (let frame = 0; frame < 3; frame++) game.send({ moveX: 1 });
    assert.equal(game.predicted.x, 84);
    await until(() => game.me.x === 84);
    assert.equal(game.corrections, 0);
  });

  it("tells a command that is fired on the way why it is refused", async () => {
    const game = await visit(await start());
    let answer;
    game.onStatus((status) => status === "travelling" && (answer = game.fire("cheer").catch(String)));
    await go(game, "cave");
    assert.match(await answer, /on its way to another map/);
  });

  it("names each room's map in the inspector's list", async () => {
    const url = await start();
    await visit(url);
    await go(await visit(url), "cave");
    const listed = await fetch(`${url}/inspector/rooms`, { headers: { Authorization: `Bearer ${TOKEN}` } });
    assert.deepEqual((await listed.json()).map(({ map }) => map).sort(), ["cave", "town"]);
  });

  it("closes the room of a map that nobody is on", async () => {
    await go(await visit(await start()), "cave");
    await until(async () => (await matchMaker.query({})).map(({ metadata }) => metadata.map).join() === "cave");
  });

  it("takes a player who is no character, with its class and name and no params", async () => {
    const game = await earn(await visit(await start(), { kind: "ghost", name: "Bo" }), 7);
    await go(game, "cave", { at: "entrance" });
    assert.deepEqual([game.me.kind, game.me.name, game.me.x, game.me.params.gold], ["ghost", "Bo", 256, 50]);
    assert.equal(game.guestKey, undefined);
  });

  it("fills one room of a map before it opens another", async () => {
    const url = await start();
    const games = await Promise.all(Array.from({ length: 7 }, () => visit(url)));
    await Promise.all(games.map((game) => go(game, "cave")));
    const rooms = new Set(games.map(({ room }) => room.roomId));
    assert.deepEqual([...rooms].map((id) => games.filter(({ room }) => room.roomId === id).length).sort(), [1, 3, 3]);
  });

  it("never matches a newcomer with a map but the first, or lets a client choose one", async () => {
    const url = await start();
    const { room } = await go(await visit(url), "cave");
    for (const options of [{}, { create: true, map: "cave", opening: "x" }, { roomId: room.roomId }])
      assert.equal((await visit(url, options)).mapName, "town");
  });

  it("gives each instance a room that nobody else can enter", async () => {
    const url = await start();
    const games = await Promise.all(Array.from({ length: 4 }, () => visit(url)));
    await Promise.all(["a", "a", "b", ""].map((party, index) => go(games[index], "pit", { party, at: "stairs" })));
    const [one, same, other, open] = games.map(({ room }) => room.roomId);
    assert.equal(one, same);
    assert.equal(new Set([one, other, open]).size, 3);
    assert.equal(games[0].me.x, games[1].me.x);
    await assert.rejects(visit(url, { roomId: one }), /This room is private/);
  });

  it("leaves a player with all that it has if the travel cannot be made", async () => {
    const url = await start({ "code.mjs": 'export function dig() { throw new Error("No spade."); }' });
    const party = await Promise.all([1, 2, 3].map(async () => go(await visit(url), "cave", { party: "full" })));
    const game = await earn(await visit(url), 5);
    for (const [to, cause] of [
      [{ map: "cavern" }, /There is no such map. Did you mean "cave"/],
      [{ map: "cave", at: "exit" }, /The map "cave" has no object "exit"/],
      [{ map: "pit" }, /The generator "dig" failed for the seed \d+: No spade/],
      [{ map: "cave", party: "full" }, /That instance is full/],
    ]) {
      await game.fire("go", to);
      await until(() => game.me.params.failed === to.map);
      assert.match(problems().at(-1).msg, cause);
    }
    assert.deepEqual([game.statuses, game.mapName, game.me.params.gold], [[], "town", 55]);
    assert.equal(party[0].players.size, 3);
  });

  it("calls onJoin and onLeave once for a visit, however many maps it takes in", async () => {
    const calls = (globalThis.hookCalls = []);
    const hooks = `
      export const onJoin = ({ options }) => void hookCalls.push(options);
      export const onLeave = ({ params }) => void hookCalls.push(params.gold);`;
    const url = await start({ "code.mjs": (text) => text + hooks });
    const game = await go(await go(await visit(url, { name: "Ada" }), "cave"), "pit");
    await (await earn(game, 1)).leave();
    await until(() => calls.length === 2);
    await visit(url, { guestKey: game.guestKey });
    assert.deepEqual(calls, [{ name: "Ada" }, 51, {}]);
  });

  it("records each room so that it replays alone", async () => {
    const record = write({});
    const game = await earn(await visit(await start({}, { record })), 3, 1);
    await game.fire("go", { map: "nowhere" });
    await until(() => game.me.params.failed);
    await earn(await go(await earn(await go(game, "pit", { at: "stairs" }), 2), "cave"), 1);
    await game.leave();
    await server.stop();
    const files = readdirSync(record);
    assert.equal(files.length, 3);
    for (const file of files) {
      const { output } = await tickstate("replay", join(record, file));
      assert.match(output, /Every hash matches/);
    }
  });

  it("hands over a room in which a seat is reserved and not yet taken", async () => {
    const { room } = await visit(await start());
    await matchMaker.joinById(room.roomId, {});
    await server.stop();
    assert.ok(server.logs().some(({ msg }) => msg === "Room handed over."));
  });

  it("brings a private room of a generated map back after a restart, still private", async () => {
    const [state, folder] = [write({}), islesFolder()];
    server = await hostHere(folder, { state });
    const { url } = server;
    const game = await earn(await go(await visit(url), "pit", { party: "a", at: "stairs" }), 4);
    const { x } = game.me;
    await server.stop();
    server = await hostHere(folder, { state, port: Number(new URL(url).port) });
    await until(() => game.statuses.at(-2) === "reconnecting");
    const friend = await go(await visit(url), "pit", { party: "a", at: "stairs" });
    assert.deepEqual([friend.room.roomId, friend.me.x, game.me.params.gold], [game.room.roomId, x, 54]);
    await assert.rejects(visit(url, { roomId: game.room.roomId }), /private/);
  });
});
