import assert from "node:assert/strict";
import { closeSync, openSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { loadGame } from "tickstate/content";
import { ReplayInspector, ReplaySubject, replay, SeekableRecording } from "../../dist/src/game/index.js";
import { Playhead } from "../../dist/src/game/replay/playhead.js";
import { RecordReader } from "../../dist/src/game/recording/record-reader.js";
import { hashWorld } from "../../dist/src/world/save/hash.js";
import { ARENA, fixture, ROOT, write } from "../support/files.js";
import { tickstate } from "../support/processes.js";
import { forAll, upTo } from "../support/generated/properties.js";
import { record, reload } from "../support/recordings.js";
import { smallGame } from "../support/games/small-game.js";
import { until } from "../support/wait.js";

const FORMAT_1 = fixture("recording-format-1.jsonl");
const joins = (player, kind) => ({ op: "join", player, kind });
const opened = [];

/** Each record takes 4 ms by its clock, so that keyframes fall in the same places in every run. */
async function open(file, options = {}) {
  let now = 0;
  const recording = new SeekableRecording(file, { clock: () => (now += 4), ...options });
  await recording.indexed;
  const subject = new ReplaySubject(recording);
  const inspector = new ReplayInspector(subject);
  opened.push({ recording, inspector });
  const look = () => inspector.inspectionFor("admin");
  const ask = async (request) => {
    assert.equal((await inspector.handle("admin", request)).error, undefined);
    return look();
  };
  const select = async (entity) => {
    await ask({ op: "select", entity });
    await until(() => look().timeline.marks.progress === undefined);
  };
  await ask({ op: "look", camera: { x: 400, y: 400, width: 4000, height: 4000 } });
  return { recording, subject, inspector, look, ask, select, seek: (to) => ask({ op: "seek", to }) };
}

/** The whole world's hash after each tick of a run that never seeks. */
function straightHashes(file, code) {
  const descriptor = openSync(file, "r");
  const head = Playhead.open(new RecordReader(file, descriptor), code);
  const hashes = new Map([[head.world.tick, hashWorld(head.world)]]);
  for (let next = head.next(); next; next = head.next())
    if (next === "tick") hashes.set(head.world.tick, hashWorld(head.world));
  closeSync(descriptor);
  return hashes;
}

const edited = (file, change) => join(write({ "r.jsonl": change(readFileSync(file, "utf8")) }), "r.jsonl");

describe("Seeking in a recording", () => {
  afterEach(() => {
    for (const { recording, inspector } of opened.splice(0)) {
      inspector.close("admin");
      recording.close();
    }
  });

  const RECORDINGS = {
    "format 1": () => [fixture("release-f1b2f30/arena.jsonl")],
    "format 1 with a module": async () => [
      fixture("release-f1b2f30/quarry.jsonl"),
      (await loadGame(fixture("release-f1b2f30/quarry"))).code,
    ],
    "a world seen from above": () => [fixture("edition-2/skirmish.jsonl")],
    "a game with no world": () => [fixture("edition-2/dice.jsonl")],
    "a world that is filled over its first ticks": async () => [
      await record(await loadGame(ARENA), { ticks: 60, npcs: 5000, commands: { 0: [joins("a")] } }),
    ],
    async "a raid from a saved world, with joins, edits and reloads"() {
      const game = await loadGame(join(ROOT, "rooms/raid"));
      const ready = (entity) => ({ op: "fire", entity, trigger: "ready", fields: {} });
      const commands = {
        0: [joins("a", "knight"), joins("b", "mage"), ready("a"), ready("b")],
        150: [{ op: "leave", player: "a" }, joins("c", "mage")],
        200: [{ op: "tune", kind: "mage", name: "speed", value: 400 }],
        260: [reload(game, "mage", (old) => ({ ...old, params: { added: 1, ...old.params } }))],
        300: [joins("a", "mage"), { op: "spawn", kind: "slime", count: 5, x: 300, y: 300 }],
        400: [reload(game, "bat", (old) => ({ ...old, tuning: { damage: 1 } }))],
      };
      return [await record(game, { ticks: 600, from: 50, commands }), game.code];
    },
  };
  for (const [name, make] of Object.entries(RECORDINGS)) {
    it(`gives the state of a straight replay, for ${name}`, async () => {
      const [file, code] = await make();
      const hashes = straightHashes(file, code);
      const { recording, subject, ask } = await open(file, { code });
      assert.deepEqual(
        [recording.differsAt, recording.cutShort, recording.keyframes.length > 2],
        [undefined, undefined, true],
      );
      const to = fc.oneof(fc.noBias(fc.integer({ min: recording.first, max: recording.last })), fc.constant("back"));
      const move = fc.oneof(fc.record({ op: fc.constant("seek"), to }), fc.constant({ op: "step" }));
      await forAll(upTo(8, move), 12, async (moves) => {
        for (const request of moves) {
          const { tick, problems } = await ask(request);
          if (typeof request.to === "number") assert.equal(tick, request.to);
          assert.deepEqual([hashWorld(subject.head.world), problems], [hashes.get(tick), []]);
        }
      });
    });
  }

  it("keeps its keyframes within their bytes, and always the first", async () => {
    const { recording: all } = await open(FORMAT_1);
    for (const maxBytes of [all.keyframeBytes / 3, 1]) {
      const { recording, seek } = await open(FORMAT_1, { maxBytes });
      assert.ok(maxBytes === 1 ? recording.keyframes.length === 1 : recording.keyframeBytes <= maxBytes);
      assert.deepEqual((await seek(290)).problems, []);
    }
  });

  it("marks the transitions that the command prints, jumps between them, and logs those up to the tick", async () => {
    const printed = [];
    replay(FORMAT_1, { entity: "guard-0", onTransition: ({ reason }, tick) => printed.push([tick, reason]) });
    const { look, select, seek } = await open(FORMAT_1);
    await select("guard-0");
    const ticks = [...new Set(printed.map(([tick]) => tick))];
    assert.deepEqual(look().timeline.marks.ticks, ticks);
    for (const tick of [...ticks, ticks.at(-1)]) assert.equal((await seek("next")).tick, tick);
    const { tick, transitions, restartsLog } = await seek("previous");
    assert.deepEqual([tick, restartsLog], [ticks.at(-2), true]);
    assert.deepEqual(
      transitions.map(({ tick, reason }) => [tick, reason]),
      printed.filter(([at]) => at <= tick),
    );
    assert.deepEqual(look().transitions, []);
  });

  describe("of a moth that lives for 20 ticks, twice", () => {
    let file;
    before(async () => {
      const states = {
        egg: { transitions: [{ to: "fly", after: "333ms" }] },
        fly: { transitions: [{ after: "333ms", do: ["despawn"] }] },
      };
      const game = await smallGame({ npcs: { moth: { machine: { states } } } });
      const spawn = [{ op: "spawn", kind: "moth", count: 1, x: 200, y: 128 }];
      file = await record(game, { ticks: 120, commands: { 30: spawn, 80: spawn } });
    });

    it("keeps the selection before its birth, and does not take its namesake for it", async () => {
      const { look, select, seek } = await open(file);
      await seek(35);
      await select("moth-0");
      assert.deepEqual(look().timeline.marks.ticks, [40, 50]);
      const seen = [];
      for (const tick of [0, 45, 85, 35]) seen.push((await seek(tick)).entity?.active.at(-1));
      assert.deepEqual(seen, [undefined, "fly", undefined, "egg"]);
    });

    it("stops playing at a breakpoint, which outlasts seeks and does not stop one", async () => {
      const { look, ask, seek } = await open(file);
      await seek(35);
      await ask({ op: "break", breakpoint: { kind: "moth", entity: "moth-0", state: "fly" }, isOn: true });
      await ask({ op: "step" });
      const passed = await seek(45);
      assert.deepEqual([passed.tick, passed.stoppedAt], [45, undefined]);
      await seek(28);
      await ask({ op: "resume" });
      await until(() => look().paused);
      assert.deepEqual([look().tick, look().stoppedAt.entity], [40, "moth-0"]);
    });

    it("stays within its ticks, pauses at its end, and plays again from its start", async () => {
      const { look, ask, seek } = await open(file);
      assert.deepEqual([(await seek("back")).tick, (await seek(1e9)).tick], [0, 120]);
      assert.equal((await ask({ op: "step" })).tick, 120);
      await seek(117);
      await ask({ op: "resume" });
      await until(() => look().paused);
      assert.equal(look().tick, 120);
      assert.equal((await ask({ op: "resume" })).tick, 0);
    });

    it("refuses edits, and a seek to no tick", async () => {
      const { inspector } = await open(file);
      const errorOf = async (request) => (await inspector.handle("admin", request)).error;
      assert.match(await errorOf({ op: "spawn", kind: "moth", count: 1 }), /cannot be edited/);
      assert.match(await errorOf({ op: "seek", to: 1.5 }), /not an admin request/);
    });
  });

  it("opens what there is of a damaged recording, and says what is wrong", async () => {
    const flawsOf = async (change) => {
      const { tick, timeline } = await (await open(edited(FORMAT_1, change))).seek(1e9);
      return [tick, timeline.differsAt, timeline.cutShort?.replace(/.*r\.jsonl:\d+: /, "")];
    };
    const at = (text) => text.indexOf('{"tick":101,');
    assert.deepEqual(await flawsOf((text) => text.slice(0, at(text) + 9)), [
      100,
      undefined,
      "The recording was cut short, or is still being written.",
    ]);
    assert.deepEqual(await flawsOf((text) => text.replace('{"tick":101,', "{")), [
      100,
      undefined,
      "This is not a record of a recording.",
    ]);
    const wrongHash = (text) => text.replace(/("tick":40,.*"hash":)\d+/, "$11");
    assert.deepEqual(await flawsOf(wrongHash), [300, 40, undefined]);
    assert.deepEqual(await flawsOf((text) => `\uFEFF${text.replaceAll("\n", "\r\n\r\n")}`), [
      300,
      undefined,
      undefined,
    ]);
  });

  it("says so if the file changes under it, or the game's code keeps state of its own", async () => {
    const file = edited(FORMAT_1, (text) => text);
    const { inspector } = await open(file);
    truncateSync(file, 100);
    assert.match((await inspector.handle("admin", { op: "seek", to: 299 })).error, /has changed since it was opened/);

    const code = "let calls = 0; export const actions = { tally: (self) => self.set('n', ++calls) };";
    const machine = { params: { n: 0 }, states: { idle: { update: ["tally"] } } };
    const load = () => smallGame({ code, npcs: { clerk: { machine } }, spawns: [{ kind: "clerk", x: 99, y: 128 }] });
    const { seek } = await open(await record(await load(), { ticks: 20 }), { code: (await load()).code });
    assert.match((await seek(10)).problems[0], /must keep its state in params/);
  });

  it("is refused by the command, with the cause, for what it cannot open", async () => {
    for (const [args, cause] of [
      [[join(ARENA, "room.yaml")], /is not a recording/],
      [[fixture("release-f1b2f30/quarry.jsonl")], /Name its folder with --module/],
    ]) {
      const { code, stderr } = await tickstate("replay", ...args, "--serve", "--port=0");
      assert.match(stderr, cause);
      assert.equal(code, 1);
    }
  });
});
