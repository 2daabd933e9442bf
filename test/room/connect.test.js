import assert from "node:assert/strict";
import { connect } from "tickstate/client";
import { play, serve, stopAll } from "../support/processes.js";
import { startProxy } from "../support/proxy.js";
import { sendPaced, times, until } from "../support/wait.js";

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
});
