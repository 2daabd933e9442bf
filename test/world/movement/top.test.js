import assert from "node:assert/strict";
import { World } from "tickstate/world";
import { compileRules } from "../../../dist/src/world/internal.js";
import { steps } from "../../support/games/small-game.js";

/** The wall has a gap of one tile at the top, and one of two tiles at the bottom. */
const ROWS = [
  "............",
  ".....#......",
  ".....#......",
  ".....#......",
  ".....#......",
  ".....#......",
  "............",
  "............",
];
const at = (kind, column, row, more) => ({ kind, x: column * 32 + 16, y: row * 32 + 28, ...more });
const doing = (state, more) => ({ states: { idle: state }, ...more });
const PLAYER = doing({ physics: [{ move: 300 }] }, { params: { hp: 100, aim: 0 } });

function create({ rows = ROWS, player = PLAYER, npcs = {}, spawns, ...settings }) {
  const map = {
    columns: rows[0].length,
    rows: rows.length,
    tileWidth: 32,
    tileHeight: 32,
    runs: [...rows.join("")].flatMap((tile) => [Number(tile === "#"), 1]),
  };
  const kinds = Object.entries({ player, ...npcs }).map(([name, { size = 24, range = 900, ...definition }]) => {
    return { name, definition: { id: name, ...definition }, width: size, height: size, range, look: {} };
  });
  const data = {
    world: "top",
    aim: true,
    tickRate: 30,
    view: { width: 1600, height: 1400 },
    buttons: ["cancel", "fire"],
  };
  const world = new World(compileRules({ ...data, map, kinds, spawns, ...settings }));
  world.join("ada");
  return world;
}

const place = (world, id) => [world.entity(id).x, world.entity(id).y];

describe("Seen from above", () => {
  it("a player is as fast on a diagonal, and slides along a wall", () => {
    const world = create({ spawns: [at("player", 1, 1)] });
    const frames = [["ada", { moveX: 1, moveY: 1 }]];
    assert.deepEqual(place(steps(world, 10, frames), "ada"), [48 + 70, 60 + 70]);
    assert.deepEqual(place(steps(world, 8, frames), "ada"), [148, 60 + 127]);
  });

  it("nothing passes between two walls that touch at a corner, at any speed", () => {
    const ball = doing({ enter: [{ velocity: { x: 30000, y: 30000 } }] }, { size: 2 });
    const world = create({
      rows: [".#.", "#..", "..."],
      npcs: { ball },
      spawns: [at("player", 2, 2), at("ball", 0, 0)],
    });
    assert.deepEqual(place(steps(world, 3), "ball-0"), [31, 32]);
  });

  it("a patrol follows its path on both axes, and sleeps on the way", () => {
    const guard = doing({ enter: [{ patrol: 50 }] });
    const world = create({
      npcs: { guard },
      spawns: [at("player", 9, 1), at("guard", 0, 0, { path: [106], pathY: [148] })],
    });
    let stepped = 0;
    world.find("guard-0").watch(true);
    world.onChange = () => stepped++;
    assert.deepEqual([place(steps(world, 45), "guard-0"), stepped < 5], [[61, 88], true]);
    steps(world, 40);
    stepped = 0;
    // It is woken for the step that arrives, and for none just before that.
    assert.deepEqual([place(steps(world, 20), "guard-0"), stepped], [[106, 148], 1]);
  });

  it("ahead is the way that it last moved or was turned", () => {
    const guard = doing(
      { enter: [{ velocity: { y: -300 } }], transitions: [{ on: "about", do: ["turn"] }] },
      { params: { wallAhead: false, targetAhead: false }, triggers: ["about"] },
    );
    const world = create({ npcs: { guard }, spawns: [at("player", 3, 5), at("guard", 2, 1)] });
    assert.deepEqual(steps(world, 10).entity("guard-0").params, { wallAhead: true, targetAhead: false });
    world.fire("guard-0", "about");
    assert.deepEqual(steps(world, 10).entity("guard-0").params, { wallAhead: false, targetAhead: true });
  });

  for (const [what, rows, doors, clear] of [
    ["cross open floor", ["...", "...", "..."], [], true],
    ["stop at a wall", ["...", ".#.", "..."], [], false],
    ["stop where two walls touch at a corner", [".#.", "#..", "..."], [], false],
    ["stop at a shut door", ["...", "...", "..."], [at("door", 1, 1)], false],
  ]) {
    it(`sight and shots ${what}`, () => {
      const sentry = doing(
        { transitions: [{ on: "go", do: [{ shoot: { damage: 1, speed: 900, range: 900, angle: "toTarget" } }] }] },
        { params: { targetVisible: false }, triggers: ["go"] },
      );
      const npcs = { sentry, door: doing({}, { params: { solid: true } }) };
      const world = steps(create({ rows, npcs, spawns: [at("player", 0, 0), at("sentry", 2, 2), ...doors] }), 2);
      world.fire("sentry-0", "go");
      steps(world, 10);
      assert.deepEqual([world.entity("sentry-0").params.targetVisible, world.entity("ada").hp < 100], [clear, clear]);
    });
  }
});

