import assert from "node:assert/strict";
import { connect } from "tickstate/client";
import { play, serve, stopAll, TOKEN } from "../support/processes.js";
import { startProxy } from "../support/proxy.js";
import { delay, sendPaced, times, until } from "../support/wait.js";

const response = (status, body) =>
  `HTTP/1.1 ${status} No\r\nConnection: close\r\nContent-Type: application/json\r\n\r\n${JSON.stringify(body)}`;
const UNAVAILABLE = response(503, { code: 503, error: "Not now." });

describe("connect()", () => {
  const games = [];
  let server;
  before(async () => (server = await serve(["rooms/arena", "rooms/dice", "--npcs=0"])));
  afterEach(() => Promise.all(games.splice(0).map((game) => game.leave())));
  after(stopAll);

  function watch(game) {
    const seen = { statuses: [], reasons: [], entered: [], effects: [] };
    game.onStatus((status, reason) => (seen.statuses.push(status), seen.reasons.push(reason)));
    game.onTransition(({ entity, to }) => entity === game.me && seen.entered.push(to));
    game.onEffect(({ to }) => seen.effects.push(to));
    games.push(game);
    return seen;
  }

  async function through({ port } = server, name = "arena", options = {}) {
    const proxy = await startProxy(port);
    const game = await connect(proxy.url, name, { create: true, ...options });
    const seen = watch(game);
    return { proxy, game, ...seen, isBack: (count = 1) => until(() => seen.statuses.length === 2 * count) };
  }

  const friendOf = (game, { url } = server) => play(url, { method: "joinById", name: game.room.roomId });

  it("comes back from each drop as the same player, with its maps and listeners, and predicts again", async () => {
    const { proxy, game, statuses, reasons, entered, effects, isBack } = await through();
    const friend = await friendOf(game);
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

  it("notices a silent socket, rejects the command that it swallowed, and never sends that again", async () => {
    const { proxy, game, reasons, isBack } = await through(server, "dice", { name: "Ada" });
    const before = [...game.me.states];
    proxy.blackHole();
    await assert.rejects(game.fire("ready"), /connection closed/);
    await isBack();
    const { tick } = game;
    await until(() => game.tick > tick + 2);
    assert.deepEqual([reasons[0], game.me.name, game.me.states], ["The server has gone silent.", "Ada", before]);
    assert.equal(await game.fire("ready"), true);
  });

  it("takes neither a paused room nor a stall of its own for silence", async () => {
    const { game, statuses } = await through();
    await game.room.request("admin", { op: "open", token: TOKEN });
    game.room.onMessage("inspection", () => {});
    await game.room.request("admin", { op: "pause", token: TOKEN });
    await until(() => game.paused);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2800);
    await delay(2800);
    assert.deepEqual(statuses, []);
  });

  it("retries after a 503, a proxy's own 522, a refused socket, and a socket or request with no answer", async () => {
    const troubles = [
      ["POST", UNAVAILABLE],
      ["POST", response(522, { error: "The origin timed out." })],
      ["GET", response(502, {})],
      ["POST", ""],
      ["GET", ""],
    ];
    const tries = troubles.map(async ([method, reply]) => {
      const { proxy, statuses, isBack } = await through();
      let met = 0;
      proxy.intercept((request) => (request.startsWith(method) && met++ === 0 ? reply : undefined));
      proxy.cut();
      await isBack();
      assert.deepEqual([statuses, met > 1], [["reconnecting", "playing"], true]);
    });
    await Promise.all(tries);
  });

  it("is back as the same player after a cut of seven eighths of the seat's time", async () => {
    const { proxy, game, statuses, isBack } = await through(await serve(["--npcs=0", "--reconnect-seconds=12"]));
    const { ref } = game.me;
    proxy.intercept(() => UNAVAILABLE);
    proxy.cut();
    await delay(10500);
    proxy.intercept(undefined);
    await isBack();
    assert.deepEqual([statuses, game.me.ref], [["reconnecting", "playing"], ref]);
  });

  it("sends nothing while it reconnects, and can be left then", async () => {
    const { proxy, game, statuses, reasons } = await through(server, "dice");
    const walker = await through();
    for (const each of [proxy, walker.proxy]) {
      each.intercept(() => UNAVAILABLE);
      each.cut();
    }
    await until(() => game.status === "reconnecting" && walker.game.status === "reconnecting");
    walker.game.send({ jump: true });
    assert.deepEqual([walker.effects, walker.game.scene().entities[0].y], [[], 576]);
    await assert.rejects(game.fire("ready"), /not sent/);
    await game.leave();
    await delay(50);
    const { length } = proxy.requests;
    await delay(600);
    assert.deepEqual([statuses, reasons[1]], [["reconnecting", "ended"], "You left the room."]);
    assert.equal(proxy.requests.length, length);
  });

  it("gives up its seat on leaving, and does not wait for a silent server", async () => {
    const { game, statuses } = await through();
    const friend = await friendOf(game);
    await until(() => friend.entities.size === 2);
    await game.leave();
    await until(() => friend.entities.size === 1, 5000);
    const silent = await through();
    silent.proxy.blackHole();
    await silent.game.leave();
    assert.deepEqual([statuses, silent.statuses], [["ended"], ["ended"]]);
  });

  it("ends when the room is gone, when the server shuts down, and when it stays away for the seat's time", async () => {
    const other = await serve(["--npcs=0", "--drain-seconds=0"]);
    const [moved, told, lost, kept] = await Promise.all([through(), through(other), through(), through()]);
    moved.proxy.retarget(other.port);
    moved.proxy.cut();
    await until(() => moved.game.status === "ended");
    other.child.kill("SIGTERM");
    await other.exit;
    Object.assign(kept.game.info, { reconnectSeconds: 0.2, kept: true });
    Object.assign(lost.game.info, { reconnectSeconds: 0.5 });
    for (const { proxy } of [kept, lost]) {
      proxy.retarget(other.port);
      proxy.cut();
    }
    await until(() => lost.game.status === "ended");
    kept.proxy.retarget(server.port);
    await kept.isBack();
    assert.deepEqual(
      [moved, told, lost, kept].map(({ statuses, reasons }) => [...statuses, reasons.at(-1)]),
      [
        ["reconnecting", "ended", "The room has ended, or no longer holds this seat."],
        ["ended", "The server has shut down."],
        ["reconnecting", "ended", "The server could not be reached for 0.5 s."],
        ["reconnecting", "playing", undefined],
      ],
    );
  });

  it("comes back after a guard has closed its socket", async () => {
    const { game, reasons, isBack } = await through();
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
  });

  it("attach() has a status too, which follows the SDK's reconnection", async () => {
    const proxy = await startProxy(server.port);
    const game = await play(proxy.url, { method: "create" });
    const { statuses } = watch(game);
    const friend = await friendOf(game);
    proxy.cut();
    await until(() => statuses.length === 2);
    proxy.cut();
    await until(() => game.status === "reconnecting");
    await game.leave();
    await until(() => friend.entities.size === 1, 5000);
    assert.deepEqual(statuses, ["reconnecting", "playing", "reconnecting", "ended"]);
  });
});
