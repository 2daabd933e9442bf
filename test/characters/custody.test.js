import assert from "node:assert/strict";
import fc from "fast-check";
import { loadGame } from "tickstate/content";
import { KEYS, Realm } from "./custody-simulation.js";
import { HERO, islesFolder } from "../support/games/isles.js";
import { forAll } from "../support/generated/properties.js";
import { seeded } from "../support/generated/random.js";

const MAPS = ["town", "cave"];

let rules;
/** Each command of the simulation adds to `mood`, so it counts them. */
const loadRules = async () =>
  (rules ??= await loadGame(islesFolder({ "hero.yaml": HERO.replace("bag]", "bag, mood]") })));

/** Ada and Bo are in town, and have made a trade that is in the store. */
async function afterTrade() {
  const realm = new Realm(await loadRules());
  await realm.createCharacters();
  const town = realm.runOf("town");
  realm.start(
    Promise.all(["ada", "bo"].map((key) => realm.logIn(key, town))).then(() => realm.trade(town, "ada", "bo", 7, 1)),
  );
  await realm.finishCalls();
  assert.equal(town.world.entity(town.custody.playerWith("bo")).params.gold, 57);
  return realm;
}

/** Each begins with a trade that is not in the store yet. */
const DEEDS = {
  "a trade": () => {},
  "a leave": (realm, town) => realm.leave(town, "bo"),
  "a travel": (realm, town) => realm.travel(town, "bo", "cave"),
  "a second login": (realm) => realm.logIn("bo", realm.runOf("cave")),
  "a second login in the same room": (realm, town) => realm.logIn("bo", town),
};

const MISHAPS = {
  "all processes die": (realm) => [...realm.runs.values()].forEach((run) => realm.kill(run)),
  "the first room's process dies": (realm) => realm.kill(realm.runOf("town")),
  "the other room's process dies": (realm) => realm.kill(realm.runOf("cave")),
  "all are taken for dead, and go on": (realm) => [...realm.runs.values()].forEach((run) => realm.kill(run, true)),
  "a call fails": (realm) => realm.advance(0, "now"),
  "a call fails, and lands later": (realm) => realm.advance(0, "late"),
};

describe("Custody", () => {
  for (const [name, deed] of Object.entries(DEEDS)) {
    it(`keeps the promise whatever happens at each step of ${name}`, async () => {
      for (const [what, mishap] of Object.entries(MISHAPS)) {
        for (let steps = 0; ; steps++) {
          const realm = await afterTrade();
          const town = realm.runOf("town");
          const fields = { to: town.world.players.get(town.custody.playerWith("bo")).entity.ref, gold: 5, gems: 2 };
          town.command({ op: "fire", entity: town.custody.playerWith("ada"), trigger: "give", fields });
          town.tick();
          realm.start(Promise.resolve(deed(realm, town) ?? realm.trade(town, "bo", "ada", 1, 0)));
          await realm.rest();
          for (let step = 0; step < steps && realm.calls.length > 0; step++) await realm.advance();
          if (realm.calls.length === 0) {
            assert.ok(steps >= 2);
            break;
          }
          try {
            await mishap(realm);
            await realm.checkStore();
            await realm.finishCalls();
            await realm.checkStore();
            await realm.checkRecovery();
          } catch (cause) {
            throw new Error(`After ${steps} steps, ${what}: ${cause.message}`, { cause });
          }
        }
      }
    });
  }

  it("leaves a later login alone when a recall comes late", async () => {
    const realm = await afterTrade();
    const town = realm.runOf("town");
    const { epoch } = (await realm.characters.read("bo")).character;
    realm.start(realm.logIn("bo", town).then(() => town.custody.release("bo", epoch)));
    await realm.finishCalls();
    assert.ok(town.custody.playerWith("bo"));
  });

  it("does not free a character for a process that has lost its room", async () => {
    const realm = await afterTrade();
    const old = realm.runOf("town");
    realm.kill(old, true);
    const town = realm.runOf("town");
    realm.start(realm.logIn("cy", town).then(() => realm.trade(town, "cy", "ada", 9, 0)));
    await realm.finishCalls();
    realm.start(old.custody.release("cy", (await realm.characters.read("cy")).character.epoch));
    await realm.finishCalls();
    await realm.checkStore();
  });
});

describe("Any order of logins, trades, travels, failures and crashes", () => {
  it("leaves each character in one place, with the sums as they were and no answer undone", () =>
    forAll(fc.noShrink(fc.nat()), 40, async (seed) => {
      const random = seeded(seed);
      const realm = await afterTrade();
      for (let step = 0; step < 400; step++) {
        const [key, map] = [random.pick(KEYS), random.pick(MAPS)];
        const usual = realm.runOf(map);
        const run = random.chance(0.3) ? random.pick(realm.allRuns) : usual;
        const roll = realm.calls.length > 0 ? random.below(100) : random.below(22);
        if (roll < 5) realm.start(realm.logIn(key, run, random.pick));
        else if (roll < 13) realm.start(realm.trade(run, key, random.pick(KEYS), random.below(9), random.below(3)));
        else if (roll < 15) realm.start(realm.travel(run, key, map));
        else if (roll < 16) realm.start(realm.leave(run, key));
        else if (roll < 18) run.storeDepartures();
        else if (roll < 20) realm.closeIfEmpty(usual);
        else if (roll < 21) realm.kill(usual, random.chance(0.5));
        else if (roll < 22) run.tick();
        else {
          // The oldest are mostly passed over, so some calls are very slow.
          const index = random.chance(0.5) ? realm.calls.length - 1 : random.below(realm.calls.length);
          await realm.advance(index, random.chance(0.05) && random.pick(["now", "late"]));
        }
        await realm.rest();
        if (step % 20 === 0) await realm.checkStore();
      }
      await realm.checkRecovery();
    }));
});