describe("A follower", () => {
  const follower = (size) => doing({ update: [{ follow: 200 }] }, { size, params: { arrived: true } });
  /** The rows in which it crosses the wall's column, and whether it ever thought that it had arrived on the way. */
  function journey(world, ticks = 150) {
    const rows = new Set();
    let gaveUp = false;
    for (let tick = 0; tick < ticks; tick++) {
      const { x, y, params } = steps(world, 1).entity("wolf-0");
      if (Math.abs(x - 176) < 8) rows.add(y < 100 ? "top" : "bottom");
      gaveUp ||= params.arrived && Math.abs(x - world.entity("ada").x) > 40;
    }
    return { rows: [...rows], gaveUp, arrived: world.entity("wolf-0").params.arrived };
  }

  it("takes the shortest way that is wide enough for it", () => {
    for (const [size, row] of [
      [24, "top"],
      [50, "bottom"],
    ]) {
      const world = create({ npcs: { wolf: follower(size) }, spawns: [at("player", 8, 2), at("wolf", 2, 2)] });
      assert.deepEqual(journey(world), { rows: [row], gaveUp: false, arrived: true });
      assert.deepEqual(place(world, "wolf-0"), place(world, "ada"));
    }
  });

  it("has not arrived at each tile on its way, however fast it is", () => {
    const wolf = doing({ update: [{ follow: 3000 }] }, { params: { arrived: true } });
    const world = create({ npcs: { wolf }, spawns: [at("player", 8, 2), at("wolf", 2, 2)] });
    assert.equal(journey(world, 30).gaveUp, false);
  });

  it("goes round two walls that touch at a corner", () => {
    const rows = [".#..", "..#.", "...."];
    const world = create({ rows, npcs: { wolf: follower(24) }, spawns: [at("player", 2, 0), at("wolf", 1, 1)] });
    assert.deepEqual(place(steps(world, 60), "wolf-0"), place(world, "ada"));
  });

  it("sets out for a target at any distance in its range", () => {
    const setsOut = (column) => {
      const npcs = { wolf: { ...follower(24), range: 4000 } };
      const world = create({ rows: [".".repeat(130)], npcs, spawns: [at("player", column, 0), at("wolf", 0, 0)] });
      return steps(world, 5).entity("wolf-0").x > 16;
    };
    assert.deepEqual([39, 40, 120, 129].map(setsOut), [true, true, true, false]);
  });

  const LEDGE = ["........", "........", "######..", "........"];
  const NOOK = ["......", "......", "###.##"];
  for (const [where, rows, size, from, target, end] of [
    ["in a corner", ROWS, 90, [80, 220], [4, 8], [45, 90]],
    ["just behind a thin wall", LEDGE, 30, [48, 60], [48, 104], [48, 126]],
    ["at the side of a nook", NOOK, 32, [16, 32], [100, 96], [112, 96]],
    ["against a wall, between two rows", ROWS, 64, [320, 200], [196, 106], [224, 106]],
  ]) {
    it(`reaches a smaller target that stands ${where}`, () => {
      const spawns = [
        { kind: "player", x: target[0], y: target[1] },
        { kind: "wolf", x: from[0], y: from[1] },
      ];
      const world = create({ rows, player: { ...PLAYER, size: 8 }, npcs: { wolf: follower(size) }, spawns });
      assert.deepEqual([journey(world).arrived, place(world, "wolf-0")], [true, end]);
    });
  }

  it("gives up at a shut door, and goes on once it opens", () => {
    const rows = ROWS.map((row, index) => (index > 5 ? ".....#......" : row));
    const npcs = { wolf: follower(24), door: doing({}, { params: { solid: true } }) };
    const world = steps(create({ rows, npcs, spawns: [at("player", 8, 2), at("wolf", 2, 2), at("door", 5, 0)] }), 2);
    assert.deepEqual(journey(world, 30), { rows: [], gaveUp: true, arrived: true });
    world.set("door-0", "solid", false);
    assert.deepEqual(journey(steps(world, 2)).rows, ["top"]);
  });
});

