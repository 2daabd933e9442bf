import assert from "node:assert/strict";
import { steps } from "../support/games/small-game.js";
import { at, create, joined, on, right } from "./flat-world.js";

describe("The match", () => {
  const orc = {
    params: { hp: 1, round: 0 },
    any: [{ to: "dead", when: "hp <= 0" }],
    states: { idle: { enter: [{ set: { round: "match.round" } }] }, dead: {} },
  };
  const match = {
    params: { round: 1, last: 0 },
    triggers: [{ joined: { player: 0 } }, { bid: { player: 0, amount: 0 } }],
    any: [
      { on: "joined", do: [{ set: { last: "joined.player" } }] },
      { on: "bid", when: "bid.amount > 2", do: [{ set: { last: "bid.player" } }] },
    ],
    states: {
      play: { transitions: [{ to: "over", when: "count(monsters, dead) == count(orc) and count(players) > 0" }] },
      over: {
        enter: ["lock"],
        transitions: [{ to: "play", after: "0.1s", do: [{ set: { round: "round + 1" } }, "reset", "unlock"] }],
      },
    },
  };
  const game = { npcs: { orc }, match, spawns: [at("orc", 500), at("orc", 600)] };

  it("counts, is read by others, and starts a clean round", () => {
    const world = joined(game, "ada");
    world.set("orc-0", "hp", 0);
    assert.deepEqual(steps(world, 5, right).match, { states: ["play"], params: { round: 1, last: 3 } });
    world.set("orc-1", "hp", 0);
    world.set("ada", "hp", 5);
    assert.deepEqual([steps(world, 2).match.states, world.resolver.isLocked], [["over"], true]);
    const rows = [...steps(world, 3).entities()].map(({ ref, x, hp, params }) => [ref, x, hp, params.round]);
    assert.deepEqual(rows, [
      [3, 100, 100, undefined],
      [4, 500, 1, 2],
      [5, 600, 1, 2],
    ]);
    assert.deepEqual([steps(world, 5).match.states, world.resolver.isLocked], [["play"], false]);
  });

  it("fills the room once however often it resets in a tick", () => {
    const world = create({
      ...game,
      match: on("lost", ["reset"], { params: { round: 1 }, triggers: [{ lost: { who: 0 } }] }),
    });
    for (let who = 0; who < 50; who++) world.fire("match", "lost", { who });
    assert.deepEqual(Array.from(steps(world, 1).entities(), ({ ref }) => ref).sort(), [3, 4]);
  });

  it("answers each command, and knows who sent it whatever the sender says", () => {
    const world = joined(game, "a", "b");
    const answers = [];
    steps(world, 1).fire("a", "bid", { amount: 5, player: 4 }, (taken) => answers.push(taken));
    world.fire("b", "bid", { amount: 1 }, (taken) => answers.push(taken));
    assert.deepEqual([steps(world, 1).match.params.last, answers], [3, [true, false]]);
  });

  it("gives its task a copy of the players", async () => {
    const tasks = {
      save: async ({ owner }) => ({ total: owner.players.reduce((sum, { params }) => sum + params.hp, 0) }),
    };
    const saving = {
      triggers: [{ done: { total: 0 } }],
      states: {
        wait: { transitions: [{ to: "save" }] },
        save: { invoke: "save", transitions: [{ to: "rich", on: "done", when: "done.total == 200" }] },
        rich: {},
      },
    };
    const world = steps(joined({ match: saving, code: { tasks } }, "a", "b"), 1);
    await new Promise(setImmediate);
    assert.deepEqual(steps(world, 1).match.states, ["rich"]);
  });
});
