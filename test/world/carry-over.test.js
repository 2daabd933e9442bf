import assert from "node:assert/strict";
import { World } from "tickstate/world";
import { DamagedSave, MAX_KINDS } from "../../dist/src/world/internal.js";
import { FLAT, smallGame, steps } from "../support/games/small-game.js";

const IDLE = { states: { idle: {} } };
const wolf = (machine, more) => ({ npcs: { wolf: { machine } }, spawns: [{ kind: "wolf", x: 200, y: 128 }], ...more });

/** Saves the game `before` after `play`, and restores it into the game `after`. */
async function carry(before, after, play = (world) => steps(world, 10)) {
  const world = new World(await smallGame(before), { onFault() {} });
  world.join("ada");
  play(world);
  const [bytes, rules] = [world.save(), await smallGame(after)];
  const untouched = bytes.slice();
  try {
    return World.restore(rules, bytes);
  } finally {
    assert.deepEqual(bytes, untouched);
  }
}

describe("A world restored into a changed game", () => {
  it("keeps params by name and type", async () => {
    const before = wolf({ params: { gone: 1, gold: 0, angry: 0 }, ...IDLE });
    const after = wolf({ params: { added: 7, angry: false, gold: 100 }, ...IDLE });
    const world = await carry(before, after, (old) => ["gold", "angry"].forEach((name) => old.set("wolf-0", name, 5)));
    assert.deepEqual(world.entity("wolf-0").params, { added: 7, angry: false, gold: 5 });
  });

  const hunter = (states) => wolf({ params: { entries: 0 }, states });
  const COUNT = [{ set: { entries: "entries + 1" } }];
  const HUNTING = hunter({ idle: { transitions: [{ to: "hunt", after: "0.1s" }] }, hunt: { enter: COUNT } });

  it("keeps a state and its clock, does not enter it again, and wakes a sleeper for a new transition", async () => {
    const states = { eat: {}, hunt: { enter: COUNT, transitions: [{ to: "eat", after: "1s" }] } };
    const world = await carry(HUNTING, hunter(states));
    const { states: active, params } = steps(world, 22).entity("wolf-0");
    assert.deepEqual([active, params.entries], [["hunt"], 1]);
    assert.deepEqual(steps(world, 1).entity("wolf-0").states, ["eat"]);
  });

  it("enters the initial state in place of one that is gone", async () => {
    const { states, params } = (await carry(HUNTING, hunter({ eat: { enter: COUNT } }))).entity("wolf-0");
    assert.deepEqual([states, params.entries], [["eat"], 2]);
  });

  it("keeps a live tuning edit unless the file changes that value", async () => {
    const tuned = (b) =>
      wolf({ params: { x: 0, y: 0 }, tuning: { a: 1, b }, update: [{ set: { x: "a", y: "b" } }], ...IDLE });
    const world = await carry(tuned(1), tuned(2), (old) => ["a", "b"].forEach((name) => old.tune("wolf", name, 9)));
    assert.deepEqual(steps(world, 1).entity("wolf-0").params, { x: 9, y: 2 });
  });

  it("keeps a waiting event, with the fields that are left", async () => {
    const any = [{ on: "paid", do: [{ set: { gold: "paid.sum" } }] }];
    const paid = (...triggers) => wolf({ params: { gold: 0 }, triggers, any, ...IDLE });
    const [before, after] = [paid({ paid: { tip: 0, sum: 0 } }), paid("other", { paid: { sum: 0, tax: 0 } })];
    const world = await carry(before, after, (old) => old.fire("wolf-0", "paid", { tip: 1, sum: 30 }));
    assert.equal(steps(world, 1).entity("wolf-0").params.gold, 30);
  });

  it("gives a behaviour's fields only to a class of the same name, and never in place of a method", async () => {
    const counter = (behaviour, extra) =>
      wolf(
        { params: { seen: 0 }, states: { idle: { behaviour } } },
        {
          code: `export const behaviours = { ${behaviour}: class {
            count = 0;
            ${extra};
            onUpdate(self) { self.set("seen", (this.count += typeof this.step === "number" ? this.step : this.step())); }
          } };`,
        },
      );
    const seenAfter = async (after) =>
      steps(await carry(counter("Tally", "step = 1"), after), 1).entity("wolf-0").params.seen;
    assert.equal(await seenAfter(counter("Tally", "step() { return 5; }")), 15);
    assert.equal(await seenAfter(counter("Other", "step = 1")), 1);
  });

  it("runs a frozen entity again if its machine has changed", async () => {
    const code = "export const actions = { fail() { throw new Error('no'); } };";
    const doing = (action) => wolf({ params: { ticks: 0 }, update: [action], ...IDLE }, { code });
    const world = await carry(doing("fail"), doing({ set: { ticks: "ticks + 1" } }));
    assert.equal(steps(world, 3).entity("wolf-0").params.ticks, 3);
  });

  it("knows held buttons by name", async () => {
    const any = [{ on: "fire", do: [{ set: { shots: "shots + 1" } }] }];
    const player = { machine: { params: { shots: 0 }, triggers: ["fire"], any, ...IDLE } };
    const [before, after] = [{ fire: ["KeyJ"] }, { duck: ["KeyK"], fire: ["KeyJ"] }];
    const hold = (world, buttons) => steps(world, 2, [["ada", { buttons }]]);
    const world = await carry({ player, buttons: before }, { player, buttons: after }, (old) => hold(old, 2));
    assert.equal(hold(world, 4).entity("ada").params.shots, 1);
  });

  it("takes kinds by name: a new one can be spawned, and one that is gone keeps its machine", async () => {
    const walker = (speed) => ({ machine: { states: { go: { enter: [{ walk: speed }] } } } });
    const spawns = ["wolf", "boar"].map((kind) => ({ kind, x: 200, y: 128 }));
    const before = { npcs: { wolf: walker(30), boar: walker(60), unused: {} }, spawns };
    const world = await carry(before, { npcs: { bat: {}, boar: walker(60) } });
    const placesOf = () => ["wolf-0", "boar-0"].map((id) => world.entity(id).x);
    const [wolfX, boarX] = placesOf();
    steps(world, 30).spawn("bat", 1, 300, 128);
    assert.deepEqual(placesOf(), [wolfX + 30, boarX + 60]);
    assert.equal(world.entity("bat-0").kind, "bat");
    assert.throws(() => world.spawn("unused", 1, 300, 128), /unused/);
    assert.equal(World.restore(world.rules, world.save()).npcCount, 3);
  });

  it("starts a match that is new, and goes on with one that is gone", async () => {
    const states = { lobby: { transitions: [{ to: "play", after: "1s" }] }, play: {} };
    const withMatch = { match: "match.json", files: { "match.json": JSON.stringify({ id: "match", states }) } };
    assert.deepEqual(steps(await carry({}, withMatch), 29).match.states, ["lobby"]);
    assert.deepEqual(steps(await carry(withMatch, {}), 20).match.states, ["play"]);
  });

  it("keeps teams by name, and seats nobody on a new team for which its map has no start", async () => {
    const withTeams = (...teams) => ({ teams, spawns: teams.map((kind) => ({ kind, x: 64, y: 128 })) });
    // The first start is the one for anybody, which a small game always has.
    const dropStart = ({ rules }) => rules.data.spawns.shift();
    const world = await carry(withTeams("red", "blue"), withTeams("green", "blue", "red"), dropStart);
    for (const id of ["bob", "cy"]) world.join(id);
    assert.deepEqual(
      ["ada", "bob", "cy"].map((id) => world.entity(id).team),
      ["red", "blue", "red"],
    );
  });

  it("keeps its own map, spawns, sizes and tick rate", async () => {
    const walker = { states: { go: { enter: [{ walk: 300 }] } } };
    const wallAt = (column) => FLAT.with(3, "#".padStart(column + 1, ".").padEnd(20, "."));
    const before = wolf(walker, { rows: wallAt(15) });
    const after = {
      rows: wallAt(12),
      tickRate: 60,
      npcs: { wolf: { machine: walker, width: 60 } },
      spawns: [{ kind: "player", x: 96, y: 128 }],
    };
    const [restored, unchanged] = [await carry(before, after), await carry(before, before)];
    for (const world of [restored, unchanged]) world.join("bob");
    for (let tick = 0; tick < 30; tick++)
      assert.deepEqual([...steps(restored, 1).entities()], [...steps(unchanged, 1).entities()]);
    assert.ok(restored.entity("wolf-0").x > 13 * 32);
  });

  const manyKinds = (prefix) => {
    const names = Array.from({ length: Math.ceil(MAX_KINDS / 2) }, (_, index) => prefix + index);
    const spawns = names.map((kind) => ({ kind, x: 200, y: 128 }));
    return { npcs: Object.fromEntries(names.map((name) => [name, {}])), spawns };
  };
  const classes = (...names) => ({
    players: Object.fromEntries(names.map((name) => [name, { machine: "player.json" }])),
  });
  const howling = wolf({ enter: ["howl"], ...IDLE }, { code: "export const actions = { howl() {} };" });
  const REFUSALS = {
    "another world": [{}, { world: "top" }, /its world is side, and the game's is top/],
    "another game": [{}, classes("knight"), /has no kind in common with/],
    "a kind in another role": [wolf(IDLE), classes("wolf"), /"wolf" was a kind of NPC, and is now a class of player/],
    "the loss of code that a kind needs": [howling, {}, /still has a "wolf", whose machine no longer runs.*howl/],
    "too many kinds": [manyKinds("old"), manyKinds("new"), /together they have more than \d+ kinds/],
  };
  for (const [what, [before, after, cause]] of Object.entries(REFUSALS)) {
    it(`is refused for ${what}`, () =>
      assert.rejects(carry(before, after), (error) => {
        assert.match(error.message, /^The saved world does not fit the game: /);
        assert.match(error.message, cause);
        return !(error instanceof DamagedSave);
      }));
  }
});
