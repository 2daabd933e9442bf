import assert from "node:assert/strict";
import fc from "fast-check";
import { bareWorld, doing, openField } from "../support/bare-world.js";
import { forAll } from "../support/properties.js";
import { seeded } from "../support/random.js";

const TEAMS = ["red", "blue", "green", "neutral"];
const crowd = fc.record({
  team: fc.constantFrom(...TEAMS),
  count: fc.constantFrom(1, 5, 40, 300),
  range: fc.constantFrom(30, 100, 4000),
  spread: fc.constantFrom(1, 6, 200, 2000),
  x: fc.integer({ min: 30, max: 4000 }),
  y: fc.integer({ min: 30, max: 1000 }),
});

describe("Targets", () => {
  it("are the nearest enemies that a look at every pair finds, in crowds of any shape", () =>
    forAll(fc.noBias(fc.array(crowd, { minLength: 2, maxLength: 5 })), 60, (crowds) => {
      const random = seeded(1);
      const hunter = ({ team, range }) => doing({}, { params: { target: 0, distance: 0 }, kind: { team, range } });
      const world = bareWorld({
        rows: openField(200, 100),
        teams: TEAMS,
        kinds: { player: doing({}), ...Object.fromEntries(crowds.map((one, i) => [`kind${i}`, hunter(one)])) },
        spawns: crowds.flatMap(({ count, spread, x, y }, i) =>
          Array.from({ length: count }, () => {
            return { kind: `kind${i}`, x: x + Math.floor(random() * spread), y: y + Math.floor(random() * spread) };
          }),
        ),
      });
      // The second tick may find the hunters another way than the first.
      for (let tick = 0; tick < 2; tick++) {
        world.step();
        const all = [...world.entities()].sort((a, b) => a.ref - b.ref);
        for (const { kind, team, x, y, params } of all) {
          const wanted = { target: 0, distance: 9999 };
          for (const other of team === "neutral" ? [] : all) {
            const distance = Math.round(Math.sqrt((other.x - x) ** 2 + (other.y - y) ** 2));
            if (other.team === team || other.team === "neutral" || distance > crowds[kind.slice(4)].range) continue;
            if (distance < wanted.distance) Object.assign(wanted, { target: other.ref, distance });
          }
          assert.deepEqual(params, wanted);
        }
      }
    }));
});
