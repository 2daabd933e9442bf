import assert from "node:assert/strict";
import { Client } from "@colyseus/sdk";
import { syncedParams } from "tickstate/protocol";
import { predictSmith } from "../../dist/rooms/workshop/client.js";
import { IDLE } from "../../dist/rooms/workshop/smith.js";
import { ROOT } from "../support/files.js";
import { CLI, run } from "../support/processes.js";
import { startProxy } from "../support/proxy.js";
import { sendPaced, times, until } from "../support/wait.js";
import { useWorkshop } from "./workshop-server.js";

describe("The hand-written workshop room, in real time,", () => {
  let port, client, controls;
  useWorkshop((joined) => ({ port, client, controls } = joined));

  it("takes a load test with its bot", async () => {
    const flags = "--server rooms/workshop/server.ts --room workshop --bot rooms/workshop/bot.ts --clients 3";
    const budgets = "--seconds 1 --warmup 0 --budget-bytes 20000 --budget-p99 1000";
    const { code, output } = await run(process.execPath, [CLI, "loadtest", ...`${flags} ${budgets}`.split(" ")], {
      cwd: ROOT,
    });
    assert.equal(code, 0, output);
  });

  describe("with a predicting client 200 ms away", () => {
    let room, me;
    const play = (frames) =>
      sendPaced({ send: (frame) => (me.predict.tick(), me.send({ ...IDLE, ...frame })) }, frames);
    const confirmed = () => until(() => (me.predict.tick(), room.input().pendingCount === 0));

    beforeEach(async () => {
      const proxy = await startProxy(port, { delay: 90, jitter: 20 });
      room = await new Client(proxy.url).joinById(client.roomId);
      await until(() => room.state.figures?.get(room.sessionId));
      me = predictSmith(room);
    });
    afterEach(() => room.leave());

    it("answers at once, and is never corrected in undisturbed play", async () => {
      me.send({ ...IDLE, moveX: 1 });
      assert.deepEqual([me.predicted.x, me.predicted.state, me.figure.x], [4, "walking", 0]);
      const blow = (frames) => [...times(frames, { hammer: true }), ...times(8, { moveY: 1 })];
      // Stopping takes one frame, so the first hold is one too short.
      await play([...times(14, { moveX: 1 }), ...blow(15), ...blow(16), ...times(3)]);
      await confirmed();
      assert.equal(me.corrections, 0);
      assert.deepEqual(me.predicted, { x: 60, y: 32, state: "standing", bruises: 0 });
      assert.deepEqual([me.figure.x, me.figure.y], [60, 32]);
      assert.equal(client.state.figures.get(room.sessionId).saved, undefined);
    });

    it("is corrected once for another's blow, whose damage everyone is sent", async () => {
      await Promise.all([
        sendPaced(controls, [...times(15, { hammer: true }), {}]),
        play([...times(3, { moveX: 1 }), ...times(57)]),
      ]);
      await confirmed();
      assert.equal(me.corrections, 1);
      assert.deepEqual(me.predicted, { x: 12, y: 0, state: "standing", bruises: 28 });
      const { kinds, figures } = client.state;
      assert.deepEqual(syncedParams(kinds, figures.get(room.sessionId).states), { bruises: 28 });
    });
  });
});
