import assert from "node:assert/strict";
import fc from "fast-check";
import { bareWorld, doing, openField } from "../../support/games/bare-world.js";
import { between, forAll } from "../../support/generated/properties.js";
import { steps } from "../../support/games/small-game.js";

const FIELD = openField(100, 100);
const speed = fc.oneof(between(-300, 300), between(-6000, 6000));
const mover = fc.record({ x: between(1500, 1700), y: between(1500, 1700), vx: speed, vy: speed });
const flying = ({ vx, vy }, more) => doing({ enter: [{ velocity: { x: vx, y: vy } }] }, more);
const COIN = {
  kind: { width: 14, height: 14, gravity: 0 },
  params: { touches: 0 },
  triggers: ["touch"],
  any: [{ on: "touch", do: [{ set: { touches: "touches + 1" } }] }],
};

/** The plain model: how deep two things get into each other at any of many moments of each tick. Below 0, they miss. */
function deepest(world, ticks, framesOf, sample, depthOf) {
  let depth = -Infinity;
  for (let tick = 0; tick < ticks; tick++) {
    const before = sample(tick);
    world.step(framesOf(tick));
    const after = sample(tick + 1);
    for (let part = 0; part <= 400; part++)
      depth = Math.max(depth, depthOf(before.map((value, i) => value + ((after[i] - value) * part) / 400)));
  }
  return depth;
}

/** A graze of under a pixel may go either way. */
function assertAgrees(depth, hasMet, outcomes) {
  if (Math.abs(depth) > 1) assert.equal(hasMet, depth > 0, `They came ${depth} px deep.`);
  outcomes.add(hasMet);
}

describe("Whatever meets within a tick has met:", () => {
  for (const type of ["top", "side"]) {
    const FLYER = { gravity: 0 };

    it(`a player and an NPC at any speeds, in the world ${type}`, async () => {
      const outcomes = new Set();
      await forAll(fc.noBias(fc.tuple(mover, mover)), 150, ([player, coin]) => {
        const world = bareWorld({
          world: type,
          rows: FIELD,
          kinds: { player: flying(player, { kind: FLYER }), coin: flying(coin, COIN) },
          spawns: [
            { ...player, kind: "player" },
            { ...coin, kind: "coin" },
          ],
        });
        world.join("ada");
        const sample = () => ["ada", "coin-0"].flatMap((id) => [world.entity(id).x, world.entity(id).y]);
        const depthOf = ([x, y, coinX, coinY]) => Math.min(19 - Math.abs(x - coinX), 19 - Math.abs(y - coinY - 5));
        const depth = deepest(world, 5, () => [["ada", {}]], sample, depthOf);
        assertAgrees(depth, steps(world, 1).entity("coin-0").params.touches > 0, outcomes);
      });
      assert.equal(outcomes.size, 2);
    });

    for (const victim of ["boar-0", "ada"]) {
      it(`a shot and ${victim} at any speeds, in the world ${type}`, async () => {
        const outcomes = new Set();
        const shot = fc.record({ angle: between(0, 359), speed: between(600, 9000), range: between(20, 400) });
        await forAll(fc.noBias(fc.tuple(shot, mover)), 300, ([shoot, runner]) => {
          const running = flying(runner, {
            kind: { ...FLYER, width: 80, height: 80, team: "heroes" },
            params: { hp: 9 },
          });
          const world = bareWorld({
            world: type,
            rows: FIELD,
            kinds: {
              player: running,
              boar: running,
              gun: doing({ enter: [{ shoot: { damage: 1, ...shoot } }] }, { kind: FLYER }),
            },
            spawns: [
              { ...runner, kind: victim === "ada" ? "player" : "boar" },
              { kind: "gun", x: 1600, y: 1612 },
            ],
          });
          if (victim === "ada") world.join("ada");
          const sample = (tick) => [(tick * shoot.speed) / 30, world.entity(victim).x, world.entity(victim).y];
          const radians = (shoot.angle * Math.PI) / 180;
          const depthOf = ([flown, x, y]) => {
            const [shotX, shotY] = [1600.5 + flown * Math.cos(radians), 1600.5 + flown * Math.sin(radians)];
            return Math.min(40 - Math.abs(shotX - x), 40 - Math.abs(shotY - y + 40), shoot.range - flown);
          };
          const depth = deepest(world, 6, () => (victim === "ada" ? [["ada", {}]] : []), sample, depthOf);
          assertAgrees(depth, world.entity(victim).hp < 9, outcomes);
        });
        assert.equal(outcomes.size, 2);
      });
    }
  }

  const corridor = (player, coinX = 125) =>
    bareWorld({
      rows: openField(30, 3),
      kinds: { player, coin: doing({}, COIN) },
      spawns: [
        { kind: "player", x: 50, y: 60 },
        { kind: "coin", x: coinX, y: 60 },
      ],
      places: [{ name: "far", x: 400, y: 60 }],
    });

  it("a dash at 1,500 px/s and a coin, once", () => {
    const world = corridor(doing({ enter: [{ velocity: { x: 1500 } }] }));
    world.join("ada");
    assert.equal(steps(world, 6, [["ada", {}]]).entity("coin-0").params.touches, 1);
  });

  it("a coin and a player who passes it and comes back in the frames of one tick", () => {
    const world = corridor(doing({ physics: [{ move: 4500 }] }));
    world.join("ada");
    world.step([1, -1].map((moveX) => ["ada", { moveX }]));
    assert.deepEqual([world.entity("ada").x, steps(world, 1).entity("coin-0").params.touches], [50, 1]);
  });

  it("but a teleport passes nothing", () => {
    const world = corridor(doing({ physics: [{ teleport: "far" }] }));
    world.join("ada");
    steps(world, 3, [["ada", {}]]);
    assert.deepEqual([world.entity("ada").x, world.entity("coin-0").params.touches], [400, 0]);
  });
});

describe("A blow", () => {
  function hpAfter(actions, { x = 130, hp = 10, ticks = 20, after = [] } = {}) {
    const world = bareWorld({
      rows: openField(30, 3),
      kinds: {
        player: doing({}, { params: { hp } }),
        gun: doing({ enter: [...actions, ...after] }, { params: { hp: 10 } }),
      },
      spawns: [
        { kind: "player", x, y: 60 },
        { kind: "gun", x: 100, y: 60 },
      ],
    });
    world.join("ada");
    return [steps(world, ticks).entity("ada").hp, world.entity("gun-0").hp];
  }
  const strike = (damage) => ({ strike: { damage, reach: 60 } });

  it("that is a shot ends at its range, however fast", () => {
    const shoot = { shoot: { damage: 1, speed: 3000, range: 110 } };
    assert.deepEqual(
      [221, 223, 300].map((x) => hpAfter([shoot], { x })[0]),
      [9, 10, 10],
    );
  });

  it("does not heal when its damage is below 0", () => assert.equal(hpAfter([strike("5 - 8")])[0], 10));

  it("adds up with others as decimals and thirds do", () => {
    assert.equal(hpAfter(Array(3).fill(strike(0.1)), { hp: 1 })[0], 0.7);
    assert.equal(hpAfter(Array(10).fill(strike(0.1)), { hp: 1 })[0], 0);
    assert.equal(hpAfter(Array(7).fill(strike("100 / 7")), { hp: 100 })[0], 0);
  });

  it("never hits its own doer, who has changed team since", () => {
    const blows = [strike(1), { shoot: { damage: 1, speed: 300, range: 300 } }];
    assert.deepEqual(hpAfter(blows, { after: [{ team: "heroes" }] }), [8, 10]);
  });
});
