import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { ClientState } from "@colyseus/core";
import { Metadata } from "@colyseus/schema";
import { loadGame } from "tickstate/content";
import { FrameQueue } from "../../dist/src/game/room/input.js";
import { Session } from "../../dist/src/game/room/session.js";
import { GameState, Input, SCHEMA_VERSION } from "../../dist/src/protocol/schemas.js";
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

describe("SCHEMA_VERSION", () => {
  it("changes with the schemas", () => {
    const expand = (_key, type) => (typeof type === "function" ? Metadata.getFields(type) : type);
    const digest = createHash("sha256")
      .update(JSON.stringify([GameState, Input], expand))
      .digest("hex")
      .slice(0, 8);
    assert.deepEqual([SCHEMA_VERSION, digest], [2, "3828da32"], "Raise SCHEMA_VERSION, and write the new pair here.");
  });
});
