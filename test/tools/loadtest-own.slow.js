import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ARENA } from "../support/files.js";
import { CLI, listening, run, start, stopAll, TOKEN } from "../support/processes.js";
import { project } from "../support/project.js";

const server = (body, imports = "") => `import { Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
${imports}
const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define("mine", class extends Room { ${body} });
await server.listen(0, "127.0.0.1");
console.log("http://127.0.0.1:" + server.transport.server.address().port + "/");`;

const ECHO = server(`
  onCreate() { this.onMessage("say", (client, text) => client.send("said", text)); }
  onJoin(client, { name }) { if (!/^bot [01]$/.test(name)) throw new Error("Who?"); }`);
const TALKER = `export const joinOptions = ({ index }: { index: number }) => ({ name: "bot " + index });
export default (room: any) => () => room.send("say", "x".repeat(100));`;

async function loadtest(files, ...args) {
  const cwd = project(files);
  const brief = ["--seconds=0.5", "--warmup=0.2", "--clients=2", "--json=r.json", "--html=r.html"];
  const env = { ...process.env, TICKSTATE_ADMIN_TOKEN: TOKEN };
  const ran = await run(process.execPath, [CLI, "loadtest", ...brief, ...args], { cwd, env });
  const read = (name) => existsSync(join(cwd, name)) && readFileSync(join(cwd, name), "utf8");
  return { ...ran, result: JSON.parse(read("r.json")).results?.[0], html: read("r.html") };
}

describe("tickstate loadtest with a bot of one's own", () => {
  const OWN = ["--server=s.ts", "--room=mine", "--bot=b.ts"];
  afterEach(stopAll);

  it("measures a plain Colyseus server, and fails a budget on a figure that it lacks", async () => {
    const { code, output, result, html } = await loadtest({ "s.ts": ECHO, "b.ts": TALKER }, ...OWN, "--budget-p99=9");
    assert.match(output, /Tick p99, ms +-\n[^]*Dropped ticks +-\n[^]*Budget not checked: .*p99 tick/);
    assert.deepEqual([code, result.errors, result.latencyMs], [1, [], {}]);
    assert.deepEqual(Object.keys(result.server), ["cpuShare", "memoryBytes", "residentBytes"]);
    assert.deepEqual([result.npcs, result.inView, result.tickRate], [undefined, undefined, undefined]);
    assert.ok(result.bytesPerClient > 100);
    assert.doesNotMatch(html, /NaN|undefined|99th/);
  });

  it("times the ticks and inputs of a room that uses runTicks", async () => {
    const room = `state = new (schema({ n: t.uint32() }))({ n: 0 });
      inputs = this.defineInput(schema({ x: t.int8() }));
      onCreate() {
        const tick = () => { this.state.n++; for (const c of this.clients) [...this.inputs.get(c.sessionId)]; };
        runTicks(this, { tickRate: 20, tick });
      }`;
    const files = {
      "s.ts": server(room, 'import { runTicks } from "tickstate/server";'),
      "b.ts": "export default async (room) => { const input = room.input(); return () => input.send(); };",
    };
    const { code, output, result } = await loadtest(files, ...OWN, "--budget-p99=10000");
    assert.equal(code, 0, output);
    assert.deepEqual([result.tickRate, result.server.transitionsPerSecond], [20, undefined]);
    assert.ok(result.server.tickMs.p99 > 0 && result.latencyMs.p50 > 0);
  });

  it("plays a running server that has no /stats", async () => {
    const { url } = await listening(start(process.execPath, [join(project({ "s.mjs": ECHO }), "s.mjs")]));
    const { code, output, result } = await loadtest({ "b.ts": TALKER }, `--url=${url}`, ...OWN.slice(1));
    assert.equal(code, 0, output);
    assert.deepEqual([result.server, result.bytesPerClient > 100], [undefined, true]);
  });

  it("plays a game folder, and counts what the bot throws", async () => {
    const bot = "export default (room) => () => {\n  throw new Error(`at ${room.state.tickRate}`);\n};";
    const { code, stdout, result } = await loadtest({ "b.ts": bot }, ARENA, "--npcs=10", "--bot=b.ts");
    assert.deepEqual([code, result.npcs], [1, 10]);
    assert.match(stdout, /Error: at 30 at .*b.ts:2:/);
  });

  for (const [what, files, args, message] of [
    ["an entry that throws", { "s.ts": '\nthrow new Error("no");' }, OWN, /s.ts:2: error: Cannot load/],
    ["an entry that never listens", { "s.ts": "export {};" }, OWN, /ended without listening/],
    ["a module that is no bot", { "b.ts": "export const a = 1;" }, OWN, /b.ts exports no bot/],
    ["a room that needs a bot", { "s.ts": server("") }, OWN.slice(0, 2), /needs --bot/],
    ["an unknown room", {}, [...OWN, "--room=other"], /hosts no such game or room/],
  ]) {
    it(`explains ${what}`, async () => {
      const { code, stderr } = await loadtest({ "s.ts": ECHO, "b.ts": TALKER, ...files }, ...args);
      assert.equal(code, 1);
      assert.match(stderr, message);
    });
  }
});
