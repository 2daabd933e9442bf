import { basename } from "node:path";
import { matchMaker, Room } from "@colyseus/core";
import { mountGame } from "tickstate/game";
import { host } from "tickstate/server";
import { log } from "../../dist/src/server/log.js";
import { ARENA } from "./files.js";
import { stopAll, TOKEN } from "./processes.js";

log.level = "silent";

/**
 * Returns a call that hosts a game and its page in this process, with the options of `mountGame`. Its rooms tick by
 * the clock, and `step` runs further ticks at once. The server is closed after each test, or with `after` as the hook,
 * after the suite.
 */
export function useHost(closeHook = afterEach) {
  let hosted, name;
  closeHook(async () => {
    await stopAll();
    await hosted?.drain();
    // Colyseus keeps room types from one server to the next.
    matchMaker.removeRoomType(name);
    hosted = undefined;
  });

  return async (folder = ARENA, options = {}) => {
    hosted = await host({}, { port: 0, adminToken: TOKEN });
    const { server, port } = hosted;
    name = basename(folder);
    const { klass } = await mountGame(server, folder, { name, path: "/", ...options });
    const steps = [];
    // A subclass that was defined in its place would be guarded twice.
    klass.prototype.setFixedTimestep = function (step, rate) {
      steps.push(step);
      Room.prototype.setFixedTimestep.call(this, step, rate);
    };
    return {
      url: `http://127.0.0.1:${port}`,
      port,
      step(ticks) {
        for (let tick = 0; tick < ticks; tick++) for (const step of steps) step();
      },
    };
  };
}
