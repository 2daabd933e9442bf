import assert from "node:assert/strict";
import { wallTest } from "../../support/generated/arbitrary-map.js";
import { bareWorld, doing, openField } from "../../support/games/bare-world.js";
import { steps } from "../../support/games/small-game.js";

const KIND = { spacing: 20, width: 16, height: 16, range: 2000 };
const many = (count, x, y) => Array.from({ length: count }, () => ({ kind: "rat", x, y }));
const rats = (world) => [...world.entities()].filter(({ kind }) => kind === "rat");
const apart = (a, b) => Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);
const nearest = (all) =>
  all.map((one) => Math.min(...all.filter((other) => other !== one).map((other) => apart(one, other))));

function create({ rows = openField(40, 40), rat, spawns, player = {}, ...settings }) {
  const kinds = { player: doing({}, { kind: { width: 16, height: 16, ...player } }), rat: { kind: KIND, ...rat } };
  return bareWorld({ rows, kinds, spawns, ...settings });
}

/** Steps it, and checks in some ticks that nobody is in a wall. */
function run(world, ticks) {
  const isInWall = wallTest(world.rules.data);
  for (let tick = 0; tick < ticks; tick += 5)
    for (const { id, x, y } of rats(steps(world, 5))) assert.ok(!isInWall(KIND, x, y), `${id} is in a wall.`);
  return world;
}

function assertAtRestAndApart(world) {
  const before = rats(world);
  for (let tick = 0; tick < 10; tick++) assert.deepEqual(rats(steps(world, 1)), before);
  for (const { id } of before) assert.deepEqual([world.find(id).vx, world.find(id).vy], [0, 0]);
  const gaps = nearest(before);
  assert.ok(Math.min(...gaps) >= 14 && Math.max(...gaps) <= 30, `from ${Math.min(...gaps)} to ${Math.max(...gaps)}`);
}

