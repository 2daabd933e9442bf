import assert from "node:assert/strict";
import { loadGame } from "tickstate/content";
import { Session } from "../../dist/src/game/room/session.js";
import { tallyFolder } from "../support/kept.js";

describe("A room that is being handed over", () => {
  it("refuses a command, and keeps it out of what is saved", async () => {
    const session = new Session(await loadGame(tallyFolder()), { seed: 1, maxInView: 8, onFault: assert.fail });
    await session.ready;
    session.join("ada");
    session.suspend();
    const before = session.world.save();
    const answer = session.fire("ada", { name: "add" });
    assert.deepEqual(session.world.save(), before);
    assert.match((await answer).error, /moving/);
  });
});
