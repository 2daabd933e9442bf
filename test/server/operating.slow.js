import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { arenaWith, ROOT, write } from "../support/files.js";
import { metric } from "../support/kept.js";
import {
  CLI,
  freePort,
  joinRoom,
  listening,
  play,
  run,
  serve,
  start,
  stopAll,
  tickstate,
} from "../support/processes.js";
import { delay, sendPaced, times, until } from "../support/wait.js";

const redirected = (redirection, ...args) => ["-c", `exec "$@" ${redirection}`, "bash", process.execPath, CLI, ...args];

describe("Output that cannot be written", () => {
  afterEach(stopAll);

  async function playsOn(redirection, prepare = () => {}) {
    const port = await freePort();
    const server = start("bash", redirected(redirection, "serve", `--port=${port}`, "--drain-seconds=0"));
    prepare(server.child);
    // Each new room is a log line.
    const create = () => play(`http://127.0.0.1:${port}`, { method: "create" });
    const game = await until(() => create().catch(() => undefined));
    await create();
    server.child.kill("SIGTERM");
    assert.equal((await game.room.left).code, 4001);
    assert.deepEqual(await server.exit, [0, null]);
  }

  it("to a full disk costs a server only the lines, and fails another command", async function () {
    if (!existsSync("/dev/full")) this.skip();
    await playsOn(">/dev/full 2>/dev/full");
    const { code, stderr } = await run(
      "bash",
      redirected(">/dev/full", "diagram", join(ROOT, "rooms/arena/guard.yaml")),
    );
    assert.match(stderr, /^error: Cannot write the output: ENOSPC.*\n$/);
    assert.equal(code, 1);
  });

  it("to pipes whose reader has gone costs only the lines", () =>
    playsOn("", ({ stdout, stderr }) => [stdout, stderr].forEach((pipe) => pipe.destroy())));

  it("to a reader that has stalled is not kept without bound", async () => {
    const flood = `import { log } from "./dist/src/server/log.js";
      for (let i = 0; i < 10000; i++) log.info("x".repeat(1000));
      console.log(process.stderr.writableLength);`;
    const logger = start(process.execPath, ["--input-type=module", "-e", flood], { cwd: ROOT });
    logger.child.stderr.pause();
    const waiting = Number(await until(() => logger.stdout));
    logger.child.stderr.resume();
    assert.ok(waiting > 1e6 && waiting < 1.1e6, String(waiting));
  });
});

