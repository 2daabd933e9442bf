import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { matchMaker } from "@colyseus/core";
import { Metadata } from "@colyseus/schema";
import * as protocol from "../../dist/src/protocol/schemas.js";
import { ROOT, write } from "../support/files.js";
import { joinRaid } from "./plain-raider.js";
import { seeded } from "../support/generated/random.js";
import { openTable } from "../support/table.js";
import { until } from "../support/wait.js";

const MAX_TICKS = 9000;

describe("The raid, with the plain SDK and docs/protocol.md alone,", () => {
  let table;
  before(async () => {
    process.env.RAID_SCORES = write({});
    table = await openTable({ folder: join(ROOT, "rooms/raid") });
  });
  after(async () => {
    await table.close();
    delete process.env.RAID_SCORES;
  });

  it("is won by a knight and a mage, who see what the server has", async () => {
    const players = [
      await joinRaid(table.url, "arena", { kind: "knight", name: "Ada" }, seeded(1)),
      await joinRaid(table.url, "arena", { kind: "mage", name: "Bo" }, seeded(2)),
    ];
    const [ada] = players;
    const hosted = matchMaker.getLocalRoomById(ada.room.roomId);
    const { world } = hosted.session;
    const step = async () => {
      hosted.stepNow();
      await until(() => players.every(({ room }) => room.state.tick === hosted.state.tick));
    };
    const essentials = ({ kind, x, y, hp, states }) => ({ kind, x, y, hp, states });
    while (!players.every(({ room }) => room.state.entities)) await step();

    for (const player of players) player.fire("ready");
    while (!ada.match().states.includes("saved")) {
      assert.ok(world.tick < MAX_TICKS, `They are stuck: ${JSON.stringify(ada.entities())}`);
      for (const player of players) player.sendFrame();
      await until(() => players.every(({ room }) => hosted.queues.get(room.sessionId).size > 0));
      await step();
      if (ada.room.state.tick !== world.tick) continue;
      for (const seen of ada.entities()) assert.deepEqual(essentials(seen), essentials(world.entity(seen.id)));
    }

    assert.deepEqual(ada.match().states, ["victory", "saved"]);
    assert.ok(ada.match().params.bestTime > 0);
    const party = Array.from(ada.room.state.players.values(), ({ name, params }) => [name, params.get("score") > 1000]);
    assert.deepEqual(party, [
      ["Ada", true],
      ["Bo", true],
    ]);
    for (const { room } of players) await room.leave();
  });
});

describe("docs/protocol.md", () => {
  it("names every field on the wire", () => {
    const page = readFileSync(join(ROOT, "docs/protocol.md"), "utf8");
    const schemas = Object.values(protocol).filter((value) => value[Symbol.metadata]);
    const fields = schemas.flatMap((schema) => Object.keys(Metadata.getFields(schema)));
    assert.ok(fields.includes("heading"));
    assert.deepEqual(
      fields.filter((name) => !page.includes(`\`${name}\``)),
      [],
    );
  });
});
