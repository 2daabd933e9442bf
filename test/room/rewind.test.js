import assert from "node:assert/strict";
import { basename } from "node:path";
import { createInterface } from "node:readline";
import { World } from "tickstate/world";
import { PlaybackClock } from "../../dist/src/client/scene/playback-clock.js";
import { Shots } from "../../dist/src/client/scene/shots.js";
import { play, serve, stopAll } from "../support/processes.js";
import { startProxy } from "../support/proxy.js";
import { seeded } from "../support/random.js";
import { smallFolder, smallGame, steps } from "../support/small-game.js";
import { openTable } from "../support/table.js";
import { delay, times, until } from "../support/wait.js";

const RATE = 30;
/** Unless chosen, the longest there is, since a busy machine adds hundreds of milliseconds to the proxy's. */
const REWIND_MS = Number(process.env.REWIND_MS ?? 1000);
const REWIND = `${REWIND_MS}ms`;
const REWIND_TICKS = Math.floor((REWIND_MS * RATE) / 1000);
/** With REWIND_MS, late attacks count too, and the games with no rewind are left out to halve the load. */
const IS_MEASURING = process.env.REWIND_MS !== undefined;
const DELAYS = [20, 80, 125];
const JITTER = 20;
/** The target runs to and fro along y = 128, up to SWING pixels from x = 320. */
const TARGET = { width: 48, height: 32 };
const [SPEED, SWING, REACH] = [200, 96, 24];
const ATTACKER_HEIGHT = 32;
/** Positions and moments are rounded, so a touch of less than this many pixels may go either way. */
const GRAZE = 2;
/** A miss by more than this many pixels is clear. */
const CLEAR = 12;
/** Each attack has the next of these aims and deals that much damage, which tells the one that landed. */
const AIMS = Array.from({ length: 41 }, (_, index) => 250 + ((index * 17) % 41));
const ENOUGH = 30;

const attacker = (attack) => ({
  team: "red",
  height: ATTACKER_HEIGHT,
  machine: {
    params: { aim: 0, seat: 0 },
    triggers: ["fire", { landed: { damage: 0 } }],
    states: {
      ready: {
        transitions: [
          { on: "fire", do: [attack] },
          { on: "landed", do: [{ note: "landed.damage" }] },
        ],
      },
    },
  },
});

/** A striker stands in the target's way, and a shooter well below it. */
function range({ rewind, npc, path = [320 - SWING, 320 + SWING] }) {
  const patrol = { enter: [{ patrol: SPEED }], transitions: [{ to: "run", when: "arrived", reenter: true }] };
  const target = (run, params) => ({
    ...TARGET,
    team: "blue",
    machine: { params: { hp: 1e9, ...params }, states: { run } },
  });
  const kinds = {
    striker: attacker({ strike: { damage: "aim", reach: REACH, around: true } }),
    shooter: attacker({ shoot: { damage: "aim", angle: "aim", speed: 400, range: 340 } }),
    runner: target({ physics: [{ move: SPEED }] }),
  };
  const each = (make) => Object.fromEntries(Object.entries(kinds).map(make));
  return smallFolder({
    world: "top",
    aim: true,
    rewind,
    rows: Array(14).fill(".".repeat(40)),
    buttons: { fire: ["Mouse0"] },
    teams: ["red", "blue"],
    players: each(([name, kind]) => [name, { ...kind, machine: `${name}.json` }]),
    files: each(([id, { machine }]) => [`${id}.json`, JSON.stringify({ id, ...machine })]),
    npcs: { dummy: target(patrol, { arrived: false }) },
    spawns: [
      { kind: "striker", x: 320, y: 128 },
      { kind: "shooter", x: 320, y: 384 },
      { kind: "runner", x: 320, y: 128 },
      ...(npc ? [{ kind: "dummy", x: 320, y: 128, path: path.map((x) => ({ x, y: 128 })) }] : []),
    ],
    code: `export const onJoin = ({ options: { kind, seat } }) => ({ kind, params: seat ? { seat } : {} });
      const report = (self, damage) => self.get("seat") && console.log("landed", self.get("seat"), damage);
      export const actions = { note: { takes: "number", run: report } };`,
  });
}

