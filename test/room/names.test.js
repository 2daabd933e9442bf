import assert from "node:assert/strict";
import { join } from "node:path";
import { cleanName, uniqueName } from "../../dist/src/game/room/names.js";
import { ROOT } from "../support/files.js";
import { hostHere, leaveAll, stay, tallyFolder } from "../support/kept.js";
import { joinRoom, listening, start, stopAll, WITHOUT_PM2 } from "../support/processes.js";
import { until } from "../support/wait.js";

const CODE = `
export const actions = { crash() {} };
export function onJoin({ options }) {
  if (options.refuse) throw new Error("No \\ud83d entry");
  return options.cut ? { name: "Eve😀".slice(0, 4) } : {};
}`;

describe("A name", () => {
  for (const name of ["\u200b\u200d", "\u3164", "\u2800 \u2800", "\u00ad\ufe0f", "\u0301", "\u{e0041}", "\u2060"])
    it(`is none if it is ${escape(name)}`, () => assert.equal(cleanName(name), undefined));

  for (const name of ["👩‍👩‍👧", "❤️", "می‌خواهم", "李", "?"])
    it(`stays ${name}`, () => assert.equal(cleanName(name), name));

  for (const [name, others, unique] of [
    ["Ada", ["Bo"], "Ada"],
    ["Ada", ["Ada", "Ada 2"], "Ada 3"],
    ["ADA", ["ada"], "ADA 2"],
    ["A\u200bda", ["Ada"], "A\u200bda 2"],
    ["Ada", ["Ada \u200d"], "Ada 2"],
    ["Ａｄａ", ["Ada"], "Ａｄａ 2"],
    ["😀".repeat(32), ["😀".repeat(32)], `${"😀".repeat(30)} 2`],
  ])
    it(`is ${unique} beside ${others}`, () => assert.equal(uniqueName(name, others), unique));
});

describe("Text that is cut in the middle of an emoji", () => {
  let server;
  afterEach(() => (leaveAll(), Promise.all([server?.stop(), stopAll()])));

  it("leaves the state of a hand-written room whole", async () => {
    const { url } = await listening(start(process.execPath, [...WITHOUT_PM2, join(ROOT, "test/room/text-server.js")]));
    const room = await joinRoom(url);
    await until(() => room.state.last);
    const text = "a\ufffdbc";
    assert.deepEqual(room.state.toJSON(), { title: text, list: [text], lines: { [text]: { text } }, last: 7 });
  });

  it("reaches every client well-formed, from a client, from onJoin and from an error", async () => {
    server = await hostHere(tallyFolder({ code: CODE }), {});
    const first = await stay(server.url, "tally", { name: "Player 5" });
    for (const options of [{ name: "Bob\ud83d" }, { name: "Bob\ud83e" }, { cut: true }, { name: "\u200b" }])
      await stay(server.url, "tally", options);
    await until(() => first.players.size === 5);
    assert.deepEqual(
      Array.from(first.players.values(), ({ name }) => name),
      ["Player 5", "Bob\ufffd", "Bob\ufffd 2", "Eve\ufffd", "Player 5 2"],
    );
    await assert.rejects(stay(server.url, "tally", { refuse: true }), { message: "No \ufffd entry" });
  });
});
