import assert from "node:assert/strict";
import { ClientState } from "@colyseus/core";
import { loadGame } from "tickstate/content";
import { FrameQueue } from "../../dist/src/game/room/input.js";
import { Session } from "../../dist/src/game/room/session.js";
import { ARENA } from "../support/files.js";

describe("A game's serializer", () => {
  // Some versions of the C# SDK insert a string that is added to an array again, which shifts every later index.
  it("does not repeat the names of buttons and states to a client that joins before the first patch", async () => {
    const options = { npcs: 0, maxInView: 512, queueOf: () => new FrameQueue(), onFault: assert.fail };
    const session = new Session(await loadGame(ARENA), options);
    await session.ready;
    session.join("ada");
    const { serializer, state } = session;
    const frames = [];
    const client = { sessionId: "ada", state: ClientState.JOINED, raw: (frame) => frames.push(frame) };
    frames.push(serializer.getFullState(client, { sNow: 0 }));
    session.beforePatch(() => false);
    serializer.applyPatches([client], state, { sNow: 0 });

    const framesWith = (text) => frames.map((frame) => frame.includes(text));
    for (const name of ["cancel", "idle"]) assert.deepEqual(framesWith(name), [true, false], name);
    assert.ok(frames[1].includes("ada"));
  });
});
