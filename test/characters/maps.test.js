import assert from "node:assert/strict";
import { loadGame } from "tickstate/content";
import { World } from "tickstate/world";
import { islesFolder } from "../support/games/isles.js";
import { steps } from "../support/games/small-game.js";

const edit = (file, from, to) => ({ [file]: (text) => (assert.ok(text.includes(from), from), text.replace(from, to)) });
const load = (files) => loadGame(islesFolder(files));
const travelTo = (argument) => edit("hero.yaml", "{ map: go.map, at: go.at, instance: go.party }", argument);
const textOf = ({ warnings }) => warnings.map(({ message }) => message).join("\n");

describe("a game with several maps", () => {
  it("loads with no warning, and each map has its own match, spawns and size", async () => {
    const game = await load();
    assert.deepEqual(game.warnings, []);
    const [town, cave] = [game, game.maps.get("cave").rules].map((rules) => new World(rules));
    assert.deepEqual([town.match, town.npcCount, game.data.maxPlayers], [undefined, 0, 256]);
    assert.deepEqual([cave.match.states, cave.npcCount, cave.rules.data.maxPlayers], [["dark"], 1, 3]);
  });

  it("gives a World any of its maps, a generated one by its seed", async () => {
    const folder = islesFolder();
    const cave = await loadGame(folder, { map: "cave" });
    assert.deepEqual(World.restore(cave, new World(cave).save()).match.states, ["dark"]);
    const [one, same, other] = await Promise.all([1, 1, 2].map((seed) => loadGame(folder, { map: "pit", seed })));
    assert.deepEqual(one.data, same.data);
    assert.notDeepEqual(one.data.places, other.data.places);
    await assert.rejects(loadGame(folder, { map: "cav" }), /no map "cav"\. Did you mean "cave"/);
  });

  for (const [mistake, files, error] of [
    ["an unknown map", travelTo("{ map: cav }"), /hero.yaml:17: error: Unknown map "cav". Did you mean "cave"/],
    [
      "an object of another map",
      travelTo("{ map: cave, at: well }"),
      /hero.yaml:17: error: The map "cave" has no object "well"/,
    ],
    ["an object that a generator does not make", travelTo("{ map: pit, at: stair }"), /Did you mean "stairs"/],
    ["an object of no map", travelTo("{ map: go.map, at: attic }"), /No map has an object "attic"/],
    [
      "an NPC that travels",
      edit("bat.yaml", "{} }", "{ enter: [{ travel: { map: town } }] } }"),
      /Only a player can travel/,
    ],
    [
      "a match that names another map's object",
      edit("cave.yaml", "{} }", "{ enter: [{ spawn: { kind: bat, at: well } }] } }"),
      /cave.yaml:4: error: "well" is no object/,
    ],
    ["an unknown generator", edit("room.yaml", "generate: dig", "generate: dug"), /room.yaml:8: error: .*dug/],
    [
      "an unknown key of a map",
      edit("room.yaml", "{ map: cave.tmj", "{ file: x, map: cave.tmj"),
      /room.yaml:7: error: Unknown key "file"/,
    ],
    ["a map with no file", edit("room.yaml", "map: cave.tmj, ", ""), /room.yaml:7: error: maps.cave.map is missing/],
    ["both map and maps", edit("room.yaml", "maps:", "map: town.tmj\nmaps:"), /There are both map and maps/],
    [
      "a spawn outside its map",
      edit("room.yaml", "x: 200", "x: 2000"),
      /room.yaml:7: error: The bat at 2000, 96 is outside/,
    ],
    [
      "an unknown saved param",
      edit("hero.yaml", "[gold, bag]", "[gold, bog]"),
      /hero.yaml:4: error: .*Did you mean "bag"/,
    ],
    ["a saved match", edit("cave.yaml", "sync:", "saved: [depth]\nsync:"), /Only a player is saved/],
    [
      "two matches that give a param different types",
      {
        ...edit("room.yaml", "generate: dig", "generate: dig, match: pit.yaml"),
        "pit.yaml": "id: pit\nparams: { depth: deep }\nstates: { a: {} }",
      },
      /pit.yaml:2: error: "depth" is text here, and a number in the match "cave"/,
    ],
  ])
    it(`refuses ${mistake}`, () => assert.rejects(load(files), error));

  it("reads another map's match as empty", async () => {
    const game = await load(edit("hero.yaml", "mood + 1", "match.depth + 1"));
    const moods = [game, game.maps.get("cave").rules].map((rules) => {
      const world = new World(rules);
      world.join("ada");
      world.fire("ada", "cheer");
      steps(world, 2, [["ada", {}]]);
      return World.restore(rules, world.save()).entity("ada").params.mood;
    });
    assert.deepEqual(moods, [1, 4]);
  });

  it("generates the same map from the same seed, and another from another", async () => {
    const { generate } = (await load()).maps.get("pit");
    const [one, same, other] = await Promise.all([1, 1, 2].map(async (seed) => (await generate(seed)).data.places));
    assert.deepEqual(one, same);
    assert.notDeepEqual(one, other);
  });

  for (const [body, cause] of [
    ['throw "No spade."', /No spade/],
    ["return 7", /It returned 7. Return a map as Tiled writes it/],
    ["return { width: 3 }", /height is missing/],
    ["const map = {}; map.map = map; return map", /circular/],
    ["const map = original(() => 0); map.layers.pop(); return map", /nowhere to start/],
  ])
    it(`warns of a generator that does: ${body}`, async () => {
      const game = await load({
        "code.mjs": (text) =>
          `${text.replace("export function dig", "function original")}\nexport function dig() { ${body}; }`,
      });
      assert.match(textOf(game), cause);
      await assert.rejects(
        game.maps.get("pit").generate(5),
        new RegExp(`"dig" failed for the seed 5: .*${cause.source}`),
      );
    });

  it("lists a travel in a world with no server, until the player stays or leaves", async () => {
    const game = await load();
    const world = new World(game);
    world.join("ada", { at: "well", carried: { gold: 8, mood: 3 } });
    world.fire("ada", "go", { map: "cave", party: "a" });
    steps(world, 1, [["ada", {}]]);
    const restored = World.restore(game, world.save());
    assert.deepEqual([restored.travels.get("ada").map, restored.travels.get("ada").instance], ["cave", "a"]);
    restored.stay("ada");
    steps(restored, 1, [["ada", {}]]);
    const { x, params } = restored.entity("ada");
    assert.deepEqual([x, params.gold, params.mood, params.failed, restored.travels.size], [160, 8, 0, "cave", 0]);
  });
});
