import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Room } from "@colyseus/core";
import { TESTED_VERSIONS } from "../../../dist/src/server/colyseus/private/members.js";
import { wrapHook, wrapMethod } from "../../../dist/src/server/colyseus/workarounds/wrap-method.js";
import { ROOT } from "../../support/files.js";
import { MEMBERS, runWithout, START_CLUSTER } from "./renamed-members.js";

const read = (...path) => readFileSync(join(ROOT, ...path), "utf8");
const isRedis = ({ from }) => from.includes("redis");

describe("Private members of Colyseus and Node", () => {
  for (const [what, members, program] of [
    ["tickstate/server", MEMBERS.filter((member) => !isRedis(member)), `await import("tickstate/server")`],
    ["tickstate/game", MEMBERS.filter((member) => !isRedis(member)), `await import("tickstate/game")`],
    ["a cluster", MEMBERS.filter(isRedis), START_CLUSTER],
  ]) {
    it(`stop ${what} when they are renamed, with their names and the versions that work`, async () => {
      const { output } = await runWithout(members, program);
      for (const { text } of members) assert.ok(output.includes(text), `${text} is not in: ${output}`);
      assert.match(output, /works on Node .* @colyseus\/core@0\.18\.17 /);
    });
  }

  it("are all in the table, if their names start with an underscore", () => {
    const sources = readdirSync(join(ROOT, "src"), { recursive: true }).filter((file) => file.endsWith(".ts"));
    const used = sources.flatMap((file) => read("src", file).match(/(?<=\w\.|\w\[")_+[a-z][A-Za-z]+\b/g) ?? []);
    assert.ok(used.includes("_reservedSeats"));
    assert.deepEqual(
      used.filter((name) => !MEMBERS.some((member) => member.name === name)),
      [],
    );
  });

  it("are of the versions that package.json allows and the tests run on", () => {
    const { dependencies, peerDependencies } = JSON.parse(read("package.json"));
    const allowed = Object.entries({ ...dependencies, ...peerDependencies });
    assert.deepEqual(Object.fromEntries(allowed.filter(([name]) => name.startsWith("@colyseus/"))), TESTED_VERSIONS);
    for (const [name, version] of Object.entries(TESTED_VERSIONS))
      assert.equal(JSON.parse(read("node_modules", name, "package.json")).version, version, name);
  });

  it("cannot be wrapped when they are missing, unlike a hook that a room leaves out", () => {
    const room = Object.assign(new Room(), { _onJoin: undefined });
    assert.throws(() => wrapMethod(room, "_onJoin", assert.fail), /needs Room\._onJoin\(\)/);
    wrapHook(room, "onJoin", (inner, client) => [inner(client), client]);
    assert.deepEqual(room.onJoin("ada"), [undefined, "ada"]);
  });
});
