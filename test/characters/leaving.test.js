import assert from "node:assert/strict";
import { loadGame } from "tickstate/content";
import { afterDeparture, decodeCharacter, encodeCharacter } from "../../dist/src/game/characters/character.js";
import { Answers } from "../../dist/src/game/room/answers.js";
import { Simulation } from "../../dist/src/world/internal.js";
import { HERO, islesFolder } from "../support/games/isles.js";

const MORE_TRIGGERS = ["sail", "tip: { to: 0 }", "pledge: { to: 0 }", "bet", "split: { by: 0 }"];
/** `tip` pays by a send, and `sail` pays for a travel. A pledge is paid, and a bet given back, as its state ends. */
const PAYING_HERO = HERO.replace(
  "  - cheer\n",
  ["cheer", ...MORE_TRIGGERS].map((one) => `  - ${one}\n`).join(""),
).concat(
  "      - { on: tip, do: [{ set: { gold: gold - 5 } }, { send: { to: tip.to, trigger: earn, with: { gold: 5 } } }] }\n",
  "      - { on: sail, do: [{ set: { gold: gold - 10 } }, { travel: { map: cave } }] }\n",
  "      - { on: split, do: [{ set: { gold: gold / split.by } }] }\n",
  "      - { on: pledge, to: pledged, do: [{ set: { mood: pledge.to } }] }\n",
  "      - { on: bet, to: betting }\n",
  "  pledged: { exit: [{ set: { gold: gold - 5 } }, { send: { to: mood, trigger: earn, with: { gold: 5 } } }] }\n",
  "  betting: { enter: [{ set: { gold: gold - 20 } }], exit: [{ set: { gold: gold + 20 } }] }\n",
);

describe("A character that may leave at any moment", () => {
  let rules, world, model;
  before(async () => (rules = await loadGame(islesFolder({ "hero.yaml": PAYING_HERO }))));
  beforeEach(() => {
    world = new Simulation(rules);
    model = rules.machines[0].model;
    for (const key of ["ada", "bo"]) world.join(key, { ticket: { key, epoch: 1, login: "" } });
    step();
  });
  const step = () => world.step([...world.players.keys()].map((name) => [name, {}]));
  const toBo = (fields) => ({ to: world.players.get("bo").entity.ref, ...fields });
  const goldOnLeaving = () => {
    for (const name of [...world.players.keys()]) world.leave(name);
    return Object.fromEntries(world.journeys.departures.map(({ ticket, params }) => [ticket.key, params.gold]));
  };

  it("has its half of an exchange that has landed", () => {
    world.fire("ada", "give", toBo({ gold: 7 }));
    world.fire("bo", "sail");
    step();
    world.leave("bo", world.travels.get("bo"));
    assert.deepEqual(goldOnLeaving(), { ada: 43, bo: 47 });
  });

  for (const leaver of ["ada", "bo"]) {
    it(`is in no exchange that has not landed, as the ${leaver === "ada" ? "giver" : "taker"}`, () => {
      world.fire("ada", "give", toBo({ gold: 7 }));
      world.leave(leaver);
      step();
      step();
      assert.deepEqual(goldOnLeaving(), { ada: 50, bo: 50 });
    });
  }

  it("takes all that was sent to it in the last tick", () => {
    for (let tips = 0; tips < 3; tips++) world.fire("ada", "tip", toBo());
    step();
    assert.deepEqual(goldOnLeaving(), { ada: 35, bo: 65 });
  });

  it("takes what another sent as it left", () => {
    world.fire("ada", "tip", toBo());
    assert.deepEqual(goldOnLeaving(), { ada: 45, bo: 55 });
  });

  it("is given the travel that it pays for", () => {
    world.fire("ada", "sail");
    world.leave("ada");
    const [{ params, to }] = world.journeys.departures;
    assert.deepEqual([params.gold, to?.map, world.travels.size], [40, "cave", 0]);
  });

  it("pays for what its exit actions send, and keeps what they give back", () => {
    world.fire("ada", "pledge", toBo());
    step();
    world.leave("ada");
    step();
    step();
    world.fire("bo", "bet");
    step();
    assert.equal(world.entity("bo").params.gold, 35);
    assert.deepEqual(goldOnLeaving(), { ada: 45, bo: 55 });
  });

  it("can be read back from the store although a param has become infinite", () => {
    world.fire("ada", "split", { by: 0 });
    step();
    world.leave("ada");
    const stored = encodeCharacter(afterDeparture(undefined, world.journeys.departures[0], { room: "a", model }));
    assert.equal(decodeCharacter(stored).params.gold, Number.MAX_VALUE);
  });

  it("keeps a stored value whose type an upgrade changed during its stay, and has it back after a rollback", () => {
    const leave = (key, stored) => {
      world.leave(key);
      const after = afterDeparture(stored, world.journeys.departures.at(-1), { room: "a", model });
      return [after.params.gold, after.former];
    };
    world.fire("ada", "earn", { gold: 7 });
    step();
    assert.deepEqual(leave("ada", { params: { gold: "a purse" } }), [57, { gold: "a purse" }]);
    assert.deepEqual(leave("bo", { params: { gold: "a purse" }, former: { gold: 900 } }), [900, { gold: "a purse" }]);
  });

  it("has a command answered only if it is stored", async () => {
    const answerTo = (...flushes) => {
      const answer = new Answers(
        world,
        () => {},
        async () => flushes.shift() ?? false,
      ).fire("ada", { name: "cheer" });
      step();
      return answer;
    };
    assert.deepEqual(await answerTo(false, true), { taken: true, kept: true });
    assert.match((await answerTo()).error, /could not be stored/);
  });
});
