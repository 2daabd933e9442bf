import assert from "node:assert/strict";
import { Scheduler } from "../../dist/src/server/ticks/scheduler.js";

/** Runs rooms whose ticks cost so many ms for ten seconds of a false clock, which stands still for `stallMs` halfway. */
function simulate(costs, { rates = [], stallMs = 0 } = {}) {
  let now = 0;
  const scheduler = new Scheduler(() => now);
  const rooms = costs.map((cost, index) => {
    const room = { ticks: 0, dropped: 0, longestWait: 0, lastAt: 0 };
    const step = () => {
      room.ticks++;
      if (now > 1000) room.longestWait = Math.max(room.longestWait, now - room.lastAt);
      room.lastAt = now += typeof cost === "function" ? cost(room.ticks) : cost;
    };
    const onDropped = (ticks) => (room.dropped += ticks);
    scheduler.add({ tickRate: rates[index] ?? 30, step, onDropped, isClosed: () => false });
    return room;
  });
  while (now < 10_000) {
    now = Math.max(now, scheduler.dueAt) + 0.01;
    if (now > 5000) [now, stallMs] = [now + stallMs, 0];
    scheduler.runTurn();
  }
  return rooms;
}

describe("The scheduler of ticks", () => {
  for (const [what, slow] of [
    ["one of 40 ms", [40]],
    ["one of 100 ms", [100]],
    ["one of 500 ms", [500]],
    ["four of 15 ms", [15, 15, 15, 15]],
    ["three of 200 ms", [200, 200, 200]],
  ]) {
    it(`drops no tick of twenty light rooms beside ${what}`, () => {
      const rooms = simulate([...slow, ...Array(20).fill(0.3)], { rates: [...slow.map(() => 30), 60, 20] });
      for (const { ticks, dropped } of rooms.splice(0, slow.length)) assert.ok(ticks >= 8 && dropped > 0);
      for (const { dropped, longestWait } of rooms) {
        assert.equal(dropped, 0);
        assert.ok(longestWait < slow[0] + 100, `${longestWait} ms`);
      }
    });
  }

  it("gives a room that is alone all the time there is", () => {
    assert.equal(simulate([50])[0].ticks, 200);
    assert.equal(simulate([(tick) => (tick % 10 === 0 ? 90 : 25)])[0].dropped, 0);
  });

  it("shares too little time evenly among equal rooms, and starves no heavy one", () => {
    const [heavy, ...rooms] = simulate([100, ...Array(50).fill(1)]);
    const ticks = rooms.map((room) => room.ticks);
    assert.ok(Math.max(...ticks) < 1.1 * Math.min(...ticks), String(ticks));
    assert.ok(heavy.ticks >= 5 && heavy.longestWait < 2000, JSON.stringify(heavy));
  });

  it("catches up five ticks after a stall, and counts the rest", () => {
    const [steady, stalled] = [simulate([1])[0], simulate([1], { stallMs: 1000 })[0]];
    assert.deepEqual([stalled.dropped, stalled.ticks], [31 - 5, steady.ticks - stalled.dropped]);
  });
});
