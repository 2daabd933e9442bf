import assert from "node:assert/strict";
import { worldActions } from "../../dist/src/world/internal.js";
import { bareWorld, doing, openField } from "../support/games/bare-world.js";

/** The faults of a wolf whose code does `act`. */
function faultsOf(act) {
  const faults = [];
  bareWorld({
    rows: openField(9, 3),
    kinds: {
      player: doing({}),
      sheep: doing({}, { params: { wool: 1 }, triggers: [{ scare: { by: 0 } }] }),
      wolf: doing({ enter: ["act"] }),
    },
    spawns: ["sheep", "wolf"].map((kind) => ({ kind, name: `old ${kind}`, x: 100, y: 60 })),
    code: { actions: { act: ({ owner }) => void act(owner) } },
    options: { onFault: (_id, { error }) => faults.push(error.message) },
  });
  return faults;
}

describe("A name from code", () => {
  for (const [right, wrong, act] of [
    ["monsters", "monstres", (owner, name) => owner.near(50, name)],
    ["wool", "woll", (owner, name) => owner.near(50)[0].get(name)],
    ["idle", "idel", (owner, name) => owner.near(50)[0].in(name)],
    ["sheep", "shep", (owner, to) => owner.send({ to, trigger: "scare" })],
    ["old sheep", "old shep", (owner, to) => owner.send({ to, trigger: "scare" })],
    ["scare", "scar", (owner, trigger) => owner.send({ to: 1, trigger })],
    ["by", "bye", (owner, name) => owner.send({ to: "monsters", trigger: "scare", with: { [name]: 1 } })],
    ["scare", "scared", (owner, trigger) => owner.alert({ trigger, radius: 9 })],
    ["scare", "skare", (owner, effect) => owner.strike({ damage: 1, reach: 9, effect })],
    ["scare", "scre", (owner, effect) => owner.shoot({ damage: 1, speed: 9, range: 9, effect })],
    ["sheep", "sheeps", (owner, kind) => owner.spawn({ kind })],
    ["wool", "wol", (owner, name) => owner.spawn({ kind: "sheep", params: { [name]: 2 } })],
  ]) {
    it(`is a fault that names it when it is ${wrong} for ${right}`, () => {
      assert.deepEqual(
        faultsOf((owner) => act(owner, right)),
        [],
      );
      assert.match(String(faultsOf((owner) => act(owner, wrong))), new RegExp(`"${wrong}". Did you mean "${right}"`));
    });
  }
});

describe("A misspelt option from code", () => {
  const MISSPELT = {
    strike: [{ damage: 1, reach: 9, arond: true }, "around"],
    shoot: [{ damage: 1, speed: 9, range: 9, angel: 90 }, "angle"],
    hurt: [{ to: "monsters", damge: 1 }, "damage"],
    alert: [{ trigger: "scare", radus: 9 }, "radius"],
    spawn: [{ kind: "sheep", cuont: 2 }, "count"],
    send: [{ to: "monsters", trigger: "scare", wiht: { by: 1 } }, "with"],
    exchange: [{ with: 1, giv: { wool: 1 } }, "give"],
    travel: [{ map: "cave", instanse: "ours" }, "instance"],
    moveTo: [{ speed: 9, plase: "old sheep" }, "place"],
    velocity: [{ angle: 90, sped: 9 }, "speed"],
  };

  for (const [action, { takes }] of Object.entries(worldActions)) {
    if (typeof takes === "string") continue;
    it(`is a fault that names it, in ${action}`, () => {
      const [options, right] = MISSPELT[action];
      const wrong = Object.keys(options).at(-1);
      assert.deepEqual(
        faultsOf((owner) => owner[action](options)),
        [`${action} has no option "${wrong}". Did you mean "${right}"?`],
      );
    });
  }
});