/** How far a box is from the target's, in pixels. It is negative if they overlap. */
function gap({ left, right, top, bottom }, { x, y }) {
  const half = TARGET.width / 2;
  return Math.max(left - x - half, x - half - right, top - y, y - TARGET.height - bottom);
}

/** A client that attacks every third frame, and notes how near each attack came on its own screen. */
class Attacker {
  attacks = [];
  frames = 0;
  /** The shots on their way to the target, by their aim. */
  flying = new Map();

  constructor(game, about) {
    Object.assign(this, { game, ...about });
    game.room.onStateChange(() => {
      const ack = game.room.input().lastProcessed;
      for (const attack of this.attacks)
        if (attack.seq <= ack) attack.lag ??= game.tick - (ack - attack.seq) - attack.drawn;
    });
  }

  look() {
    const { entities, shots } = this.game.scene();
    return { target: entities.find(({ team }) => team === "blue"), shots, at: this.game.clock.shown };
  }

  send(isArmed) {
    const { game } = this;
    if (++this.frames % 3 > 0 || !isArmed) return game.send();
    const aim = AIMS[this.attacks.length % AIMS.length];
    const { target, at } = this.look();
    game.send({ aim, fire: true });
    const { sentCount: seq, data } = game.room.input();
    const attack = { aim, seq, drawn: data.moment ? data.moment / 8 : Infinity, landed: false };
    this.attacks.push(attack);
    // The process may have been held up between looking and sending.
    if (this.weapon === "shooter" || data.moment / 8 - at > 0.25) return;
    const { x, y } = game.me;
    attack.gap = gap({ left: x - REACH, right: x + REACH, top: y - ATTACKER_HEIGHT, bottom: y }, target);
  }

  /** Follows each own shot past the target. One that the server has ended is followed on along its line. */
  draw() {
    const before = this.seen;
    const { target, shots, at } = (this.seen = this.look());
    const own = shots.filter(({ doer }) => doer === this.game.me.ref);
    const drawn = new Map(own.map((shot) => [Math.round((Math.atan2(shot.vy, shot.vx) * 180) / Math.PI) + 360, shot]));
    for (const [aim, flight] of this.flying) {
      const { shot: from, attack } = flight;
      const seconds = (at - before.at) / RATE;
      const to = drawn.get(aim) ?? { ...from, x: from.x + from.vx * seconds, y: from.y + from.vy * seconds };
      for (let share = 0; share <= 1; share += 1 / 16) {
        const between = (a, b) => ({ x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share });
        const { x, y } = between(from, to);
        flight.gap = Math.min(
          flight.gap,
          gap({ left: x, right: x, top: y, bottom: y }, between(before.target, target)),
        );
      }
      flight.shot = to;
      const isPast = to.y < target.y - TARGET.height - CLEAR;
      // A screen that jumped just then showed neither a hit nor a miss.
      const wasBlind = seconds > 0.1 && to.y < target.y + CLEAR;
      if (isPast && !wasBlind) attack.gap = flight.gap;
      if (isPast || wasBlind) this.flying.delete(aim);
    }
    for (const [aim, shot] of drawn) {
      if (!this.flying.has(aim) && shot.y > target.y + CLEAR)
        this.flying.set(aim, { shot, attack: this.latest(aim), gap: Infinity });
    }
  }

  latest(aim) {
    return this.attacks.findLast((attack) => attack.aim === aim);
  }

  /** A busy machine can hold a frame up past any `rewind`, and for such a frame nothing is promised. */
  tally() {
    const timely = this.attacks.filter(({ lag }) => lag <= REWIND_TICKS);
    const attacks = IS_MEASURING ? this.attacks : timely;
    const count = (list) => ({ count: list.length, landed: list.filter(({ landed }) => landed).length });
    return {
      touches: count(attacks.filter(({ gap }) => gap < 0)),
      hits: count(attacks.filter(({ gap }) => gap <= -GRAZE)),
      misses: count(attacks.filter(({ gap }) => gap > CLEAR)),
      late: this.attacks.length - timely.length,
    };
  }

