import assert from "node:assert/strict";
import { readdirSync, readFileSync, symlinkSync, utimesSync, statSync } from "node:fs";
import { join } from "node:path";
import { loadGame } from "tickstate/content";
import { RecordingsCap } from "../../dist/src/game/index.js";
import { arenaWith, fixture, ROOT, write, ARENA } from "../support/files.js";
import {
  CLI,
  freePort,
  listening,
  play,
  run,
  serve,
  serveArena,
  start,
  stopAll,
  tickstate,
  TOKEN,
  WITHOUT_PM2,
} from "../support/processes.js";
import { record } from "../support/recordings.js";
import { sendPaced, times, until } from "../support/wait.js";

const metric = async (server, name) =>
  Number(new RegExp(`^tickstate_${name} (.*)$`, "m").exec(await server.metrics())[1]);

describe("Under a process manager, a server", () => {
  afterEach(stopAll);

  it("says that it is ready, drains on SIGINT, and stops waiting on a second", async () => {
    const stdio = ["ignore", "pipe", "pipe", "ipc"];
    const server = start(process.execPath, [...WITHOUT_PM2, CLI, "serve", ARENA, "--port=0", "--drain-seconds=600"], {
      stdio,
    });
    const messages = [];
    server.child.on("message", (message) => messages.push(message));
    const { url, port } = await listening(server);
    const game = await play(url);
    assert.deepEqual(messages, [{ port }, "ready"]);

    server.child.kill("SIGINT");
    assert.deepEqual(await until(() => game.room.notice), { seconds: 600 });
    const { tick } = game;
    await until(() => game.tick > tick + 5);
    server.child.kill("SIGINT");
    assert.equal((await game.room.left).code, 4001);
    assert.deepEqual(await server.exit, [0, null]);
  });

  it("loads Redis's client only for a cluster", async () => {
    const program = `import { createRequire } from "node:module";
      import { host } from "tickstate/server";
      const loaded = () => Object.keys(createRequire(import.meta.url).cache).some((file) => file.includes("ioredis"));
      await (await host({}, { port: 0 })).drain();
      console.log(loaded());
      await host({}, { redis: "redis://127.0.0.1:${await freePort()}", publicAddress: "here" }).catch(() => {});
      console.log(loaded());`;
    const { stdout } = await run(process.execPath, ["--input-type=module", "-e", program], { cwd: ROOT });
    assert.equal(stdout, "false\ntrue\n");
  });
});

describe("The cap on recordings", () => {
  const named = (room) => `arena-20260101T000000-${room}.jsonl`;
  const unfinished = '{"recording":"tickstate"}\n{"tick":1}\n';
  const finished = `${unfinished}{"end":1,"hash":1}\n`;

  it("deletes the oldest finished ones until the rest fit, and nothing else", async () => {
    const files = [
      ["notes.txt", "x".repeat(9999), 500],
      ["kept.jsonl", finished, 400],
      [named("foreign"), '{"other":1}\n{"end":1}\n', 300],
      [named("crashed"), unfinished, 200],
      [named("open"), unfinished, 30],
      [named("z-old"), finished, 20],
      [named("a-new"), finished, 10],
    ];
    const folder = write(Object.fromEntries(files));
    for (const [name, , minutes] of files) utimesSync(join(folder, name), 0, Date.now() / 1000 - minutes * 60);
    symlinkSync("kept.jsonl", join(folder, named("link")));
    const trim = async (maxBytes) => {
      const deleted = [];
      return [await new RecordingsCap(folder, maxBytes).trim((name) => deleted.push(name)), ...deleted];
    };
    const both = unfinished.length + finished.length;
    assert.deepEqual(await trim(2 * both), [2 * both]);
    assert.deepEqual(await trim(both), [both, named("crashed"), named("z-old")]);
    assert.deepEqual(await trim(1), [unfinished.length, named("a-new")]);
    assert.deepEqual(readdirSync(folder).sort(), [
      ...["foreign", "link", "open"].map(named),
      "kept.jsonl",
      "notes.txt",
    ]);
  });
});

