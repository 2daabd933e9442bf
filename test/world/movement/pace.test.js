import assert from "node:assert/strict";
import { World } from "tickstate/world";
import { compileRules, hashWorld } from "../../../dist/src/world/internal.js";
import { bareWorld, doing, openField, placeOf } from "../../support/games/bare-world.js";
import { smallGame, steps } from "../../support/games/small-game.js";

const FLOOR = [...openField(60, 4), "#".repeat(60)];

/** A region that runs `action` while the param `name` is true. */
const whileSet = (name, action) => ({
  states: {
    [`no ${name}`]: { transitions: [{ to: name, when: name }] },
    [name]: { update: [action], transitions: [{ to: `no ${name}`, when: `not ${name}` }] },
  },
});

function hindered(state, more) {
  return {
    params: { hp: 100, arrived: true, chilled: false, muddy: false, hasted: false, dazed: false },
    triggers: ["go"],
    regions: {
      own: doing(state),
      cold: whileSet("chilled", { slow: 0.5 }),
      mud: whileSet("muddy", { slow: 0.5 }),
      wind: whileSet("hasted", { slow: 20 }),
      head: whileSet("dazed", "stun"),
    },
    ...more,
  };
}

function worldOf(state, { kind, player = {}, ...settings } = {}) {
  const spawns = [
    { kind: "player", x: 900, y: 128 },
    { kind: "wolf", x: 100, y: 128 },
  ];
  const world = bareWorld({
    rows: FLOOR,
    world: "side",
    kinds: { player: hindered(player), wolf: hindered(state, { kind }) },
    spawns,
    ...settings,
  });
  world.join("ann");
  return world;
}

/** Sets params, and returns how far the entity then goes to the right in a second. */
function secondWith(world, params, id = "wolf-0") {
  for (const [name, value] of Object.entries(params)) world.set(id, name, value);
  const { x } = world.entity(id);
  return steps(world, 30, [["ann", { moveX: id === "ann" ? 1 : 0 }]]).entity(id).x - x;
}

const onGo = (...actions) => ({ transitions: [{ on: "go", do: actions }] });

