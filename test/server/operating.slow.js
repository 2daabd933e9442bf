import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { write } from "../support/files.js";
import { metric } from "../support/kept.js";
import { CLI, joinRoom, listening, play, serve, start, stopAll, tickstate } from "../support/processes.js";
import { delay, sendPaced, times, until } from "../support/wait.js";

describe("A server, in real time,", () => {
  afterEach(stopAll);
  const recordingIn = (folder) => join(folder, readdirSync(folder)[0]);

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
    await stopAll();
    const text = readFileSync(recordingIn(folder), "utf8");
    const ticks = text.match(/^\{"tick"/gm).length;
    const { code, stdout } = await tickstate("replay", join(write({ "cut.jsonl": text.slice(0, -5) }), "cut.jsonl"));
    assert.ok(code === 0 && ticks > 25);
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
