import assert from "node:assert/strict";
import { connect, spectate } from "tickstate/client";
import { play, serveHere, stopAll } from "../support/processes.js";
import { startProxy } from "../support/proxy.js";
import { sendPaced, times, until } from "../support/wait.js";
import { friendOf, leaveAll, through, watch } from "./connections.js";

describe("connect()", () => {
  let server;
  before(async () => (server = await serveHere(["rooms/arena", "rooms/dice", "--npcs=0"])));
  afterEach(leaveAll);
  after(stopAll);

  it("comes back from each drop as the same player, with its maps and listeners, and predicts again", async () => {
    const { proxy, game, statuses, reasons, entered, effects, isBack } = await through(server);
    const friend = await friendOf(game, server);
    const other = await until(() => game.entities.get(friend.me.id));
    const { me, entities, room } = game;
    for (const round of [1, 2, 3]) {
      await sendPaced(game, [...times(5, { moveX: 1 }), ...times(5)]);
      await until(() => entered.length === 2 * round);
      proxy.cut();
      await isBack(round);
    }
    assert.deepEqual(statuses, times(3, ["reconnecting", "playing"]).flat());
    assert.deepEqual(reasons.slice(0, 2), ["The connection was lost (code 1006).", undefined]);
    assert.ok(game.me === me && game.entities === entities && entities.get(other.id) === other && game.room !== room);
    assert.deepEqual([entered, effects], times(2, times(3, ["walk", "idle"]).flat()));
    game.send({ moveX: 1 });
    assert.deepEqual([me.x, game.predicted.x, game.corrections], [1660, 1664, 0]);
  });

  it("comes back after a guard has closed its socket", async () => {
    const { game, reasons, isBack } = await through(server);
    game.room.connection.send(new Uint8Array([31]));
    await isBack();
    assert.deepEqual([game.status, reasons[0]], ["playing", "Protocol code 31 is not accepted."]);
  });

  it("joins a room by its id, and says what is wrong with a join", async () => {
    const { game } = await through(server, "dice");
    const second = await connect(server.url, "dice", { roomId: game.room.roomId, name: "Bo" });
    watch(second);
    await until(() => game.players.get(second.me.id)?.name === "Bo");
    await assert.rejects(connect(server.url, "dice", { roomId: "nowhere" }), /"nowhere" not found/);
    await assert.rejects(connect(server.url, "dice", { kind: "wizard" }), /wizard/);
    await assert.rejects(connect(server.url, "dice", { code: "1234" }), /"code" is for the shared code/);
    await assert.rejects(connect(server.url, "dice", { roomId: "a", create: true }), /not both/);
    await assert.rejects(connect(server.url, "dise"), { code: 520, message: /^The server has no game "dise"/ });
    await assert.rejects(connect(server.url), /needs the name of a game/);
    await assert.rejects(connect(new URL(server.url).host, "dice"), /Give an address such as http:/);
  });

  it("spectate() watches a room by its id alone", async () => {
    const { game } = await through(server, "dice");
    const spectator = await spectate(server.url, game.room.roomId);
    watch(spectator);
    assert.deepEqual([spectator.isSpectator, [...spectator.players.keys()]], [true, [game.me.id]]);
    await assert.rejects(spectate(server.url), /needs the id of a room/);
  });

  it("attach() has a status too, which follows the SDK's reconnection", async () => {
    const proxy = await startProxy(server.port);
    const game = await play(proxy.url, { method: "create" });
    const { statuses } = watch(game);
    const friend = await friendOf(game, server);
    proxy.cut();
    await until(() => statuses.length === 2);
    proxy.cut();
    await until(() => game.status === "reconnecting");
    await game.leave();
    await until(() => friend.entities.size === 1, 5000);
    assert.deepEqual(statuses, ["reconnecting", "playing", "reconnecting", "ended"]);
  });
});