  /** What SHOW_HITS=1 prints. */
  row() {
    const { rewind, npc, weapon, delay } = this;
    const { late, ...counts } = this.tally();
    const shares = Object.entries(counts).map(([name, { landed, count }]) => [name, `${landed}/${count}`]);
    const lags = this.attacks.map(({ lag }) => Math.max(0, Math.round((lag * 1000) / RATE))).sort((a, b) => a - b);
    const [medianLagMs, mostLagMs] = [lags[lags.length >> 1], lags.at(-1)];
    return { rewind, npc, weapon, delay, ...Object.fromEntries(shares), late, medianLagMs, mostLagMs };
  }
}

describe("Hits through a slow connection", () => {
  const attackers = [];
  const proxies = [];
  let timer;

  before(async function () {
    this.timeout(120000);
    const games = (IS_MEASURING ? [REWIND] : [REWIND, "0ms"]).flatMap((rewind) =>
      [true, false].map((npc) => ({ rewind, npc, folder: range({ rewind, npc }) })),
    );
    const server = await serve([...games.map(({ folder }) => folder), "--overload-seconds=0"]);
    for (const delay of DELAYS) proxies.push({ delay, ...(await startProxy(server.port, { delay, jitter: JITTER })) });

    const runners = [];
    let isArmed = false;
    let due = performance.now();
    timer = setInterval(() => {
      // After a stall it goes on from now, since a burst of frames would all show one moment.
      for (due = Math.max(due, performance.now() - 100); due <= performance.now(); due += 1000 / RATE) {
        for (const one of attackers) one.send(isArmed);
        for (const runner of runners) {
          const strayed = runner.game.predicted.x - 320;
          if (Math.abs(strayed) >= SWING) runner.moveX = -Math.sign(strayed);
          runner.game.send({ moveX: runner.moveX });
        }
      }
      if (isArmed) for (const one of attackers) if (one.weapon === "shooter") one.draw();
    }, 16);

    let seats = 0;
    const fill = async ({ rewind, npc, folder }) => {
      const name = basename(folder);
      if (!npc) runners.push({ game: await play(server.url, { name, options: { kind: "runner" } }), moveX: 1 });
      const join = async ({ url, delay }, weapon) => {
        const seat = ++seats;
        const game = await play(url, { name, options: { kind: weapon, seat } });
        attackers.push(new Attacker(game, { seat, rewind, npc, delay, weapon }));
      };
      await Promise.all(proxies.flatMap((proxy) => ["striker", "shooter"].map((weapon) => join(proxy, weapon))));
    };
    await Promise.all(games.map(fill));

    createInterface(server.child.stdout).on("line", (line) => {
      const [word, seat, aim] = line.split(" ");
      if (word === "landed") attackers.find((one) => one.seat === +seat).latest(+aim).landed = true;
    });
    await delay(1500);
    isArmed = true;
    const hasEnough = (one) => one.tally().hits.count >= ENOUGH && one.tally().misses.count >= ENOUGH / 2;
    for (const end = performance.now() + 30000; performance.now() < end && !attackers.every(hasEnough);)
      await delay(250);
    isArmed = false;
    await until(() => attackers.every(({ attacks }) => attacks.at(-1).lag !== undefined));
    await delay(300);
    if (process.env.SHOW_HITS) console.table(attackers.sort((a, b) => a.seat - b.seat).map((one) => one.row()));
  });
  after(async () => {
    clearInterval(timer);
    await stopAll();
    for (const proxy of proxies) proxy.cut();
  });

  const shareOf = (which, filter) => {
    const chosen = attackers.filter((one) => Object.entries(filter).every(([key, value]) => one[key] === value));
    const sum = (key) => chosen.reduce((total, one) => total + one.tally()[which][key], 0);
    assert.ok(sum("count") >= ENOUGH / 2, `only ${sum("count")} ${which} to go by`);
    return sum("landed") / sum("count");
  };

  for (const npc of [true, false]) {
    const victim = npc ? "an NPC" : "a player";
    for (const delay of DELAYS) {
      it(`land on ${victim} as the attacker saw them, at ${delay} ms each way`, () => {
        const hits = shareOf("hits", { rewind: REWIND, npc, delay });
        assert.ok(hits >= 0.95, `${hits} of the hits landed`);
        assert.equal(shareOf("misses", { rewind: REWIND, npc, delay }), 0);
      });
    }

    it(`land on ${victim} as the attacker saw them, for strikes and for shots alike`, () => {
      for (const weapon of ["striker", "shooter"]) {
        const hits = shareOf("hits", { rewind: REWIND, npc, weapon });
        assert.ok(hits >= 0.95, `${weapon}: ${hits} of the hits landed`);
      }
    });

    if (IS_MEASURING) continue;
    it(`often do not land on ${victim} with rewind: 0ms, while misses do`, () => {
      for (const weapon of ["striker", "shooter"]) {
        const [hits, misses] = ["hits", "misses"].map((which) => shareOf(which, { rewind: "0ms", npc, weapon }));
        assert.ok(hits < 0.9 && misses > 0, `${weapon}: ${hits} of the hits and ${misses} of the misses landed`);
      }
    });
  }
});

