// Every request goes to loopback. The other address is only text in a forwarded header.
import assert from "node:assert/strict";
import { matchMaker } from "@colyseus/core";
import { Client } from "@colyseus/sdk";
import { status } from "../../dist/src/server/metrics.js";
import { write } from "../support/files.js";
import { earn, go, islesFolder, leaveIsles, visit } from "../support/games/isles.js";
import { hostHere } from "../support/kept.js";
import { serve, stopAll } from "../support/processes.js";
import { until } from "../support/wait.js";

const crowd = (url, count, options) => Promise.all(Array.from({ length: count }, () => visit(url, options)));

describe("Travel at a server's limits", () => {
  let url;
  before(async () => {
    const limits = ["--max-rooms=3", "--max-players=9", "--max-seats-per-address=1", "--max-rooms-per-address=3"];
    ({ url } = await serve([islesFolder(), "--trust-proxy=loopback", "--overload-seconds=0", ...limits]));
  });
  afterEach(leaveIsles);
  after(stopAll);

  it("counts a seat against its address wherever it has gone", async () => {
    const client = new Client(url, { headers: { "X-Forwarded-For": "203.0.113.1" } });
    const enter = async (joining) => {
      const room = await joining;
      room.onMessage("character", () => {});
      return room;
    };
    let room = await enter(client.joinOrCreate("isles"));
    for (const map of ["cave", "pit"]) {
      const [seat] = await Promise.all([
        new Promise((resolve) => room.onMessage("travel", resolve)),
        new Promise((resolve) => room.onLeave(resolve)),
        room.send("fire", { name: "go", fields: { map } }),
      ]);
      room = await enter(client.consumeSeatReservation(seat));
      await assert.rejects(client.joinOrCreate("isles"), { code: 429, message: /max-seats-per-address/ });
    }
    await room.leave();
    await (await until(() => enter(client.joinOrCreate("isles")).catch(() => {}))).leave();
  });

  it("takes as many of a full server's players as its rooms hold, and leaves the rest with all that they have", async () => {
    const games = await crowd(url, 9);
    await Promise.all(games.map((game) => earn(game, 1)));
    await Promise.all(games.map((game) => game.fire("go", { map: "cave" })));
    const outcomes = () => games.map(({ mapName, me }) => `${mapName} ${me.params.failed} ${me.params.gold}`).sort();
    await until(() => !outcomes().includes("town  51") && games.every(({ status }) => status === "playing"));
    assert.deepEqual(outcomes(), [...Array(6).fill("cave  51"), ...Array(3).fill("town cave 51")]);
  });
});

describe("Travel in one process", () => {
  let server;
  afterEach(async () => {
    status.overloaded = false;
    await leaveIsles();
    await server.stop();
  });

  it("opens as many rooms as a crowd at a door needs", async () => {
    const folder = islesFolder({ "room.yaml": (text) => text.replace("maxPlayers: 3", "maxPlayers: 1") });
    server = await hostHere(folder, {});
    const games = await Promise.all((await crowd(server.url, 12)).map((game) => go(game, "cave")));
    assert.equal(new Set(games.map(({ room }) => room.roomId)).size, 12);
  });

  it("goes on in an overload, while newcomers are refused", async () => {
    server = await hostHere(islesFolder(), { guards: { overloadSeconds: 0 } });
    const game = await visit(server.url);
    status.overloaded = true;
    await assert.rejects(new Client(server.url).create("isles"), { code: 503, message: /too busy/ });
    assert.equal((await go(game, "cave")).mapName, "cave");
  });

  it("passes over a room whose process is busy, but opens only one more", async () => {
    server = await hostHere(islesFolder(), {});
    const [first, second, third] = await crowd(server.url, 3);
    const answerBusy = async () => ({ refusal: { code: 503, message: "Too busy." } });
    const cave = matchMaker.getLocalRoomById((await go(first, "cave")).room.roomId);
    cave.expectVisitor = answerBusy;
    assert.notEqual((await go(second, "cave")).room.roomId, cave.roomId);

    cave.constructor.prototype.expectVisitor = answerBusy;
    await third.fire("go", { map: "pit" });
    await until(() => third.me.params.failed === "pit");
    assert.equal((await matchMaker.query()).filter(({ metadata }) => metadata.map === "pit").length, 1);
    assert.ok(server.logs().some(({ msg }) => msg.endsWith("Too busy.")));
  });

  it("opens no more rooms for an address than its limit, and one for the room that is left", async () => {
    server = await hostHere(islesFolder(), { guards: { trustProxy: ["loopback"], maxRoomsPerAddress: 2 } });
    const join = (address) => new Client(server.url, { headers: { "X-Forwarded-For": address } }).joinOrCreate("isles");
    const [rooms, seated] = [[], []];
    for (const [index, last] of [1, 1, 1, 1, 2].entries()) {
      rooms.push(await join(`203.0.113.${last}`));
      rooms[index].onMessage("*", (type) => type === "travel" && seated.push(index));
    }
    rooms.forEach((room, index) => room.send("fire", { name: "go", fields: { map: "cave", party: `party ${index}` } }));
    const refusals = () => server.logs().filter(({ msg }) => /could not travel.*max-rooms-per-address/.test(msg));
    await until(() => seated.length + refusals().length === rooms.length);
    assert.deepEqual([seated.length, seated.includes(4)], [3, true]);
  });

  it("does not take a map with too many NPCs for a failure of the store", async () => {
    const state = write({});
    server = await hostHere(islesFolder(), { state });
    const game = await go(await visit(server.url), "cave");
    await game.leave();
    await server.stop();
    server = await hostHere(islesFolder(), { state, maxNpcs: 0 });
    const joining = new Client(server.url).joinOrCreate("isles", { guestKey: game.guestKey });
    await assert.rejects(joining, { code: 503, message: /max-npcs/ });
  });

  it("counts a room and a character from before the game named its maps as of the first", async () => {
    const state = write({});
    const oneMap = {
      "room.yaml": (text) => text.replace(/maps:\n( {2}.*\n)+/, "map: town.tmj\n").replace("module: code.mjs", ""),
    };
    const noTravel = { "hero.yaml": (text) => text.replace(/.*travel:.*\n/, "") };
    server = await hostHere(islesFolder({ ...oneMap, ...noTravel }), { state });
    const { url } = server;
    const [game, away] = await crowd(url, 2);
    for (let frame = 0; frame < 3; frame++) away.send({ moveX: 1 });
    await until(() => away.me.x === 84);
    await away.leave();
    await server.stop();
    server = await hostHere(islesFolder(), { state, port: Number(new URL(url).port) });
    await until(() => game.statuses.at(-1) === "playing");
    const back = await visit(url, { guestKey: away.guestKey });
    assert.deepEqual([game.mapName, back.mapName, back.me.x], ["town", "town", 84]);
    await go(await go(back, "cave"), "town");
    assert.equal(back.room.roomId, game.room.roomId);
  });
});
