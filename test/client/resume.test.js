import assert from "node:assert/strict";
import { Room } from "@colyseus/core";
import { Client } from "@colyseus/sdk";
import { attach, connect } from "tickstate/client";
import { host } from "tickstate/server";
import { write } from "../support/files.js";
import { captureLog, hostHere, leaveAll, scored, stay, tallyFolder } from "../support/kept.js";
import { until } from "../support/wait.js";

describe("connect() with resume", () => {
  const folder = tallyFolder({ code: "export const actions = { crash() {} };" });
  let server;
  const resume = ({ resumeToken }) => stay(server.url, "tally", { resume: resumeToken });
  afterEach(() => (leaveAll(), server.stop()));

  for (const reconnectSeconds of [20, 0]) {
    it(`takes the seat from an open socket, whose client is told why, with seats held ${reconnectSeconds} s`, async () => {
      server = await hostHere(folder, { reconnectSeconds });
      const first = await scored(await stay(server.url, "tally", { name: "Ada" }), 3);
      const second = await resume(first);
      await until(() => first.status === "ended");
      assert.deepEqual(
        first.statuses.map(({ status, reason }) => [status, reason]),
        [["ended", "This player has been resumed somewhere else."]],
      );
      await scored(second, 4);
      assert.deepEqual([second.me.id, second.me.name, second.me.params.score], [first.me.id, "Ada", 7]);
      assert.deepEqual([second.players.size, second.statuses, second.resumeToken], [1, [], first.resumeToken]);
    });
  }

  it("keeps one token through reconnections, resumes and a restart", async () => {
    const state = write({});
    server = await hostHere(folder, { state });
    const first = await stay(server.url);
    const { resumeToken } = first;
    first.room.connection.close(4010);
    await until(() => first.isBack());
    await scored(first, 1);
    await scored(await resume({ resumeToken }), 2);
    await server.stop();
    leaveAll();
    server = await hostHere(folder, { state });
    const last = await resume({ resumeToken });
    assert.deepEqual([last.me.id, last.me.params.score], [first.me.id, 3]);
  });

  it("says when the seat is gone or the token is wrong, and disturbs nobody", async () => {
    server = await hostHere(folder, {});
    const [stays, leaves] = [await stay(server.url), await stay(server.url)];
    await leaves.leave();
    const gone = { code: 524, message: "The room has ended, or no longer holds this seat." };
    for (const resumeToken of [leaves.resumeToken, `${stays.resumeToken}x`, "nowhere:resume.abc"])
      await assert.rejects(resume({ resumeToken }), gone);
    for (const resumeToken of ["", "../a:b", null, 7])
      await assert.rejects(resume({ resumeToken }), /takes the resumeToken/);
    await assert.rejects(connect(server.url, "tally", { resume: stays.resumeToken, create: true }), /its own room/);
    assert.deepEqual((await scored(stays, 1)).statuses, []);
  });
});

describe("connect() and attach() to a hand-written room", () => {
  it("name the cause", async () => {
    const { restore } = captureLog();
    const { port, server, drain } = await host({ plain: class extends Room {} }, { port: 0 });
    const url = `http://127.0.0.1:${port}`;
    const cause = /"plain" is not that of a Tickstate game folder/;
    try {
      await assert.rejects(connect(url, "plain"), cause);
      await assert.rejects(attach(await new Client(url).create("plain")), cause);
    } finally {
      await drain();
      server.removeRoomType("plain");
      restore();
    }
  });
});
