import assert from "node:assert/strict";
import { World } from "tickstate/world";
import { bareWorld, doing, openField } from "../../support/games/bare-world.js";
import { smallGame, steps } from "../../support/games/small-game.js";

const FIELD = openField(10, 10);

describe("hurt", () => {
  const VICTIM = {
    params: { hp: 10, immune: false, from: -1, burns: 0, dealt: 0 },
    triggers: [{ hit: { source: 0 } }, { landed: { damage: 0 } }, { burn: {} }, "go"],
    transitions: [
      { on: "hit", do: [{ set: { from: "hit.source" } }] },
      { on: "burn", do: [{ set: { burns: "burns + 1" } }] },
      { on: "landed", do: [{ set: { dealt: "dealt + landed.damage" } }] },
    ],
  };
  async function after(to, { isStunned, ...more } = {}) {
    const blow = { on: "go", do: [{ hurt: { to, damage: 3, effect: "burn" } }] };
    const witch = { ...VICTIM, states: { idle: { update: isStunned ? ["stun"] : [], transitions: [blow] } } };
    const spawns = [{ kind: "witch" }, { kind: "rat" }, { kind: "rat", params: { immune: true } }];
    const npcs = { witch: { machine: witch }, rat: { machine: VICTIM } };
    const placed = spawns.map((spawn, i) => ({ ...spawn, x: 100 + 200 * i, y: 128 }));
    const world = new World(await smallGame({ npcs, player: { machine: VICTIM }, spawns: placed, ...more }));
    world.join("ada");
    steps(world, 1).fire("witch-0", "go");
    steps(world, 2, [["ada", {}]]);
    return ["witch-0", "rat-0", "rat-1", "ada"].map((id) => world.entity(id).params);
  }
  const hps = (all) => all.map(({ hp }) => hp);

  it("is one blow on a friend or a foe at any distance, but not on the immune", async () => {
    const [witch, rat] = await after(2);
    assert.deepEqual([rat.hp, rat.from, rat.burns, witch.dealt], [7, 1, 1, 3]);
    assert.deepEqual(hps(await after("near(999)")), [10, 7, 10, 7]);
    assert.deepEqual(hps(await after("enemies")), [10, 10, 10, 7]);
    assert.deepEqual(hps(await after(99)), [10, 10, 10, 10]);
  });

  it("works on itself even while it is stunned, and then on nobody else", async () => {
    assert.deepEqual(hps(await after("self", { isStunned: true })), [7, 10, 10, 10]);
    assert.deepEqual(hps(await after("players", { isStunned: true })), [10, 10, 10, 10]);
  });

  it("works from the match, and with no world", async () => {
    const match = {
      id: "match",
      states: {
        on: { transitions: [{ to: "off", after: "0.01s" }] },
        off: { enter: [{ hurt: { to: "rat", damage: 1 } }] },
      },
    };
    const more = { world: "none", map: undefined, match: "match.json", files: { "match.json": JSON.stringify(match) } };
    const [, rat, , ada] = await after("players", more);
    assert.deepEqual([rat.hp, rat.from, ada.hp], [9, 0, 7]);
  });

  it("works from code, which is told of a wrong name", () => {
    const worldOf = (to) =>
      bareWorld({
        rows: FIELD,
        kinds: { player: doing({}), rat: doing({ update: ["bite"] }, { params: { hp: 9 } }) },
        spawns: [
          { kind: "player", x: 20, y: 30 },
          { kind: "rat", x: 90, y: 90 },
        ],
        code: { actions: { bite: ({ owner }) => owner.hurt({ to, damage: 2 }) } },
      });
    assert.equal(steps(worldOf([1]), 2).entity("rat-0").hp, 5);
    assert.throws(() => worldOf("rats").step(), /no group or named spawn "rats"/);
    assert.throws(() => worldOf(undefined).step(), /hurt was given/);
  });
});

describe("drop", () => {
  it("falls through one platform at a time, and not through the ground", () => {
    const runs = [0, 8, 2, 4, 2, 4, 1, 4];
    const world = bareWorld({
      world: "side",
      rows: ["...."],
      map: { columns: 4, rows: 5, tileWidth: 32, tileHeight: 32, runs },
      kinds: { player: doing({ transitions: [{ on: "fire", do: ["drop"] }] }, { triggers: ["fire"] }) },
      spawns: [{ kind: "player", x: 64, y: 64 }],
    });
    world.join("ada");
    const press = () => steps(steps(world, 1, [["ada", { buttons: 2 }]]), 20, [["ada", {}]]).entity("ada").y;
    assert.deepEqual([press(), press(), press()], [96, 128, 128]);
  });
});
