import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { assertCovered } from "../../dist/loadtest/bench/wide/case.js";
import { casesOf } from "../../dist/loadtest/bench/wide/names/field.js";
import { ROOT } from "../support/files.js";

describe("The wide benchmark", () => {
  it("has a case for each command, sense, action and function, and runs those that words choose", async () => {
    const args = [join(ROOT, "dist/loadtest/bench/wide/main.js"), "--quick", "strike,restore", "top,crowd"];
    const { stdout } = await promisify(execFile)(process.execPath, args);
    const timed = [...stdout.split("The worst")[0].matchAll(/^([a-z ]+?) +[\d,]+ NPCs +[\d.]+ [mµ]s/gm)];
    assert.deepEqual(
      timed.map(([, name]) => name),
      ["restore in a crowd", "strike yaml top", "strike code top"],
    );
  });

  it("fails for a name with no case, and for a case that changes nothing", async () => {
    assert.throws(() => assertCovered("sense", ["hp", "smell"], ["hp"]), /no case for the sense smell/);
    const [stopping] = casesOf({ stop: { yaml: "stop" } });
    await assert.rejects(stopping.measure(stopping.sizes[0]), /It changed nothing/);
  });
});
