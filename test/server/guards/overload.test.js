import assert from "node:assert/strict";
import { overloadDetector } from "../../../dist/src/server/guards/overload.js";

describe("Overload", () => {
  const SAMPLES = {
    ".": { ms: 500, msInTicks: 450, droppedTicks: 0 },
    d: { ms: 500, msInTicks: 450, droppedTicks: 3 },
    s: { ms: 20000, msInTicks: 20000, droppedTicks: 600 },
    b: { ms: 900, msInTicks: 50, droppedTicks: 20 },
  };
  for (const [what, samples, expected] of [
    ["starts after 2 s of dropped ticks, and ends after 2 s without", "dddddd.....", "---######--"],
    ["starts when most samples drop ticks", "dd.dd.dd", "-------#"],
    ["is not one long stall, or a few apart", ".sd..s..s.", "----------"],
    ["is not a run of rooms being built", "bbbbbbbb", "--------"],
  ]) {
    it(what, () => {
      const detect = overloadDetector(2);
      assert.equal([...samples].map((name) => (detect(SAMPLES[name]) ? "#" : "-")).join(""), expected);
    });
  }
});
