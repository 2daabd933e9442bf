import assert from "node:assert/strict";
import { smallGame } from "../../support/games/small-game.js";

const warningsOf = async (game) =>
  (await smallGame(game)).warnings.map(({ message, remedy }) => `${message} ${remedy}`);
const matching = async (game, pattern) => (await warningsOf(game)).filter((text) => pattern.test(text));

describe("A name in a table's cell", () => {
  const game = (action, cell) => ({
    player: { machine: { params: { wave: 1 }, enter: [action] } },
    npcs: { creep: { table: "creeps" } },
    objects: [
      { type: "player", x: 32, y: 128, point: true },
      { name: "gate", x: 64, y: 128, point: true },
    ],
    tables: { creeps: "creeps.csv", waves: "waves.csv" },
    files: { "creeps.csv": "name,speed\ngrunt,1\nrunner,2\n", "waves.csv": `wave,what,count\n1,,1\n2,${cell},1\n` },
  });
  const what = "waves[wave].what";

  for (const [action, right, noun] of [
    [{ spawn: { kind: what } }, "runner", "kind of NPC"],
    [{ shoot: { kind: what, speed: 1 } }, "runner", "kind of NPC"],
    [{ team: what }, "monsters", "team"],
    [{ teleport: what }, "gate", "object of a map"],
    [{ moveTo: { place: what, speed: 1 } }, "gate", "object of a map"],
    [{ travel: { map: what } }, "map", "map"],
  ])
    it(`is checked for ${Object.keys(action)}`, async () => {
      assert.deepEqual(await matching(game(action, right), /In the row/), []);
      assert.deepEqual(await matching(game(action, `${right}x`), /In the row/), [
        `In the row 2 of waves, what is "${right}x", which is no ${noun}. Did you mean "${right}"?`,
      ]);
    });

  it("is checked only in the row that a constant names", async () => {
    assert.deepEqual(await matching(game({ spawn: { kind: "waves[1].what" } }, "nobody"), /In the row/), []);
  });

  it("may spawn any kind, and a table that nothing spawns has one warning", async () => {
    assert.deepEqual(await matching(game({ spawn: { kind: what } }, "runner"), /Nothing spawns/), []);
    assert.deepEqual(await matching(game({ team: what }, "heroes"), /Nothing spawns/), [
      'Nothing spawns "creep". Add an object of a class such as "grunt" to the map, or list it under spawns.',
    ]);
  });
});

describe("A transition with only after and do", () => {
  const count = { set: { gold: "gold + 1" } };
  const pay = { send: { to: "self", trigger: "paid" } };
  const warningsWith = (transition) => {
    const states = { won: { transitions: [{ after: "3s", ...transition }] }, over: {} };
    const machine = { params: { gold: 0 }, triggers: ["paid"], states };
    return matching({ npcs: { bank: { machine } } }, /every tick/);
  };

  it("has a warning if what it does adds up", async () => {
    for (const action of [count, pay])
      assert.deepEqual(await warningsWith({ do: [action] }), [
        "After 3s this runs in every tick, since it leads to no state. To run it once, give it a to. To repeat it, add cooldown: 3s.",
      ]);
  });

  it("has none if it ends, is paced, or does no more the second time", async () => {
    for (const transition of [
      { do: [pay], to: "over" },
      { do: [pay], cooldown: "3s" },
      { do: [count], when: "gold < 5" },
      { do: [pay, "despawn"] },
      { do: [count], after: "gold" },
      { do: ["stop", { set: { gold: 5 } }] },
    ])
      assert.deepEqual(await warningsWith(transition), [], JSON.stringify(transition));
  });
});

describe("A state in which a player waits for a travel", () => {
  const travel = { travel: { map: "where" } };
  const warningsWith = (going, leaving) => {
    const states = { walking: { transitions: [{ on: "go", ...going }] }, leaving };
    const machine = { params: { where: "" }, triggers: ["go", "travelFailed"], states };
    return matching({ player: { machine } }, /travel fails/);
  };

  it("has a warning if a failure would leave it there", async () => {
    for (const machine of [
      [{ to: "leaving", do: [travel] }, {}],
      [{ to: "leaving" }, { enter: [travel] }],
    ])
      assert.match((await warningsWith(...machine)).join(), /stays in "leaving"\. Declare the trigger travelFailed/);
  });

  it("has none if it has a way out, or the player does not wait", async () => {
    for (const machine of [
      [{ to: "leaving", do: [travel] }, { transitions: [{ to: "walking", on: "travelFailed" }] }],
      [{ to: "leaving" }, { enter: [travel], transitions: [{ to: "walking", after: "5s" }] }],
      [{ do: [travel] }, {}],
    ])
      assert.deepEqual(await warningsWith(...machine), []);
  });
});

describe("A map with no floors", () => {
  const spawns = [64, 96].map((x) => ({ kind: "rat", x, y: 128 }));
  const game = { rows: ["######", ...Array(4).fill("......")], npcs: { rat: {} }, spawns };

  it("has one warning, which suggests world: top, unless the room file chose the side", async () => {
    const [warning, ...others] = await warningsOf(game);
    assert.match(warning, /no floor under it.*write world: top/);
    assert.deepEqual(others, []);
    assert.deepEqual(await matching({ ...game, world: "side" }, /world: top/), []);
    assert.equal((await matching({ ...game, world: "side" }, /no floor/)).length, 3);
  });
});
