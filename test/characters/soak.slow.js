import assert from "node:assert/strict";
import { need } from "../support/files.js";
import { soakTravel } from "./travel-soak.js";

describe("Bots that trade and travel on a cluster", () => {
  it("double and lose nothing through kills and deploys", async function () {
    need(this, "redis-server", "redis-server");
    const { failures, counts } = await soakTravel({ kills: 5, deploys: 2 });
    assert.deepEqual(failures, []);
    assert.ok(counts.travels > 0 && counts.trades > 0 && counts.notes > 0);
  });
});
