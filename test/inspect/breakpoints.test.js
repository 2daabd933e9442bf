import assert from "node:assert/strict";
import { smallFolder } from "../support/games/small-game.js";
import { openTable } from "../support/table.js";
import { times, until } from "../support/wait.js";

const LAMP = {
  params: { level: 0 },
  triggers: [{ poke: { amount: 1 } }],
  transitions: [{ on: "poke", do: [{ set: { level: "level + poke.amount" } }] }],
  states: {
    off: { transitions: [{ to: "choose", when: "level > 0" }] },
    choose: { instant: true, transitions: [{ to: "on" }] },
    on: { states: { dim: { transitions: [{ to: "bright", after: "0.1s" }] }, bright: {} } },
  },
};
const HERO = {
  states: { still: { transitions: [{ to: "going", when: "moveX > 0" }] }, going: {} },
  params: { moveX: 0 },
};

describe("Breakpoints", () => {
  let table, game, last;
  const breakOn = async (breakpoint, isOn = true) =>
    assert.deepEqual(await game.admin({ op: "break", breakpoint, isOn }), {});
  const poke = (entity) => game.admin({ op: "fire", entity, trigger: "poke", fields: { amount: 2 } });
  const statesOf = (entity) => table.world.entity(entity).states;
  /** How many of ten ticks ran. */
  const ticksRun = async () => {
    const { tick } = table.world;
    last = undefined;
    await table.step(10);
    await until(() => last?.tick === table.world.tick);
    return table.world.tick - tick;
  };

  beforeEach(async () => {
    const spawns = [100, 200].map((x) => ({ kind: "lamp", x, y: 128 }));
    table = await openTable({
      folder: smallFolder({ player: { machine: HERO }, npcs: { lamp: { machine: LAMP } }, spawns }),
    });
    game = await table.join();
    game.room.onMessage("inspection", (json) => (last = JSON.parse(json)));
  });
  afterEach(() => table.close());

  for (const [state, ticks] of [
    ["choose", 1],
    ["on", 1],
    ["dim", 1],
    ["bright", 4],
  ]) {
    it(`pause in the tick that enters ${state}`, async () => {
      const breakpoint = { kind: "lamp", state };
      await breakOn(breakpoint);
      await game.admin({ op: "set", entity: "lamp-1", param: "level", value: 1 });
      assert.equal(await ticksRun(), ticks);
      const { transitions, ...stoppedAt } = last.stoppedAt;
      assert.deepEqual([last.paused, stoppedAt], [true, { breakpoint, entity: "lamp-1", tick: table.world.tick }]);
      assert.deepEqual(
        transitions.map(({ to, reason }) => `${to}: ${reason}`),
        state === "bright" ? ["bright: after 0.1s"] : ["choose: level (1) > 0", "dim: always"],
      );
      await game.admin({ op: "resume" });
      assert.deepEqual([await ticksRun(), last.stoppedAt], [10, undefined]);
    });
  }

  it("pause on a transition that changes no state, for the one entity only", async () => {
    await breakOn({ kind: "lamp", entity: "lamp-1", state: "lamp", transition: { list: "transitions", index: 0 } });
    await poke("lamp-0");
    assert.deepEqual([await ticksRun(), statesOf("lamp-0")], [10, ["bright"]]);
    await poke("lamp-1");
    assert.deepEqual([await ticksRun(), table.world.entity("lamp-1").params.level], [1, 2]);
    const [{ from, to, reason }] = last.stoppedAt.transitions;
    assert.deepEqual([from, to, reason], ["lamp", undefined, "on poke (amount 2)"]);
  });

  it("cover players who join later", async () => {
    await breakOn({ kind: "player", state: "going" });
    const late = await table.join();
    await table.run([late, times(2, { moveX: 1 })]);
    await ticksRun();
    assert.equal(last.stoppedAt.entity, late.me.id);
  });

  it("go when removed, with their entity, and with the last admin", async () => {
    const other = await table.join();
    await breakOn({ kind: "player", entity: other.me.id, state: "going" });
    await breakOn({ kind: "lamp", state: "on" });
    await breakOn({ kind: "lamp", state: "on" }, false);
    await other.leave();
    await until(() => table.world.players.size === 1);
    await poke("lamp-0");
    assert.deepEqual([await ticksRun(), last.breakpoints], [10, []]);

    await breakOn({ kind: "lamp", state: "on" });
    await game.admin({ op: "close" });
    await poke("lamp-1");
    await table.step(10);
    assert.deepEqual([game.paused, statesOf("lamp-1")], [false, ["bright"]]);
  });

  it("are refused, with the cause, where nothing is", async () => {
    for (const [breakpoint, cause] of [
      [{ kind: "lamp", state: "lit" }, /no kind "lamp" with a state "lit"/],
      [{ kind: "lamp", state: "off", transition: { list: "any", index: 0 } }, /no such transition/],
      [{ kind: "lamp", state: "off", entity: game.me.id }, /no entity/],
    ])
      assert.match((await game.admin({ op: "break", breakpoint, isOn: true })).error, cause);
  });
});
