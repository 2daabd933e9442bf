import assert from "node:assert/strict";
import { CloseCode, Protocol } from "@colyseus/core";
import { InputEncoder } from "@colyseus/schema/input";
import fc from "fast-check";
import { Input } from "tickstate/protocol";
import { FrameQueue } from "../../dist/src/game/room/input.js";
import { joinRoom, serveArena, stopAll } from "../support/processes.js";
import { forAll, upTo } from "../support/generated/properties.js";
import { until } from "../support/wait.js";

const axis = fc.integer({ min: -128, max: 127 });
const change = fc.record(
  {
    moveX: axis,
    moveY: axis,
    buttons: fc.nat(0xffff),
    aim: fc.nat(0xffff),
    moment: fc.nat(0xffffffff),
    pointerX: fc.integer(),
    pointerY: fc.integer(),
  },
  { requiredKeys: [], noNullPrototype: true },
);

describe("A queue of frames", () => {
  // If this fails after an upgrade of Colyseus, its format has changed, and src/game/input.ts must follow.
  it("gives what Colyseus's encoder was given, within each field's range", () =>
    forAll(upTo(30, fc.tuple(change, fc.boolean())), 200, (steps) => {
      const input = new Input({ moveX: 0, moveY: 0, buttons: 0 });
      const encoder = new InputEncoder(input);
      const queue = new FrameQueue();
      const waiting = [];
      for (const [fields, isTaken] of steps) {
        const { moveX, moveY, buttons, aim = 0, moment = 0, pointerX, pointerY } = Object.assign(input, fields);
        assert.equal(queue.read(Buffer.from(encoder.encode()), 0), true);
        waiting.push({
          moveX: Math.sign(moveX),
          moveY: Math.sign(moveY),
          buttons,
          aim: aim % 360,
          moment,
          pointerX,
          pointerY,
        });
        if (isTaken) assert.deepEqual(queue.next(), waiting.shift());
        assert.deepEqual(queue.peek(), waiting);
      }
      assert.equal(queue.used, steps.length - waiting.length);
    }));

  it("drops the oldest of more than 128, and counts it as used", () => {
    const queue = new FrameQueue();
    for (let buttons = 0; buttons < 200; buttons++) queue.read(Buffer.of(130, buttons, 0), 0);
    assert.deepEqual([queue.size, queue.used, queue.next().buttons, queue.peek().at(-1).buttons], [128, 72, 72, 199]);
  });

  it("refuses an unknown field and a value that is cut off, and takes a deleted field as 0", () => {
    const queue = new FrameQueue();
    const read = (...bytes) => queue.read(Buffer.from(bytes), 0);
    assert.deepEqual([read(135, 1), read(130, 1), read(255, 1), queue.size], [false, false, false, 0]);
    assert.deepEqual([read(255, 0, 128, 1), read(64)], [true, true]);
    assert.deepEqual([queue.next().moveX, queue.next().moveX], [1, 0]);
  });
});

for (const env of [{}, { COLYSEUS_LATENCY: "20" }]) {
  describe(`A game's inputs${env.COLYSEUS_LATENCY ? ", with simulated latency," : ""}`, () => {
    after(stopAll);

    it("move its player, and one that cannot be read closes the client with the reason", async () => {
      const room = await joinRoom((await serveArena(["--npcs=0"], env)).url);
      room.reconnection.enabled = false;
      const me = await until(() => room.state.entities?.get(room.sessionId));
      const input = room.input();
      input.data.moveX = -1;
      await until(() => (input.send(), new Promise((resolve) => setTimeout(() => resolve(me.facing === -1), 33))));
      room.connection.send(Uint8Array.of(Protocol.ROOM_INPUT_RELIABLE, 133, 1));
      assert.deepEqual(await room.left, { code: CloseCode.WITH_ERROR, reason: "A frame could not be read." });
    });
  });
}
