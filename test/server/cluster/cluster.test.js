import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:tls";
import { need, ARENA } from "../../support/files.js";
import { freePort, joinRoom, play, stopAll, tickstate, startRedis } from "../../support/processes.js";
import { until } from "../../support/wait.js";
import { gameOnEach, hostOf, roomsOf, startMember } from "../../support/cluster.js";

describe("Two processes on one Redis", () => {
  let one, two;
  before(async function () {
    const program = need(this, "redis-server", "redis-server");
    const port = await freePort();
    await startRedis(program, port);
    [one, two] = await Promise.all([startMember(port, "", ARENA), startMember(port, "", ARENA)]);
  });
  after(stopAll);

  it("let a client that asks one join a room on the other", async () => {
    const [, remote] = await gameOnEach(one, two);
    const friend = await play(one.url, { method: "joinById", name: remote.room.roomId });
    assert.equal(hostOf(friend), two.port);
    await until(() => remote.entities.has(friend.me.id));
  });

  it("share a burst of rooms", async () => {
    const before = [await roomsOf(one), await roomsOf(two)];
    await Promise.all(Array.from({ length: 20 }, () => joinRoom(one.url, { method: "create" })));
    const counts = [(await roomsOf(one)) - before[0], (await roomsOf(two)) - before[1]];
    // A room that is listed while it still counts as pending counts twice, so a busy machine skews the shares a little.
    assert.ok(counts[0] + counts[1] === 20 && Math.min(...counts) >= 7, String(counts));
  });

  it("say so at the start when Redis cannot be reached, without its password", async () => {
    const { code, output } = await tickstate(
      "serve",
      ARENA,
      "--port=0",
      `--redis=redis://:hunter2@127.0.0.1:${await freePort()}`,
      "--public-address=127.0.0.1:1",
    );
    assert.match(output, /^error: Cannot reach Redis at 127.0.0.1:\d+: .*\n$/);
    assert.ok(code === 1 && !output.includes("hunter2"));
  });
});

describe("A rediss:// URL", () => {
  it("has its host's name sent in the TLS handshake, and an address not", async () => {
    const names = [];
    const SNICallback = (name, done) => {
      names.push(name);
      done(new Error("no certificate"));
    };
    const server = createServer({ SNICallback }).listen(0, "127.0.0.1");
    await once(server, "listening");
    const connect = (host) =>
      tickstate("serve", ARENA, "--port=0", `--redis=rediss://${host}:${server.address().port}`, "--public-address=a");
    const results = await Promise.all(["localhost", "127.0.0.1"].map(connect));
    server.close();
    assert.deepEqual(names, ["localhost"]);
    for (const { output } of results) assert.match(output, /^error: Cannot reach Redis at /);
  });
});
