import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { htmlReport } from "../../dist/loadtest/report.js";
import { arenaWith, write } from "../support/files.js";
import { CLI, run, serve, start, stopAll, tickstate, TOKEN } from "../support/processes.js";
import { until } from "../support/wait.js";

const BRIEFLY = ["--seconds=1", "--warmup=0.5", "--clients=4"];

describe("tickstate loadtest", () => {
  afterEach(stopAll);

  it("sweeps a folder beside the baseline, and writes its reports", async () => {
    const [json, html] = ["r.json", "r.html"].map((name) => join(write({}), name));
    const { code, stdout } = await tickstate(
      "loadtest",
      arenaWith({ "room.yaml": (text) => text.replace("tickRate: 30", "tickRate: 40") }, "mine"),
      ...BRIEFLY,
      "--rooms=2",
      "--npcs=200,400",
      "--baseline=200",
      `--json=${json}`,
      `--html=${html}`,
    );
    const { results } = JSON.parse(readFileSync(json, "utf8"));
    assert.deepEqual(
      [code, results.map(({ label, npcs, errors }) => [label, npcs, errors])],
      [
        0,
        [
          ["mine", 200, []],
          ["mine", 400, []],
          ["baseline", 200, []],
        ],
      ],
    );
    for (const { server, bytesPerClient, latencyMs, inView } of results) {
      assert.ok(
        [
          server.tickMs.p99,
          server.cpuMsPerTick,
          server.transitionsPerSecond,
          server.phaseMs.machines,
          bytesPerClient,
          latencyMs.p50,
        ].every((value) => value > 0),
      );
      assert.ok(inView > 80 && inView < 130, String(inView));
    }
    assert.match(stdout, /Tick p99, ms +[\d.]+ +[\d.]+ +[\d.]+\n/);
    const [{ mean, peak }, , ofBaseline] = results.map(({ server }) => server.awakeNpcs);
    assert.ok(mean > 0 && mean <= peak && peak <= 200 && ofBaseline === undefined, `${mean} and ${peak}`);
    assert.match(stdout, /NPCs awake, mean +\d+ +\d+ +-\n/);
    assert.match(readFileSync(html, "utf8"), /NPCs awake, peak/);
    assert.match(stdout, /Ticks a second +40 +40 +40\n/);
    assert.match(readFileSync(html, "utf8"), /for 1 s after 0.5 s of warm-up, with seed 1[^]*The baseline is a stock/);
    assert.doesNotMatch(readFileSync(html, "utf8"), /<script|<link|src=/);
    assert.doesNotMatch(htmlReport([{ ...results[0], label: "<b>" }], ["<b>"], "<b>"), /<b>/);
  });

  it("is not put off by what other code sends to the parent process", async () => {
    const folder = arenaWith({
      "room.yaml": (text) => `${text}module: code.mjs\n`,
      "code.mjs": 'process.send?.("ready"); process.send?.({ type: "axm:action" }); export const actions = {};',
    });
    const { code, stdout } = await tickstate("loadtest", folder, ...BRIEFLY, "--npcs=10");
    assert.deepEqual([code, /Errors +(\d+)/.exec(stdout)?.[1]], [0, "0"]);
  });

  it("measures a server that is already running, and exits 1 past a budget", async () => {
    const { url } = await serve();
    const env = { ...process.env, TICKSTATE_ADMIN_TOKEN: TOKEN };
    const { code, stdout } = await run(
      process.execPath,
      [CLI, "loadtest", `--url=${url}`, ...BRIEFLY, "--budget-bytes=10", "--budget-p99=10000"],
      { env },
    );
    assert.deepEqual([code, stdout.match(/Budget missed at 15 NPCs: \w+/g)], [1, ["Budget missed at 15 NPCs: bytes"]]);
  });

  it("leaves no process behind when it is killed", async () => {
    const test = start(process.execPath, [CLI, "loadtest", "--npcs=10", "--clients=1", "--seconds=30"]);
    await until(() => test.stderr.includes("warming up"));
    const processes = async () =>
      (await run("ps", ["-A", "-o", "pid=,ppid=,stat="])).stdout
        .trim()
        .split("\n")
        .map((line) => line.trim().split(/ +/));
    const children = (await processes()).filter(([, parent]) => Number(parent) === test.child.pid).map(([pid]) => pid);
    assert.equal(children.length, 2);
    test.child.kill("SIGKILL");
    await until(
      async () => !(await processes()).some(([pid, , state]) => children.includes(pid) && !state.startsWith("Z")),
    );
  });
});
