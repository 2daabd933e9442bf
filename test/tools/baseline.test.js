import assert from "node:assert/strict";
import { Client } from "@colyseus/sdk";
import { startServer } from "../../dist/loadtest/processes.js";
import { until } from "../support/wait.js";

const [JUMP, FIRE] = [2, 8];

describe("The baseline room", () => {
  it("plays the arena: a player jumps and lands, its shots fly and hurt, and NPCs hit back", async () => {
    const server = await startServer(new URL("../../dist/loadtest/baseline/server.js", import.meta.url), [200, 30, 2]);
    const room = await new Client(server.url).joinOrCreate("baseline");
    room.reconnection.enabled = false;
    const input = room.input();
    const sender = setInterval(() => input.send(), 16);
    try {
      const me = await until(() => room.state.entities?.get(room.sessionId));
      const npcs = () => [...room.state.entities.values()].filter(({ kind }) => kind > 0);
      const hpAtFirst = new Map(npcs().map((npc) => [npc, npc.hp]));
      assert.equal(new Set(npcs().map(({ kind }) => kind)).size, 5);

      input.data.buttons = JUMP;
      await until(() => me.y < 500);
      await until(() => me.y === 576);
      Object.assign(input.data, { buttons: FIRE, moveX: 1 });
      const shot = await until(() => [...(room.state.shots?.values() ?? [])][0]);
      const fired = shot.toJSON();
      await until(() => ![...room.state.shots.values()].includes(shot));
      assert.deepEqual(shot.toJSON(), fired, "a shot is sent once");
      assert.ok(npcs().every(({ x }) => Number.isInteger(x)));
      await until(() => npcs().some((npc) => npc.hp < hpAtFirst.get(npc)));
      input.data.buttons = 0;
      await until(() => me.hp < 100);
    } finally {
      clearInterval(sender);
      await room.leave();
      await server.stop();
    }
  });
});
