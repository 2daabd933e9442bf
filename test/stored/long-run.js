import { createHash } from "node:crypto";
import { randomFrames } from "../support/generated/random.js";

/**
 * Two minutes of three players. Every ten seconds it gives the hash of recording format 1, and a
 * digest of what `entities()` shows. Fixtures hold its results, so it must stay as it is.
 */
export function longRun(world, hashWorld) {
  const { tickRate } = world.rules.data;
  const players = ["a", "b", "c"].map((name, index) => [name, randomFrames(tickRate + index)]);
  for (const [name] of players) world.join(name);
  return Array.from({ length: 12 }, () => {
    for (let tick = 0; tick < 10 * tickRate; tick++) world.step(players.map(([name, next]) => [name, next()]));
    const shown = [...world.entities()].map(({ id, x, y, facing, hp, states }) => [id, x, y, facing, hp, states]);
    return `${hashWorld(world)} ${createHash("sha256").update(JSON.stringify(shown)).digest("hex").slice(0, 16)}`;
  });
}
