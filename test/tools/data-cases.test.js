import assert from "node:assert/strict";
import { join } from "node:path";
import { tickstate } from "../support/processes.js";
import { smallFolder } from "../support/small-game.js";

const healer = {
  params: { hp: 9, patient: 0, bag: { map: "number" }, log: { list: { who: "", cost: 0 } } },
  triggers: [{ heal: { item: "" } }],
  transitions: [
    {
      on: "heal",
      when: "bag[heal.item] > 0",
      do: [
        { set: { patient: "lowest(near(100, allies), a => in(a.idle) ? a.hp : 99)", "bag[heal.item]": 0 } },
        { add: { log: { who: "patient.name", cost: "items[heal.item].price" } } },
      ],
    },
  ],
};

const cases = (expected) => `
- name: it heals the weakest ally in reach
  machine: ./healer.json
  script:
    - set: { bag: { herb: 1 } }
    - others: { 7: { hp: 5, name: Bo, in: [idle] }, 8: { hp: 1, x: 200, in: [idle] }, 9: { hp: 2, team: heroes, in: [idle] }, 10: { hp: 1 } }
    - { fire: { heal: { item: herb } }, reload: true, step: 1 }
    - params: { bag: {}, log: [{ who: ${expected}, cost: 4 }] }
`;

describe("A machine test", () => {
  it("sets and expects lists and maps, and reads its game's tables and the others that it stages", async () => {
    const folder = smallFolder({
      npcs: { healer: { machine: healer } },
      tables: { items: "items.csv" },
      files: { "items.csv": "id,price\nherb,4\n", "right.test.yaml": cases("Bo"), "wrong.test.yaml": cases("Al") },
    });
    const right = await tickstate("test", join(folder, "right.test.yaml"));
    assert.equal(right.code, 0, right.output);
    const wrong = await tickstate("test", join(folder, "wrong.test.yaml"));
    assert.match(wrong.output, /expected "log" to be \[\{"who":"Al","cost":4\}\], but got \[\{"who":"Bo"/);
  });
});
