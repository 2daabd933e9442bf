import assert from "node:assert/strict";
import { join } from "node:path";
import { Client } from "@colyseus/sdk";
import { abandon } from "../../../dist/src/client/connection/socket.js";
import { need, ROOT, write } from "../../support/files.js";
import { leaveAll, stay, tallyFolder } from "../../support/kept.js";
import { freePort, joinRoom, listening, serve, start, stopAll, WITHOUT_PM2 } from "../../support/processes.js";
import { until } from "../../support/wait.js";

describe("An overloaded process", () => {
  const startBusy = async (...args) => {
    const script = join(ROOT, "test/server/guards/busy-server.js");
    return listening(start(process.execPath, [...WITHOUT_PM2, script, String(await freePort()), ...args]));
  };
  const overload = async (server, room) => {
    room.send("tickMs", 45);
    await until(() => server.stderr.includes("takes no new players"));
  };
  const portOf = (room) => Number(new URL(room.connection.url).port);
  afterEach(() => (leaveAll(), stopAll()));

  it("refuses newcomers, lets a dropped player back, and opens again", async () => {
    const server = await startBusy();
    const [room, dropped] = [await joinRoom(server.url), await joinRoom(server.url)];
    const client = new Client(server.url);
    const { data: seat } = await client.http.post("/matchmake/join/arena", { body: {} });
    abandon(dropped, "Dropped.");
    await overload(server, room);

    const refused = { code: 503, message: /The server is full/ };
    await Promise.all([
      ...["joinOrCreate", "create"].map((method) => assert.rejects(joinRoom(server.url, { method }), refused)),
      assert.rejects(client.consumeSeatReservation(seat), refused),
    ]);
    const back = await client.reconnect(dropped.reconnectionToken);
    back.reconnection.enabled = false;
    assert.equal(back.sessionId, dropped.sessionId);
    assert.match(await server.metrics(), /^tickstate_overloaded 1$/m);

    room.send("tickMs", 0);
    await until(() => server.stderr.includes("on time again"));
    assert.equal((await joinRoom(server.url)).roomId, room.roomId);
  });

  it("slows only the room whose game burns time, and names it until it recovers", async () => {
    const code = `
      let ms = 0;
      export const actions = {
        burn() { for (const end = performance.now() + ms; performance.now() < end; ); },
        heat() { ms = 200 - ms; },
      };`;
    const transitions = (to) => [{ on: "flip", to, do: ["heat"] }];
    const states = {
      cool: { transitions: transitions("hot") },
      hot: { update: ["burn"], transitions: transitions("cool") },
    };
    const folder = tallyFolder({ code, commands: ["flip"], player: { machine: { triggers: ["flip"], states } } });
    const server = await serve([folder]);
    const [slow, neighbour] = [
      await stay(server.url, "tally", { create: true }),
      await stay(server.url, "tally", { create: true }),
    ];
    const { roomId } = slow.room;
    await slow.fire("flip");
    const line = await until(() => server.stderr.split("\n").find((line) => line.includes("cannot keep up")));
    assert.deepEqual([JSON.parse(line).room, JSON.parse(line).game], [roomId, "tally"]);
    assert.deepEqual((await server.metrics()).match(/(?<=^tickstate_slow_room_tick_seconds)\S+/gm), [
      `{room="${roomId}",game="tally"}`,
    ]);
    const [slowFrom, neighbourFrom] = [slow.tick, neighbour.tick];
    await until(() => slow.tick >= slowFrom + 8);
    // Each slow tick lasts six of the neighbour's.
    assert.ok(neighbour.tick - neighbourFrom >= 5 * 8, `${neighbour.tick - neighbourFrom} ticks`);

    await slow.fire("flip");
    await until(() => server.stderr.includes("keeps up again"));
    assert.doesNotMatch(await server.metrics(), /^tickstate_slow_room/m);
    assert.deepEqual([slow.statuses, neighbour.statuses], [[], []]);
  });

  it("sends newcomers to another in its cluster", async function () {
    const program = need(this, "redis-server", "redis-server");
    const port = await freePort();
    const redis = start(program, ["--port", String(port), "--bind", "127.0.0.1", "--save", "", "--dir", write({})]);
    await until(() => redis.stdout.includes("Ready to accept"));
    const servers = await Promise.all([1, 2].map(() => startBusy(`redis://127.0.0.1:${port}`)));
    const room = await joinRoom(servers[0].url);
    const [busy, idle] = portOf(room) === servers[0].port ? servers : servers.reverse();
    await overload(busy, room);

    assert.equal(portOf(await joinRoom(busy.url)), idle.port);
    for (const { url } of [busy, idle, idle])
      assert.equal(portOf(await joinRoom(url, { method: "create" })), idle.port);
    assert.equal(portOf(await joinRoom(idle.url)), idle.port);
    await assert.rejects(joinRoom(idle.url, { method: "joinById", name: room.roomId }), /The server is full/);
  });
});
