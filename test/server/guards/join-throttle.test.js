import assert from "node:assert/strict";
import { setImmediate as nextTurn } from "node:timers/promises";
import { joinThrottle } from "../../../dist/src/server/guards/join-throttle.js";

describe("The throttle for joins", () => {
  const upTo = (count) => Array.from({ length: count }, (_, i) => i);

  it("lets eight through in each turn of the event loop, in order, and the next at once when it is idle", async () => {
    const [inTurn, done] = [joinThrottle(), []];
    for (const i of upTo(20)) inTurn(() => done.push(i));
    for (const count of [8, 16, 20, 20]) {
      assert.deepEqual(done, upTo(count));
      await nextTurn();
    }
    inTurn(() => done.push(20));
    assert.equal(done.length, 21);
  });

  it("keeps no more than 1,024 waiting", () => {
    const [inTurn, done] = [joinThrottle(), []];
    for (const i of upTo(2000)) inTurn(() => done.push(i));
    assert.deepEqual(done, upTo(2000 - 1024));
  });
});
