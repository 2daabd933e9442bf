import assert from "node:assert/strict";
import { folderWith, ODD_BAG, reacting } from "../support/games/data-game.js";
import { openTable } from "../support/table.js";

const FIELDS = {
  line: { text: "", max: 8 },
  essay: { text: "", max: 4096 },
  bag: { map: "number" },
  notes: { list: { said: "" } },
};

describe("A command with text, lists and maps", () => {
  let table, ada, bob;
  before(async () => {
    const names = Object.keys(FIELDS);
    const machine = reacting(
      { tell: [{ set: Object.fromEntries(names.map((name) => [name, `tell.${name}`])) }] },
      { params: FIELDS, triggers: [{ tell: FIELDS }], sync: Object.fromEntries(names.map((name) => [name, "room"])) },
    );
    table = await openTable({ folder: folderWith({ player: { machine }, commands: ["tell"] }) });
    [ada, bob] = [await table.join(), await table.join()];
  });
  after(() => table.close());

  /** What the other client then sees. */
  async function tell(fields) {
    assert.equal(await table.meanwhile(ada.fire("tell", fields)), true);
    await table.step(2);
    return bob.players.get(ada.me.id).params;
  }

  it("carries any key, and makes half of a surrogate pair well-formed", async () => {
    const fields = { line: "a\ud83db\u200f", essay: "😀".repeat(4096), bag: ODD_BAG, notes: [{ said: "\udc00" }] };
    assert.deepEqual(await tell(fields), { ...fields, line: "a\ufffdb\u200f", notes: [{ said: "\ufffd" }] });
  });

  it("is refused with its cause, from any SDK, and changes nothing", async () => {
    const before = await tell({ line: "fine" });
    for (const [fields, cause] of [
      [{ line: "123456789" }, /"tell.line" cannot have more than 8 characters/],
      [{ line: 5 }, /"tell.line" takes text, not 5/],
      [{ line: "a\nb" }, /"tell.line" cannot have the control character U\+000A/],
      [{ line: "\u202eabc" }, /control character U\+202E/],
      [{ bag: { "a\u0000": 1 } }, /"tell.bag" cannot have the control character U\+0000/],
      [{ notes: [{ said: "\u001b[2J" }] }, /"tell.notes" cannot have the control character U\+001B/],
      [{ notes: [{ sad: "x" }] }, /has no field "sad"/],
      [{ notes: Array(1001).fill({}) }, /more than 1000 elements/],
      [{ bag: [1] }, /"tell.bag" takes a map from text to numbers/],
      [{ bag: new Date(0) }, /A command is \{ name, fields \}/],
      [{ notes: [[[]]] }, /A command is \{ name, fields \}/],
      ["{ not JSON", /A command is \{ name, fields \}/],
    ])
      assert.match((await ada.room.request("fire", { name: "tell", fields })).error, cause);
    await table.step(2);
    assert.deepEqual(bob.players.get(ada.me.id).params, before);
  });

  it("is not sent if it is too large for the socket, so its client stays", async () => {
    const notes = (length) => Array(length).fill({ said: "x".repeat(1000) });
    await assert.rejects(ada.fire("tell", { notes: notes(32) }), /was not sent, because its fields take more than/);
    await assert.rejects(ada.fire("tell", { bag: new Map([["a", 1]]) }), /a map as a plain object/);
    assert.throws(() => ada.fire("tell", { line: 5 }), /"tell.line" takes text/);
    assert.equal((await tell({ notes: notes(31) })).notes.length, 31);
  });
});
