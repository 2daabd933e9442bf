import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { connect } from "../../../src/client/index.js";
import { startServer } from "../../processes.js";
import { CLI, PATIENT } from "../support.js";
import { bySize, type Case, FRAME_MS, type Group, median, sizesFrom, TICK_MS } from "./case.js";
import { GAME, writeGame } from "./game.js";

const FRAMES = 75;
/** The whole map is in the view of a player anywhere on it. */
const TILES = 21 * 21;

/** Plays against a real server, and times each call. The median is not moved by another process's turn on the core. */
const played = bySize(async (npcs) => {
  const folder = writeGame({ kinds: 10, tiles: TILES, npcs });
  const { url, stop } = await startServer(CLI, ["serve", folder, "--port=0", PATIENT]);
  const times = { patch: [] as number[], prediction: [] as number[], scene: [] as number[] };
  const timed = <T>(all: number[], work: () => T): T => {
    const start = performance.now();
    const result = work();
    all.push(performance.now() - start);
    return result;
  };
  try {
    const game = await connect(url, GAME);
    const { events } = game.room.connection;
    const receive = events.onmessage!;
    events.onmessage = (message: unknown) => timed(times.patch, () => receive(message));
    const [firstTick, places] = [game.tick, new Set<number>()];
    for (let frame = 0; frame < FRAMES; frame++) {
      const controls = { moveX: frame % 20 < 10 ? 1 : -1, moveY: frame % 14 < 7 ? 1 : -1 };
      timed(times.prediction, () => game.send(controls));
      places.add(game.predicted.x + game.predicted.y);
      assert.equal(timed(times.scene, () => game.scene()).entities.length, 1 + npcs);
      await delay(TICK_MS);
    }
    assert.ok(game.tick > firstTick && places.size > 1 && game.unpredictable === undefined);
    await game.leave();
  } finally {
    await stop();
  }
  return times;
});

export const client: Group = {
  title: "the median time of one patch, of one predicted frame, and of scene()",
  cases: (["patch", "prediction", "scene"] as const).map((name): Case => ({
    name,
    sizes: sizesFrom(20),
    unit: "in view",
    budgetMs: FRAME_MS,
    measure: async (npcs) => ({ ms: median((await played(npcs))[name]) }),
  })),
};