describe("A server's process", () => {
  afterEach(stopAll);
  const recordingIn = (folder) => join(folder, readdirSync(folder)[0]);

  it("takes PORT, after --port and TICKSTATE_PORT", async () => {
    const port = await freePort();
    const portWith = async (env, ...args) =>
      (await listening(start(process.execPath, [CLI, "serve", ...args], { env: { PORT: port, ...env } }))).port;
    assert.equal(await portWith({}), port);
    // PORT is taken by now, so these would not start on it.
    for (const other of await Promise.all([portWith({ TICKSTATE_PORT: "0" }), portWith({}, "--port=0")]))
      assert.notEqual(other, port);
  });

  it("refuses a port in use, a bad flag and a broken game in a line or two, with no stack", async () => {
    const { port } = await serve();
    const broken = arenaWith({ "guard.yaml": (text) => text.replace("to: patrol", "to: patorl") });
    for (const [args, message] of [
      [[`--port=${port}`], /port is already in use/],
      [["--npcs=many"], /--npcs.*whole number/],
      [["--prot=1"], /Did you mean --port/],
      [["--redis=redis://:hunter2@127.0.0.1:1"], /needs --public-address/],
      [[broken], /guard.yaml:\d+: error in state "idle": Unknown state "patorl". Did you mean "patrol"/],
      [["--max-record-bytes=1e9"], /needs --record/],
      [["--redis=redis://:hunter2@127.0.0.1:1/one", "--public-address=a"], /number of a database/],
      [["nowhere"], /not a folder with a room.yaml/],
    ]) {
      const { code, output } = await tickstate("serve", ...args);
      assert.match(output, message);
      assert.ok(code === 1 && output.trim().split("\n").length <= 3 && !/ {4}at |hunter2/.test(output), output);
    }
  });

  it("counts the ticks that a stall drops", async () => {
    const server = await serve();
    await play(server.url);
    server.child.kill("SIGSTOP");
    await delay(700);
    server.child.kill("SIGCONT");
    await until(async () => (await metric(server, "dropped_ticks_total")) >= 15);
  });

  it("spares a running room's recording from the cap, with a warning, and deletes it once the room has closed", async () => {
    const folder = write({ "arena-20260101T000000-old.jsonl": '{"recording":"tickstate"}\n{"end":1,"hash":1}\n' });
    const server = await serve([`--record=${folder}`, "--max-record-bytes=1"]);
    const game = await play(server.url);
    await until(() => server.stderr.includes("still being written"));
    assert.match(readdirSync(folder).join(), new RegExp(`^arena-\\w+-${game.room.roomId}.jsonl$`));
    await game.room.leave();
    await until(() => readdirSync(folder).length === 0);
  });

  it("closes its recording on SIGTERM, tells clients, takes no one new and exits in time; the replay matches", async () => {
    const folder = write({});
    const server = await serve([`--record=${folder}`, "--drain-seconds=1", "--npcs=5000"]);
    const [game, other] = [await play(server.url), await play(server.url)];
    await game.admin({ op: "tune", kind: "guard", name: "sight", value: 390 });
    await game.admin({ op: "spawn", kind: "boar", count: 3 });
    await game.admin({ op: "set", entity: "guard-0", param: "hp", value: 0 });
    await Promise.all([sendPaced(game, times(30, { moveX: 1, fire: true })), other.room.leave()]);

    server.child.kill("SIGTERM");
    assert.deepEqual(await until(() => game.room.notice), { seconds: 1 });
    await assert.rejects(joinRoom(server.url, { method: "create" }), /shutting down/);
    assert.equal((await fetch(`${server.url}/healthz`)).status, 503);
    assert.equal((await game.room.left).code, 4001);
    assert.deepEqual(await Promise.race([server.exit, delay(3000)]), [0, null]);

    const { code, stdout } = await tickstate("replay", recordingIn(folder), "--entity=guard-0");
    assert.equal(code, 0);
    assert.match(stdout, /-> dead: hp \(0\) <= 0\n[^]*with 2 players. Every hash matches.\n$/);
  });

  it("leaves a recording that is cut short by SIGKILL, even inside a line, and replays up to its last whole record", async () => {
    const folder = write({});
    const server = await serve([`--record=${folder}`]);
    await sendPaced(await play(server.url), times(30, { moveX: 1 }));
    const read = () => readFileSync(recordingIn(folder), "utf8");
    const ticksIn = (text) => text.match(/^\{"tick"/gm)?.length;
    await until(() => ticksIn(read()) > 25);
    await stopAll();
    const text = read();
    const ticks = ticksIn(text);
    const { code, stdout } = await tickstate("replay", join(write({ "cut.jsonl": text.slice(0, -5) }), "cut.jsonl"));
    assert.equal(code, 0);
    assert.match(stdout, new RegExp(`Replayed ${ticks - 1} ticks.*matches.\nThe recording was cut short`));
  });

  it("stops recording when the disk takes no more, and the room goes on", async () => {
    const folder = write({});
    const limited = [
      "-c",
      'ulimit -f 16 && exec "$@"',
      "bash",
      process.execPath,
      CLI,
      "serve",
      "--port=0",
      `--record=${folder}`,
    ];
    const server = await listening(start("bash", limited));
    const game = await play(server.url);
    await until(() => server.stderr.includes("Recording stopped"));
    const { tick } = game;
    await until(() => game.tick > tick + 10);
    assert.match((await tickstate("replay", recordingIn(folder))).stdout, /matches.\nThe recording was cut short/);
  });
});
