import assert from "node:assert/strict";
import { doing } from "../../support/games/bare-world.js";
import { smallGame } from "../../support/games/small-game.js";

describe("check, of contact,", () => {
  const withAction = (action, more) =>
    smallGame({
      player: { machine: doing({ enter: [action] }) },
      npcs: { bolt: { machine: doing({}, { triggers: ["touch"] }) } },
      ...more,
    });
  const warningsOf = async (game) => (await game).warnings.map(({ message }) => message).join("\n");

  it("refuses a wrong group, kind, param or field", async () => {
    const shooting = (shoot) => withAction({ shoot: { speed: 9, ...shoot } });
    await assert.rejects(
      smallGame({ player: { touches: ["monster"] } }),
      /room.json:\d+.*Unknown group "monster"[^]*"monsters"/,
    );
    await assert.rejects(shooting({ kind: "bolts" }), /Unknown kind of NPC "bolts"/);
    await assert.rejects(shooting({ kind: "bolt", params: { heat: 1 } }), /"bolt" has no param "heat"/);
    await assert.rejects(shooting({ kind: "bolt", range: 9 }), /has no range[^]*despawn/);
    await assert.rejects(shooting({ range: 9 }), /"damage" needs a number/);
    await assert.rejects(withAction({ hurt: { to: "bolts", damage: 1 } }), /"bolts" is no group/);
    await assert.rejects(withAction("drop", { world: "top" }), /no platforms/);
  });

  it("warns of touches that nothing hears, and of a player's projectile that touches only players", async () => {
    assert.match(await warningsOf(smallGame({ player: { touches: ["monsters"] } })), /no trigger touch/);
    assert.match(
      await warningsOf(withAction({ shoot: { kind: "bolt", speed: 9 } })),
      /^"bolt" touches only players, on any team.\nNothing uses "touch".$/,
    );
  });

  it("reads touches from a table's column", async () => {
    const files = { "traps.csv": "id,touches\npit,monsters; players\n" };
    const npcs = { trap: { table: "traps", machine: doing({}, { triggers: ["touch"] }) } };
    const { data } = await smallGame({ tables: { traps: "traps.csv" }, files, npcs });
    assert.deepEqual(data.kinds[1].touches, ["monsters", "players"]);
  });

  it("refuses touch as a command for a class that has touches", async () => {
    const player = { machine: doing({}, { triggers: ["touch"] }) };
    await smallGame({ player, commands: ["touch"] });
    await assert.rejects(
      smallGame({ player: { ...player, touches: ["allies"] }, commands: ["touch"] }),
      /The world fires "touch"/,
    );
  });
});