describe("A slow and a stun", () => {
  for (const [what, settings] of Object.entries({
    "from the side": {},
    "in flight": { kind: { gravity: 0 } },
    "from above": { world: "top" },
    "among those that keep apart": { world: "top", kind: { spacing: 30 } },
  })) {
    for (const [how, state] of Object.entries({
      walk: { enter: [{ walk: 120 }] },
      moveTo: { enter: [{ moveTo: { x: 800, y: 128, speed: 120 } }] },
      chase: { update: [{ chase: 120 }] },
    })) {
      it(`hold back a ${how} ${what}, which then goes on`, () => {
        const world = worldOf(state, settings);
        const changes = [
          {},
          { chilled: true },
          { muddy: true },
          { dazed: true },
          { dazed: false, muddy: false },
          { chilled: false },
        ];
        assert.deepEqual(
          changes.map((params) => secondWith(world, params)),
          [120, 60, 30, 0, 60, 120],
        );
      });
    }
  }

  for (const world of ["side", "top"]) {
    it(`hold back a player in a ${world} world`, () => {
      const room = worldOf({}, { world, player: { physics: [{ move: 120 }] } });
      const changes = [{ chilled: true }, { dazed: true }, { dazed: false, chilled: false }];
      // A stun holds its actions for one more tick.
      assert.deepEqual(
        changes.map((params) => secondWith(room, params, "ann")),
        [60, 0, 116],
      );
    });
  }

  it("leave a way round walls to be finished", () => {
    const rows = openField(12, 8).map((row, y) => (y < 6 ? `${row.slice(0, 6)}#${row.slice(7)}` : row));
    const spawns = [
      { kind: "player", x: 20, y: 30 },
      { kind: "wolf", x: 100, y: 60 },
    ];
    const world = worldOf({ enter: [{ moveTo: { x: 300, y: 60, speed: 120 } }] }, { world: "top", rows, spawns });
    secondWith(world, { chilled: true });
    const held = placeOf(world, "wolf-0");
    secondWith(world, { dazed: true });
    assert.deepEqual([placeOf(world, "wolf-0"), world.entity("wolf-0").params.arrived], [held, false]);
    secondWith(world, { dazed: false });
    assert.deepEqual([placeOf(steps(world, 240), "wolf-0"), world.entity("wolf-0").params.arrived], [[300, 60], true]);
  });

  it("leave a flyer its goal", () => {
    const world = worldOf({ enter: [{ moveTo: { x: 160, y: 50, speed: 120 } }] }, { kind: { gravity: 0 } });
    for (const dazed of [true, false]) secondWith(world, { dazed });
    assert.deepEqual(placeOf(world, "wolf-0"), [160, 50]);
  });

  it("show in the speed that clients are sent", () => {
    const world = worldOf({ enter: [{ walk: 120 }] });
    const speedWith = (params) => (secondWith(world, params), world.find("wolf-0").vx);
    assert.deepEqual([{ chilled: true }, { dazed: true }].map(speedWith), [60, 0]);
  });

  it("are saved and hashed", () => {
    const world = worldOf({ enter: [{ walk: 120 }], update: [{ strike: { damage: 1, reach: 2000 } }] });
    secondWith(world, { dazed: true, chilled: true });
    const restored = World.restore(world.rules, world.save());
    for (const one of [world, restored]) secondWith(one, { dazed: false });
    assert.equal(hashWorld(restored), hashWorld(world));
    restored.npcs.pools[0].body(0).pace++;
    assert.notEqual(hashWorld(restored), hashWorld(world));
  });

  it("end when a reload takes their state away", () => {
    const walking = { enter: [{ walk: 120 }] };
    const world = worldOf(walking);
    secondWith(world, { dazed: true });
    const [player, wolf] = world.rules.data.kinds;
    const definition = { id: "wolf", regions: { own: doing(walking) } };
    world.redefine(compileRules({ ...world.rules.data, kinds: [player, { ...wolf, definition }] }));
    assert.deepEqual([secondWith(world, {}), world.find("wolf-0").vx], [120, 120]);
  });

  it("are refused at load where they would last one tick", async () => {
    const gameWith = (idle) => smallGame({ npcs: { wolf: { machine: doing(idle) } } });
    await gameWith({ update: ["stun"], physics: [{ slow: 0.5 }] });
    await assert.rejects(gameWith({ enter: [{ slow: 0.5 }] }), /wolf.json:\d+.*slow would last for one tick.*update/s);
  });
});

describe("A stun", () => {
  const outcomeOf = (action, dazed) => {
    const world = worldOf(onGo(action), {
      code: { actions: { bite: ({ owner }) => owner.strike({ damage: 5, reach: 900 }) } },
    });
    secondWith(world, { dazed });
    world.fire("wolf-0", "go");
    const { x, y, facing } = steps(world, 5, [["ann", {}]]).entity("wolf-0");
    return { x, y, facing, hp: world.entity("ann").params.hp };
  };

  for (const action of [
    "turn",
    "bite",
    { jump: 600 },
    { strike: { damage: 5, reach: 900 } },
    { shoot: { damage: 5, speed: 9000, range: 900 } },
  ]) {
    it(`prevents ${JSON.stringify(action)}`, () => {
      assert.deepEqual(outcomeOf(action, true), outcomeOf("stop", false));
      assert.notDeepEqual(outcomeOf(action, false), outcomeOf("stop", false));
    });
  }

  it("leaves a knockback and a fall as they are", () => {
    const knock = { velocity: { x: -120, y: -200 } };
    assert.deepEqual(outcomeOf(knock, true), outcomeOf(knock, false));
  });
});

describe("A haste", () => {
  it("does not carry an NPC past a player untouched", () => {
    const wolf = hindered(
      { enter: [{ walk: 150 }], transitions: [{ on: "touch", do: [{ set: { hp: 1 } }] }] },
      { triggers: [{ touch: { other: 0 } }] },
    );
    const spawns = [
      { kind: "player", x: 150, y: 128 },
      { kind: "wolf", x: 100, y: 128 },
    ];
    const world = worldOf({}, { kinds: { player: doing({}), wolf }, spawns });
    world.set("wolf-0", "hasted", true);
    assert.equal(world.entity("wolf-0").x + 100, steps(world, 1).entity("wolf-0").x);
    assert.equal(steps(world, 1).entity("wolf-0").params.hp, 1);
  });
});