describe("A blow at an angle", () => {
  const OPEN = Array(12).fill(".".repeat(30));
  const attacker = (action) =>
    doing({ transitions: [{ on: "fire", do: [action] }] }, { params: { hp: 1, aim: 0 }, triggers: ["fire"] });
  const SHOOT = { shoot: { damage: 1, speed: 900, range: 900, angle: "aim" } };
  const STRIKE = { strike: { damage: 1, reach: 200, angle: "aim" } };
  const dummy = (enter = []) =>
    doing({ enter }, { params: { hp: 9 }, triggers: ["warp"], any: [{ on: "warp", do: [{ teleport: "ref" }] }] });
  const fire = (world, frame) =>
    steps(steps(world, 1, [["ada", { ...frame, buttons: 2 }]]), 12).entity("dummy-0").hp < 9;

  for (const [name, action] of Object.entries({ shot: SHOOT, strike: STRIKE })) {
    it(`as a ${name} hits what is on its line`, () => {
      const hits = [45, 20, 70, 225].map((aim) => {
        const npcs = { dummy: doing({}, { params: { hp: 9 } }) };
        return fire(
          create({ rows: OPEN, player: attacker(action), npcs, spawns: [at("player", 2, 2), at("dummy", 6, 6)] }),
          { aim },
        );
      });
      assert.deepEqual(hits, [true, false, false, false]);
    });
  }

  /** Which of the dummies on these tiles the action hits, from tile 2, 2 at 45 degrees. */
  function hitBy(action, tiles, rows = OPEN) {
    const npcs = { dummy: doing({}, { params: { hp: 9 } }) };
    const spawns = [at("player", 2, 2), ...tiles.map((tile) => at("dummy", ...tile))];
    const world = create({ rows, player: attacker(action), npcs, spawns });
    fire(world, { aim: 45 });
    return tiles.map((_, index) => world.entity(`dummy-${index}`).hp < 9);
  }
  const [ON_LINE, BESIDE] = [
    [6, 6],
    [6, 2],
  ];

  it("misses the far corner of the box round its line", () => {
    for (const action of [SHOOT, STRIKE]) assert.deepEqual(hitBy(action, [ON_LINE, BESIDE]), [true, false]);
  });

  it("as a strike `around` is a circle", () => {
    assert.deepEqual(hitBy({ strike: { damage: 1, reach: 130, around: true } }, [ON_LINE, BESIDE]), [false, true]);
  });

  it("as a strike is stopped by a wall, unless it goes through", () => {
    const walled = OPEN.with(4, "#".repeat(30));
    assert.deepEqual(hitBy(STRIKE, [ON_LINE], walled), [false]);
    assert.deepEqual(hitBy({ strike: { ...STRIKE.strike, through: true } }, [ON_LINE], walled), [true]);
  });

  /** The dummy crosses the line of fire in tick 10, at 10 px a tick, and the strike is made `late` ticks after that. */
  function strikesBack({ rewind, late, moment = 10 * 8, warps }) {
    const runner = { ...dummy([{ walk: 300 }]), params: { hp: 9, ref: 0 } };
    const spawns = [at("player", 6, 2), { ...at("dummy", 6, 6), x: 208 - 100 }];
    const world = create({ rows: OPEN, rewind, player: attacker(STRIKE), npcs: { dummy: runner }, spawns });
    steps(world, 8 + late, [["ada", { moment: 1 }]]);
    if (warps) world.fire("dummy-0", "warp");
    return fire(steps(world, 1), { aim: 90, moment });
  }

  it("is judged at its frame's moment, within the game's rewind, unless the victim has teleported since", () => {
    assert.equal(strikesBack({ rewind: 0.5, late: 12 }), true);
    assert.equal(strikesBack({ rewind: 0.5, late: 12, moment: 0 }), false);
    assert.equal(strikesBack({ rewind: 0, late: 12 }), false);
    assert.equal(strikesBack({ rewind: 0.5, late: 20 }), false);
    assert.equal(strikesBack({ rewind: 0.5, late: 12, warps: true }), false);
    assert.equal(strikesBack({ rewind: 0.5, late: 0, moment: 4e9 }), true);
  });

  it("as a shot is judged the same at the limit of the rewind as within it", () => {
    const hitsWith = (rewind) =>
      Array.from({ length: 60 }, (_, offset) => {
        const spawns = [at("player", 6, 2), { ...at("dummy", 6, 6), x: 40 + offset }];
        const npcs = { dummy: dummy([{ walk: 300 }]) };
        const world = create({ rows: OPEN, rewind, player: attacker(SHOOT), npcs, spawns });
        return fire(steps(world, 15, [["ada", { moment: 1 }]]), { aim: 90, moment: 10 * 8 });
      });
    const within = hitsWith(1);
    assert.deepEqual([within[0], within.includes(true), within.at(-1)], [false, true, false]);
    assert.deepEqual(hitsWith(0.2), within);
  });
});
