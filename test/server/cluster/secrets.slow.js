import assert from "node:assert/strict";
import { Redis } from "ioredis";
import { need, write } from "../../support/files.js";
import { CLI, freePort, listening, start, stopAll, tickstate } from "../../support/processes.js";
import { until } from "../../support/wait.js";

describe("A Redis password", () => {
  afterEach(stopAll);

  it("is not printed when Redis stops accepting it, even by @pm2/io", async function () {
    const program = need(this, "redis-server", "redis-server");
    const port = await freePort();
    const settings = ["--port", String(port), "--bind", "127.0.0.1", "--save", "", "--dir", write({})];
    const redis = start(program, [...settings, "--requirepass", "hunter2"]);
    await until(() => redis.stdout.includes("Ready to accept"));
    const url = `redis://:hunter2@127.0.0.1:${port}`;
    const flags = ["--port=0", `--redis=${url}`, `--state=${url}`, "--public-address=127.0.0.1:1"];
    const server = await listening(start(process.execPath, [CLI, "serve", ...flags]));

    const admin = new Redis(url);
    await admin.config("SET", "requirepass", "other");
    await admin.client("KILL", "TYPE", "normal");
    admin.disconnect();
    await until(() => server.stderr.match(/WRONGPASS/g)?.length >= 20);
    assert.doesNotMatch(server.stdout + server.stderr, /hunter2/);
  });

  it("is not printed with a flag that is misspelt", async () => {
    const { output } = await tickstate("serve", "--reddis=redis://ada:hunter2@127.0.0.1");
    assert.match(output, /unknown option '--reddis=redis:\/\/…@127.0.0.1'/);
  });
});
