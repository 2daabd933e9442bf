import assert from "node:assert/strict";
import { Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { mountGame } from "tickstate/game";
import { guardServer } from "tickstate/server";
import { write } from "../../support/files.js";
import { captureLog, hostHere, leaveAll, leavesFile, stay, tallyFolder } from "../../support/kept.js";
import { freePort } from "../../support/processes.js";
import { until } from "../../support/wait.js";

describe("A server made with guardServer", () => {
  it("restores no more rooms than maxRooms, and the next once there is space", async () => {
    const [folder, state, port] = [tallyFolder(), write({}), await freePort()];
    process.env.LEAVES = leavesFile().path;
    const first = await hostHere(folder, { port, state });
    const games = await Promise.all([1, 2, 3].map(() => stay(first.url, "tally", { create: true })));
    await first.stop();

    const { logs, restore } = captureLog();
    const restored = () => logs.filter(({ msg }) => msg === "Room restored.").length;
    const server = new Server({ transport: new WebSocketTransport(), greet: false, gracefullyShutdown: false });
    try {
      await mountGame(server, folder, { state });
      guardServer(server, { maxRooms: 2 });
      await server.listen(port, "127.0.0.1");
      await until(() => games.filter((game) => game.isBack()).length >= 2);
      assert.equal(restored(), 2);
      await games.find((game) => game.isBack()).leave();
      await until(() => restored() === 3);
    } finally {
      leaveAll();
      await server.gracefullyShutdown(false);
      server.removeRoomType("tally");
      restore();
    }
  });
});
