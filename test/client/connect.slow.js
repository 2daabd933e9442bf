import assert from "node:assert/strict";
import { serve, stopAll, TOKEN } from "../support/processes.js";
import { delay, until } from "../support/wait.js";
import { friendOf, leaveAll, response, through, UNAVAILABLE } from "./connections.js";

describe("connect(), through its real timeouts,", () => {
  let server;
  before(async () => (server = await serve(["rooms/arena", "rooms/dice", "--npcs=0"])));
  afterEach(leaveAll);
  after(stopAll);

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
    const { game, statuses } = await through(server);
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
      const { proxy, statuses, isBack } = await through(server);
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

  it("gives up its seat on leaving, and does not wait for a silent server", async () => {
    const { game, statuses } = await through(server);
    const friend = await friendOf(game, server);
    await until(() => friend.entities.size === 2);
    await game.leave();
    await until(() => friend.entities.size === 1, 5000);
    const silent = await through(server);
    silent.proxy.blackHole();
    await silent.game.leave();
    assert.deepEqual([statuses, silent.statuses], [["ended"], ["ended"]]);
  });

  it("ends when the room is gone, when the server shuts down, and when it stays away for the seat's time", async () => {
    const other = await serve(["--npcs=0", "--drain-seconds=0"]);
    const [moved, told, lost, kept] = await Promise.all([
      through(server),
      through(other),
      through(server),
      through(server),
    ]);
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

  it("sends nothing while it reconnects, and can be left then", async () => {
    const { proxy, game, statuses, reasons } = await through(server, "dice");
    const walker = await through(server);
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
});