describe("The clock that others are drawn by", () => {
  const TICK_MS = 1000 / RATE;

  /** For each drawing in 20 s: how far it is behind the server, and whether it had run out of patches. */
  function drawings(arrival) {
    const clock = new PlaybackClock(RATE, 2);
    let last = 0;
    const patches = Array.from({ length: 11 * RATE }, (_, index) => {
      const tick = 2 * (index + 1);
      return { tick, at: (last = Math.max(last, arrival(tick * TICK_MS))) };
    });
    let latest;
    return Array.from({ length: 1200 }, (_, index) => {
      const now = 500 + (index * TICK_MS) / 2;
      for (; patches[0].at <= now; latest = patches.shift().tick) clock.onPatch(patches[0].tick, patches[0].at);
      const tick = clock.tickAt(now, false);
      return { now, behindMs: now - tick * TICK_MS, isStarved: tick === latest };
    });
  }

  it("stays far enough behind for the jitter, and little further", () => {
    for (const jitter of [0, 20, 120]) {
      const random = seeded(1);
      const settled = drawings((sent) => sent + random() * jitter).filter(({ now }) => now > 4000);
      assert.ok(settled.filter(({ isStarved }) => isStarved).length < settled.length / 100, `starved at ${jitter}`);
      const most = Math.max(...settled.map(({ behindMs }) => behindMs));
      assert.ok(most < 90 + jitter, `${most} ms behind at ${jitter}`);
    }
  });

  it("is no further behind after a stall than before it", () => {
    for (const stall of [250, 450, 600, 900, 3000]) {
      const end = 5000 + stall;
      const after = drawings((sent) => (sent > 5000 && sent < end ? end : sent)).filter(({ now }) => now > end + 100);
      const most = Math.max(...after.map(({ behindMs }) => behindMs));
      assert.ok(most < 110, `${most} ms behind after ${stall}`);
    }
  });

  it("waits at most 0.1 s more when stalls keep coming", () => {
    const all = drawings((sent) => (sent % 700 > 400 ? sent - (sent % 700) + 700 : sent));
    const most = Math.max(...all.filter(({ now, isStarved }) => now > 4000 && !isStarved).map((one) => one.behindMs));
    assert.ok(most < 220, `${most} ms behind`);
  });

  it("follows a server that has dropped ticks", () => {
    const after = drawings((sent) => (sent > 5000 ? sent + 200 : sent)).filter(({ now }) => now > 8000);
    assert.ok(!after.some(({ isStarved }) => isStarved));
  });
});

