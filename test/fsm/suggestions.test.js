import assert from "node:assert/strict";
import { suggest } from "../../dist/src/fsm/internal.js";

describe("A suggestion", () => {
  for (const [typed, known, meant] of [
    ["path", ["at", "kind"]],
    ["z", ["x", "y"]],
    ["mp", ["hp"]],
    ["gold", ["goal", "hp"]],
    ["ph", ["pt", "hp"], "hp"],
    ["wlak", ["flap", "walk"], "walk"],
    ["hpp", ["hp"], "hp"],
    ["HP", ["UP", "hp"], "hp"],
    ["move", ["moveTo"], "moveTo"],
    ["GRONDED", ["grounded", "FRIENDS"], "grounded"],
  ])
    it(`for ${typed} is ${meant ?? "a list"}`, () => {
      assert.equal(/^Did you mean "(.*)"/.exec(suggest(typed, known))?.[1], meant);
    });
});
