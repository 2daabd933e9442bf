import assert from "node:assert/strict";
import fc from "fast-check";
import { InputPacer } from "tickstate/sync";
import { seeded } from "../support/generated/random.js";

const SILENCE = { silent: true };

/** Frames that reach the server at the given ticks, in order. Returns what is applied in each tick. */
function pace(arrivals, ticks) {
  const pacer = new InputPacer({ tickRate: 30, silence: SILENCE, holdsButton: ({ held }) => held });
  const waiting = [];
  const queue = {
    get size() {
      return waiting.length;
    },
    next: () => waiting.shift(),
    peek: () => waiting,
  };
  const applied = Array.from({ length: ticks }, (_, tick) => {
    while (arrivals[0]?.at <= tick) waiting.push(arrivals.shift());
    return pacer.take(queue);
  });
  return { applied, waiting };
}

const frames = (count, make) => Array.from({ length: count }, (_, index) => make(index));

describe("The input pacer", () => {
  it("never lets a player's clock get ahead of the room's, however frames come", () =>
    fc.assert(
      fc.property(
        fc.array(fc.record({ at: fc.nat(200), held: fc.boolean() }), { maxLength: 900, size: "max" }),
        (arrivals) => {
          let clock = 0;
          pace(
            arrivals.sort((a, b) => a.at - b.at),
            200,
          ).applied.forEach((batch, tick) => {
            clock += batch.length;
            assert.ok(clock <= tick + 1 && clock >= (tick + 1) * 0.95 - 25);
            assert.ok(batch.filter(({ silent }) => !silent).length <= 4);
          });
        },
      ),
      { seed: 1 },
    ));

  it("keeps every hold whole for ten minutes of jitter, stalls and a clock that is 2% off", () => {
    for (const speed of [0.98, 1, 1.02]) {
      const random = seeded(7);
      let last = 0;
      const sent = frames(18000, (index) => {
        const due = 90 + index / speed + random() * 3.6;
        const stalled = due % 300 < 15 ? due - (due % 300) + 15 : due;
        return { at: (last = Math.max(last, stalled)), held: index % 90 < 59 };
      });
      const { applied } = pace(sent, 17000);
      const holds = applied
        .flat()
        .map(({ held }) => (held ? "x" : " "))
        .join("")
        .trim()
        .split(/ +/)
        .slice(0, -1);
      assert.deepEqual(new Set(holds.map(({ length }) => length)), new Set([59]), `at ${speed}`);
      assert.ok(!applied.slice(100).flat().includes(SILENCE));
    }
  });

  it("plays for a client before its first frame and after 0.8 s of silence", () => {
    const counts = pace([{ at: 3, held: true }], 33).applied.map(
      (batch) => batch.filter(({ silent }) => silent).length,
    );
    assert.deepEqual(counts, [1, 1, 1, ...frames(25, () => 0), 24, 1, 1, 1, 1]);
  });

  it("drops a fast client's idle frames past 0.2 s, and any past 0.8 s", () => {
    const backlog = (held) =>
      pace(
        frames(300, (index) => ({ at: index / 3, held })),
        100,
      ).waiting.length;
    assert.deepEqual([backlog(false), backlog(true)], [6, 24]);
  });

  describe("with a standing queue", () => {
    /** A frame for each tick, with a stall from the tick `from` to the tick `to` of each hundred. */
    function stalling(ticks, from, to, isHeld = () => false) {
      const arrival = (tick) => (tick % 100 >= from && tick % 100 < to ? tick - (tick % 100) + to : tick);
      const sent = frames(ticks, (tick) => ({ at: arrival(tick), held: isHeld(tick) }));
      const { applied, waiting } = pace(sent, ticks);
      return { played: applied.flat().filter(({ silent }) => !silent), waiting: waiting.length };
    }

    it("sheds it after a second, when the first frames came in a bunch", () =>
      assert.deepEqual([stalling(35, 0, 6).waiting, stalling(37, 0, 6).waiting], [6, 1]));

    it("sheds it after each stall that was so long that the server played for the client", () =>
      assert.equal(stalling(300, 20, 60).waiting, 1));

    it("sheds it between taps, and keeps each press and release", () => {
      const { played, waiting } = stalling(99, 0, 6, (tick) => tick % 3 === 0);
      assert.equal(waiting, 1);
      assert.match(played.map(({ held }) => (held ? "x" : "-")).join(""), /^(x--?){33}$/);
    });

    it("takes no jitter for one", () => assert.equal(stalling(3000, 20, 25).played.length, 3000));
  });
});