describe("A rewound shot", () => {
  it("is drawn with no more lag than the whole ticks of rewind, as it is judged", async () => {
    const { data } = await smallGame({ world: "top", rewind: "250ms", rows: Array(8).fill(".".repeat(40)) });
    const shots = new Shots({ ...data, copies: 1 });
    const state = { tick: 100, shots: new Map([[1, { x: 100, y: 64, vx: 300, doer: 1, movedAt: 100 }]]) };
    shots.onPatch(state, 1, [{ seq: 1, frame: { moment: 80 * 8 } }]);
    assert.equal(shots.at(state, 100)[0].x, 100 + 7 * 10);
  });

  it("hits a target that crosses it between two ticks", async () => {
    const shoot = { shoot: { damage: 1, angle: 270, speed: 15, range: 10 } };
    const rules = await smallGame({
      world: "top",
      rows: Array(8).fill(".".repeat(40)),
      player: { machine: { states: { ready: { transitions: [{ on: "fire", do: [shoot] }] } }, triggers: ["fire"] } },
      buttons: { fire: ["Mouse0"] },
      npcs: { dart: { machine: { params: { hp: 9 }, states: { run: { enter: [{ walk: 2400 }] } } } } },
      spawns: [
        { kind: "player", x: 620, y: 128 },
        { kind: "dart", x: 100, y: 128 },
      ],
    });
    const world = new World(rules);
    world.join("ada");
    steps(world, 2);
    const nearest = [];
    for (let tick = 0; tick < 12; tick++) {
      world.step([["ada", { buttons: tick === 3 ? 2 : 0, moment: (world.tick - 1) * 8 }]]);
      nearest.push(Math.abs(world.entity("dart-0").x - 620));
    }
    assert.deepEqual([Math.min(...nearest), world.entity("dart-0").hp], [40, 8]);
  });
});

describe("A client that lies", () => {
  let table;
  afterEach(() => table.close());

  /** Whether a strike lands `ticks` after the target has run out of reach, if its frame claims `moment(tick)`. */
  async function lands(ticks, moment) {
    await table?.close();
    table = await openTable({ folder: range({ rewind: REWIND, npc: true, path: [400, 20] }) });
    const game = await table.join({ options: { kind: "striker" } });
    const input = game.room.input();
    const send = async (frame) => {
      Object.assign(input.data, { buttons: 0, aim: 1 }, frame);
      input.send();
      await until(() => table.room.queues.get(game.me.id)?.size > 0);
      table.room.stepNow();
    };
    const dummy = () => table.world.entity("dummy-0");
    const edge = 320 - REACH - TARGET.width / 2;
    while (dummy().x < 390) await send({ moment: table.world.tick * 8 });
    while (dummy().x >= edge) await send({ moment: table.world.tick * 8 });
    for (let tick = 0; tick < ticks; tick++) await send({ moment: table.world.tick * 8 });
    await send({ buttons: 2, moment: moment(table.world.tick) });
    return dummy().hp < 1e9;
  }

  it("about its moment reaches no further back than rewind, and not into the future", async () => {
    const longAgo = () => 1;
    assert.equal(await lands(REWIND_TICKS - 4, longAgo), true);
    assert.equal(await lands(REWIND_TICKS, longAgo), false);
    assert.equal(await lands(REWIND_TICKS, (tick) => (tick - REWIND_TICKS - 3) * 8), false);
    assert.equal(await lands(0, () => 2 ** 32 - 1), false);
    assert.equal(await lands(1, () => 0), false);
  });

  it("about its aim only aims somewhere, with a shot of the usual speed", async () => {
    table = await openTable({ folder: range({ rewind: REWIND }) });
    const game = await table.join({ options: { kind: "shooter" } });
    await table.run([game, times(2)]);
    const input = game.room.input();
    Object.assign(input.data, { buttons: 2, aim: 65535 });
    input.send();
    await until(() => table.room.queues.get(game.me.id)?.size > 0);
    await table.step(3);
    const { aim } = table.world.entity(game.me.id).params;
    const [{ vx, vy }] = game.scene().shots;
    assert.ok(aim >= 0 && aim < 360 && Math.abs(Math.hypot(vx, vy) - 400) < 1, `${aim}: ${vx}, ${vy}`);
  });
});