describe("Those with spacing", () => {
  it("spread out from one spot, and come to rest", () =>
    assertAtRestAndApart(run(create({ rat: doing({}), spawns: many(100, 600, 600) }), 200)));

  for (const action of ["chase", "follow"]) {
    it(`surround the player that they ${action}, who is not pushed, and come to rest`, () => {
      const spawns = [{ kind: "player", x: 900, y: 640 }, ...many(100, 300, 600)];
      const world = create({ rat: doing({ update: [{ [action]: 120 }] }), spawns, player: { spacing: 20 } });
      world.join("ada");
      assertAtRestAndApart(run(world, 450));
      const ada = world.entity("ada");
      assert.deepEqual([ada.x, ada.y], [900, 640]);
      const eighths = rats(world).map(({ x, y }) => Math.round((4 * Math.atan2(y - ada.y, x - ada.x)) / Math.PI) & 7);
      assert.equal(new Set(eighths).size, 8);
      assert.ok(rats(world).every((rat) => apart(rat, ada) >= 14 && apart(rat, ada) < 200));
    });
  }

  const DOOR = openField(40, 21).map((row, y) => (y === 10 ? row : `${row.slice(0, 20)}#${row.slice(21)}`));
  const GOING = {
    params: { arrived: true },
    states: {
      going: { enter: [{ moveTo: { x: 1050, y: 200, speed: 120 } }], transitions: [{ to: "there", when: "arrived" }] },
      there: {},
    },
  };

  for (const [how, rat] of Object.entries({ moveTo: GOING, follow: doing({ update: [{ follow: 120 }] }) })) {
    it(`get through a door one tile wide, two hundred of them, by ${how}`, () => {
      const world = create({ rows: DOOR, rat, spawns: [{ kind: "player", x: 1050, y: 200 }, ...many(200, 400, 300)] });
      world.join("ada");
      assertAtRestAndApart(run(world, 2000));
      assert.deepEqual(
        rats(world).filter(({ x }) => x < 672),
        [],
      );
      if (rat === GOING)
        assert.deepEqual(
          rats(world).filter(({ states }) => states[0] !== "there"),
          [],
        );
    });
  }

  describe("who go opposite ways", () => {
    const { going, there } = GOING.states;
    const wall = (thickness) =>
      openField(30, 15).map((row, y) =>
        y === 7 ? row : row.slice(0, 14) + "#".repeat(thickness) + row.slice(14 + thickness),
      );
    const PLACES = {
      "in a door one tile wide": { rows: wall(1), y: 250 },
      "in a passage": { rows: wall(6), y: 250 },
      "in the open": { rows: openField(30, 15), y: 250 },
      "from the side": { world: "side", rows: [...openField(30, 3), "#".repeat(30)], y: 96 },
    };

    function meeting({ y, ...place }, count) {
      const enter = [{ moveTo: { x: "east ? 850 : 110", y, speed: 80 } }];
      const rat = { params: { arrived: false, east: true }, states: { going: { ...going, enter }, there } };
      const from = (x, east) => many(count, x, y).map((spawn) => ({ ...spawn, params: { east } }));
      return create({ ...place, rat, spawns: [...from(300, true), ...from(720, false)] });
    }

    for (const [name, place] of Object.entries(PLACES)) {
      it(`get past each other ${name}, and come to rest`, () => {
        for (const count of [1, 2, 5, 10]) {
          const world = run(meeting(place, count), 600);
          const late = rats(world).filter(({ x, params, states }) => states[0] !== "there" || params.east !== x > 460);
          assert.deepEqual(late, []);
          const before = rats(world);
          assert.deepEqual(rats(steps(world, 1)), before);
        }
      });
    }

    it("go on the same after a restore in the middle of the door", () => {
      const world = steps(meeting(PLACES["in a door one tile wide"], 10), 90);
      const restored = world.constructor.restore(world.rules, world.save());
      assert.deepEqual(rats(steps(restored, 200)), rats(steps(world, 200)));
    });
  });

  const arrivedShortOf = (world, wall) => rats(world).filter(({ x, states }) => states[0] === "there" && x < wall);

  for (const stopped of [{ enter: ["stop"] }, { physics: [{ brake: 900 }] }]) {
    it(`have not arrived when one of them is stopped on the way, by ${Object.keys(stopped)}`, () => {
      const { going, there } = GOING.states;
      const transitions = [{ on: "stun", to: "stopped" }, ...going.transitions];
      const rat = { ...GOING, triggers: ["stun"], states: { going: { ...going, transitions }, there, stopped } };
      const world = steps(create({ rat, spawns: many(60, 400, 200) }), 60);
      for (const { id } of rats(world).filter(({ ref }) => ref % 3 === 0)) world.fire(id, "stun");
      assert.deepEqual(arrivedShortOf(steps(world, 150), 850), []);
    });
  }

  it("have not arrived behind those who wait for a search", () => {
    // With no way there, each search is long, and so only a few are made in a tick.
    const rows = openField(80, 80).map((row) => `${row.slice(0, 30)}#${row.slice(31)}`);
    assert.deepEqual(arrivedShortOf(steps(create({ rows, rat: GOING, spawns: many(400, 300, 300) }), 30), 800), []);
  });

  it("search no more once they stand as near as they can to a player that they cannot reach", () => {
    const pen = ["#######", ...Array(3).fill("#.....#"), "#######"].map((row) => `${".".repeat(20)}${row}...`);
    const rows = [...openField(30, 8), ...pen, ...openField(30, 8)];
    const spawns = [{ kind: "player", x: 720, y: 340 }, ...many(20, 400, 340)];
    const world = create({ rows, rat: doing({ update: [{ follow: 120 }] }), spawns });
    world.join("ada");
    const { paths } = steps(world, 200).context;
    let searches = 0;
    const { search } = paths;
    paths.search = (...args) => (searches++, search.apply(paths, args));
    assertAtRestAndApart(world);
    assert.equal(searches, 0);
  });

  it("are not pushed through the walls of a cell that is too small for them", () => {
    const rows = [".....", ".###.", ".#.#.", ".###.", "....."];
    const world = run(create({ rows, rat: doing({}), spawns: many(30, 80, 88) }), 100);
    assert.ok(rats(world).every(({ x, y }) => x > 64 && x < 96 && y > 64 && y <= 96));
  });

  it("push aside one that stands in a passage, or pass it", () => {
    const rows = ["#".repeat(40), ".".repeat(40), "#".repeat(40)];
    const rat = doing(
      { transitions: [{ on: "go", do: [{ moveTo: { x: 1200, y: 56, speed: 120 } }] }] },
      { triggers: ["go"] },
    );
    const world = create({ rows, rat, spawns: [...many(1, 100, 56), ...many(1, 400, 56)] });
    world.fire("rat-0", "go");
    assert.equal(run(world, 400).entity("rat-0").x, 1200);
  });

  it("line up along the floor from the side, and none is pushed off a ledge", () => {
    const rows = [...openField(40, 3), `..${"#".repeat(36)}..`];
    const spawns = [{ kind: "player", x: 700, y: 96 }, ...many(20, 100, 96)];
    const world = create({ world: "side", rows, rat: doing({ update: [{ chase: 120 }] }), spawns });
    world.join("ada");
    assertAtRestAndApart(run(world, 400));
    assert.deepEqual(new Set(rats(world).map(({ y }) => y)), new Set([96]));
    assert.ok(rats(world).some(({ x }) => Math.abs(x - 700) < 10));
  });
});
