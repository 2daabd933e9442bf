import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { replay } from "../../dist/src/game/replay/replay.js";
import { write } from "../support/files.js";
import { smallFolder } from "../support/games/small-game.js";
import { openTable } from "../support/table.js";
import { times, until } from "../support/wait.js";

const PLAYER = {
  params: { card: 0, gold: 0 },
  sync: { card: "owner", gold: "room" },
  triggers: [{ draw: { card: 0 } }],
  states: {
    idle: {
      physics: [{ move: 150 }],
      transitions: [{ on: "draw", to: "holding", do: [{ set: { card: "draw.card", gold: 1 } }] }],
    },
    holding: {},
  },
};
const DOOR = {
  params: { solid: true },
  triggers: ["open"],
  any: [{ on: "open", do: [{ set: { solid: false } }] }],
  states: { idle: {} },
};
const MATCH = {
  id: "match",
  triggers: ["again", "open"],
  any: [
    { on: "again", do: ["reset"] },
    { on: "open", do: [{ send: { to: "door", trigger: "open" } }] },
  ],
  states: { play: {} },
};

describe("A game with rounds, as its clients see it", () => {
  let table, record;
  const settle = () => table.step(4 + (table.world.tick % 2));
  const fire = async (game, ...command) => {
    assert.equal(await table.meanwhile(game.fire(...command)), true);
    await settle();
  };
  beforeEach(async () => {
    const folder = smallFolder({
      player: { machine: PLAYER },
      npcs: { door: { machine: DOOR } },
      spawns: [{ kind: "door", x: 144, y: 128 }],
      match: "match.json",
      commands: ["draw", "again", "open"],
      files: { "match.json": JSON.stringify(MATCH) },
    });
    record = write({});
    table = await openTable({ folder, record });
  });
  afterEach(() => table.close());

  it("keeps a secret through a reconnect, shows a clean round after a reset, and replays", async () => {
    const [ada, bob] = [await table.join(), await table.join()];
    const adaTo = (game) => game.players.get(ada.me.id).params;
    await fire(ada, "draw", { card: 7 });
    for (const { room } of [ada, bob]) {
      const back = new Promise((resolve) => room.onReconnect(resolve));
      table.room.clients.getById(room.sessionId).ref.terminate();
      await table.meanwhile(back);
      await until(() => table.room.clients.getById(room.sessionId)?.state === 1);
    }
    await settle();
    assert.deepEqual([adaTo(ada), adaTo(bob)], [{ card: 7, gold: 1 }, { gold: 1 }]);
    assert.deepEqual([...bob.room.state.checkpoints.keys()], [bob.me.id]);

    const door = bob.entities.get("door-0");
    await fire(bob, "again");
    assert.deepEqual([adaTo(ada), adaTo(bob)], [{ card: 0, gold: 0 }, { gold: 0 }]);
    assert.deepEqual([ada.predicted.states, bob.entities.get(ada.me.id).states], [["idle"], ["idle"]]);
    assert.notEqual(bob.entities.get("door-0").ref, door.ref);

    await table.room.session.close();
    const { complete, differsAt } = replay(join(record, readdirSync(record)[0]));
    assert.deepEqual([complete, differsAt], [true, undefined]);
  });

  it("predicts the frames in flight again when a door opens", async () => {
    const game = await table.join();
    await settle();
    await table.run([game, times(10, { moveX: 1 })]);
    for (const frame of times(12, { moveX: 1 })) game.send(frame);
    const blocked = game.predicted.x;
    await until(() => table.room.queues.get(game.me.id)?.size === 12);
    table.room.session.command({ op: "fire", entity: "door-0", trigger: "open", fields: {} });
    await table.step(2);
    const predicted = game.predicted.x;
    await table.step(10);
    assert.ok(predicted > blocked);
    assert.equal(game.me.x, predicted);
  });
});
