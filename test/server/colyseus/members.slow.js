import assert from "node:assert/strict";
import { MEMBERS, runWithout, START_CLUSTER } from "./renamed-members.js";

describe("A server that lacks one private member", () => {
  for (const member of MEMBERS) {
    it(`names ${member.text}`, async () => {
      const { output } = await runWithout([member], START_CLUSTER);
      assert.ok(output.includes(member.text), output);
    });
  }

  it("gets past the check when it lacks none", async () => {
    assert.match((await runWithout([], START_CLUSTER)).output, /The path of a Redis URL/);
  });
});
