import assert from "node:assert/strict";
import { basename } from "node:path";
import { createInterface } from "node:readline";
import { play, serve, stopAll } from "../support/processes.js";
import { startProxy } from "../support/proxy.js";
import { delay, until } from "../support/wait.js";
import {
  RATE,
  REWIND,
  REWIND_TICKS,
  IS_MEASURING,
  DELAYS,
  JITTER,
  TARGET,
  ATTACKER_HEIGHT,
  GRAZE,
  CLEAR,
  AIMS,
  ENOUGH,
  REACH,
  SWING,
  range,
} from "./rewind-range.js";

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

  /** Follows each own shot past the target. One that has ended is followed on along its line. */
  draw() {
    const before = this.seen;
    const { target, shots, at } = (this.seen = this.look());
    const own = shots.filter(({ doer, victim }) => doer === this.game.me.ref && !victim);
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
    await until(() => attackers.every((one) => one.look().target));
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
