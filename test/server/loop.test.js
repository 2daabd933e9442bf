import assert from "node:assert/strict";
import { Room } from "@colyseus/core";
import { runTicks } from "tickstate/server";
import { delay, until } from "../support/wait.js";

describe("Rooms that use runTicks", () => {
  it("go on, with their timers, when the system clock is set back", async () => {
    const { now } = Date;
    let [offset, ticks, hasRung] = [0, 0, false];
    Date.now = () => now() + offset;
    const room = new Room();
    try {
      room.autoDispose = false;
      room.__init();
      runTicks(room, { tickRate: 60, tick: () => ticks++ });
      room.clock.setTimeout(() => (hasRung = true), 30);
      offset = -3_600_000;
      await until(() => ticks > 3 && hasRung, 5000);
    } finally {
      Date.now = now;
      clearInterval(room._simulationInterval);
    }
  });

  it("tick in one turn of the event loop, however far apart they started, until they are done", async () => {
    let turn = 0;
    const turns = [[], []];
    const rooms = [];
    for (const own of turns) {
      const room = new Room();
      room.__init();
      rooms.push(room);
      const tick = () => {
        own.push(turn);
        process.nextTick(() => turn++);
      };
      runTicks(room, { tickRate: 20, tick });
      await delay(20);
    }
    await until(() => turns[1].length >= 8);
    assert.ok(turns[1].filter((one) => turns[0].includes(one)).length >= 4);

    clearInterval(rooms[0]._simulationInterval);
    const [first, second] = turns.map(({ length }) => length);
    await until(() => turns[1].length > second + 2);
    clearInterval(rooms[1]._simulationInterval);
    assert.equal(turns[0].length, first);
  });
});