describe("Operating a server", () => {
  afterEach(stopAll);

  it("listens on loopback, prints both addresses, and answers /healthz, the page and /metrics", async () => {
    const server = await serve();
    await until(() => server.stdout.includes(`http://127.0.0.1:${server.port}/#token=<TICKSTATE_ADMIN_TOKEN>`));
    assert.ok(!(server.stdout + server.stderr).includes(TOKEN));
    const status = async (path, headers) => (await fetch(server.url + path, { headers })).status;
    assert.deepEqual(
      [
        await status("/healthz"),
        await status("/"),
        await status("/metrics"),
        await status("/metrics", { Authorization: "Bearer no" }),
      ],
      [200, 200, 401, 401],
    );
    await sendPaced(await play(server.url), times(10, { jump: true }));
    assert.deepEqual(
      await Promise.all(["rooms", "clients", "npcs", "faults_total"].map((name) => metric(server, name))),
      [1, 1, 15, 0],
    );
    for (const name of ["tick_seconds_count", "transitions_total", "sent_bytes_total", "received_bytes_total"])
      assert.ok((await metric(server, name)) > 0, name);
  });

  it("makes a token of its own when it is given none", async () => {
    const server = await serveArena([], { TICKSTATE_ADMIN_TOKEN: "" });
    const [, token] = await until(() => /#token=(\S{20,})\n/.exec(server.stdout));
    assert.equal((await fetch(`${server.url}/metrics`, { headers: { Authorization: `Bearer ${token}` } })).status, 200);
  });

  it("hosts several folders, each with its own buttons, rate and code", async () => {
    const second = arenaWith(
      {
        "room.yaml":
          "map: map.tmj\ntickRate: 20\nmodule: code.mjs\nbuttons: { wave: [KeyE] }\nplayer: { machine: me.yaml }\nnpcs: { cat: { machine: cat.yaml } }\nspawns: [{ kind: cat, x: 1700, y: 570, params: { lives: 9 } }]",
        "me.yaml": "id: me\ntriggers: [wave]\nstates: { still: { transitions: [{ to: waving, on: wave }] }, waving: }",
        "cat.yaml":
          "id: cat\nparams: { lives: 1 }\nstates: { sit: { transitions: [{ to: prowl, when: atLeast(lives) }] }, prowl: { behaviour: prowl }, far: }",
        "code.mjs":
          'export const guards = { atLeast: (self, lives) => lives >= 9 };\nexport const behaviours = { prowl: { onEnter: (self) => self.owner.walk(100), onUpdate: (self) => self.owner.x > 1720 ? "far" : undefined } };',
      },
      "garden",
    );
    const server = await serve([arenaWith(), second]);
    const [arena, garden] = [await play(server.url), await play(server.url, { name: "garden" })];
    garden.send({ wave: true });
    await until(() => garden.me.states[0] === "waving" && garden.entities.get("cat-0").states[0] === "far");
    assert.deepEqual([arena.tickRate, garden.tickRate, garden.unpredictable], [30, 20, undefined]);
  });
});

describe("Recording", () => {
  const FORMAT_1 = fixture("recording-format-1.jsonl");

  it("of format 1 still replays, and says why a guard did what it did", async () => {
    const { code, stdout } = await tickstate("replay", FORMAT_1, "--entity", "guard-0");
    assert.equal(code, 0);
    assert.match(stdout, /^tick \d+ \([\d.]+s\) \w+ -> chase: distance \(\d+\) < sight \(250\)$/m);
    assert.match(stdout, /Replayed 300 ticks with 2 players. Every hash matches.\n$/);
  });

  it("follows a player by name, also when they join again, and lists the names", async () => {
    const joins = (player) => ({ op: "join", player, name: "Jürgen" });
    const commands = { 0: [joins("s1")], 60: [{ op: "leave", player: "s1" }], 61: [joins("s2")] };
    const file = await record(await loadGame(arenaWith()), { ticks: 120, commands });
    const traces = await Promise.all(
      ["s1", "s2", "Jürgen", "Jo"].map((name) => tickstate("replay", file, "--entity", name)),
    );
    const [first, second, both] = traces.map(({ stdout }) => stdout.match(/^tick .*/gm));
    assert.deepEqual(both, [...first, ...second]);
    assert.match(traces[3].stderr, /the players are "Jürgen" \(s1\), "Jürgen" \(s2\)\./);
  });

  it("can be read by its owner alone, since it holds the room's secret", async () => {
    const file = await record(await loadGame(arenaWith()), { ticks: 1 });
    assert.equal(statSync(file).mode & 0o777, 0o600);
  });

  it("that has been altered, damaged or is something else gets the cause", async () => {
    const text = readFileSync(FORMAT_1, "utf8");
    for (const [altered, message] of [
      [
        text.replace('"tick":20,"frames":[0,1,', '"tick":20,"frames":[0,-1,'),
        /differs from the recording at tick 20\./,
      ],
      [text.replace('{"tick":9,', "{{"), /:1\d: This line is damaged. The 8 ticks before it match/],
      [text.replace(/^\{"tick":9,.*\n/m, ""), /Tick 10 follows tick 8/],
      [text.replace('"format":1', '"format":4'), /format 4; this release reads formats 1 to 3/],
      ["hello\n", /not a recording/],
    ]) {
      const { code, stderr } = await tickstate("replay", join(write({ "r.jsonl": altered }), "r.jsonl"));
      assert.match(stderr, message);
      assert.equal(code, 1);
    }
  });
});
