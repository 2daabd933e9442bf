import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { FAULTS } from "../../dist/loadtest/bench/explore/faults.js";
import { loadGame } from "../../dist/src/content/index.js";
import { Play } from "../../dist/src/explore/play/play.js";
import { loadSubject } from "../../dist/src/explore/subject.js";
import { search } from "../support/explore.js";
import { gameWith, ROOT } from "../support/files.js";

const ROOMS = join(ROOT, "rooms");
const GAMES = readdirSync(ROOMS).filter((name) => name !== "starter" && existsSync(join(ROOMS, name, "room.yaml")));
const STEPS = { dice: 20_000, horde: 3000, realm: 15_000 };

describe("A brief exploration", function () {
  this.timeout(120_000);

  for (const name of GAMES) {
    it(`finds nothing wrong in ${name}`, async () => {
      const folder = join(ROOMS, name);
      assert.ok(existsSync(join(folder, "explore.yaml")));
      const maps = [...(await loadGame(folder)).maps.keys()];
      for (const map of maps) {
        const steps = (STEPS[name] ?? 20_000) / maps.length;
        const result = await search(folder, { map, steps, bot: true, shrinks: false });
        const failures = result.findings.filter(({ kind }) => kind !== "reach");
        assert.deepEqual(
          failures.map(({ name, message }) => `${name}: ${message}`),
          [],
        );
        assert.ok(result.coverage.transitions.reached > 5);
        assert.equal(result.botProblem, undefined);
      }
    });
  }

  it("plays the dice to the end with no bot", async () => {
    const result = await search(join(ROOMS, "dice"), { steps: 2_000_000, until: "reach", shrinks: false });
    assert.deepEqual(result.missedGoals, []);
  });

  it("has a doubled trade in its benchmark that breaks the realm's rule, with only two players too", async () => {
    const [[file, before, after]] = FAULTS.find(({ game }) => game === "realm").edits;
    const brokenByTrade = async (folder) => {
      const play = new Play(await loadSubject({ folder, seed: 1, bot: false }));
      const move = (...commands) => play.apply({ commands, frames: {}, ticks: 4 });
      const fire = (entity, trigger, fields) => ({ op: "fire", entity, trigger, fields });
      const toOther = (trigger, fieldsOf) =>
        ["ab", "ba"].map(([one, other]) => fire(one, trigger, fieldsOf(play.world.entity(other))));
      move({ op: "join", player: "a" }, { op: "join", player: "b" });
      move(...toOther("trade", ({ ref }) => ({ other: ref })));
      move(fire("b", "pay", { amount: 5 }));
      move(...toOther("accept", ({ params }) => ({ revision: params.revision })));
      assert.equal(play.world.entity("b").params.gold, 15);
      return [...play.events.keys()];
    };
    const realm = join(ROOMS, "realm");
    assert.deepEqual(await brokenByTrade(realm), []);
    const planted = gameWith(realm, { [file]: (text) => text.replace(before, after) });
    assert.deepEqual(await brokenByTrade(planted), ["always no minting"]);
  });

  it("has a place for each fault of its benchmark", () => {
    for (const { game, edits } of FAULTS)
      for (const [file, before] of edits)
        assert.ok(readFileSync(join(ROOMS, game, file), "utf8").includes(before), before);
  });
});
