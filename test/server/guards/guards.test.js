import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { SignJWT } from "jose";
import { abandon } from "../../../dist/src/client/connection/socket.js";
import { arenaWith, fixture } from "../../support/files.js";
import {
  joinRoom,
  listening,
  play,
  serve,
  serveArena,
  start,
  stopAll,
  TOKEN,
  WITHOUT_PM2,
} from "../../support/processes.js";
import { seeded } from "../../support/generated/random.js";
import { delay, until } from "../../support/wait.js";

const WITH_ERROR = 4002;

/** Sends raw text to the server, and gives back all that it answers. */
async function raw(server, ...parts) {
  const socket = connect(server.port, "127.0.0.1").on("error", () => {});
  let answer = "";
  socket.on("data", (text) => (answer += text));
  for (const part of parts) socket.write(part);
  await until(() => answer.includes("\r\n\r\n") || socket.destroyed);
  await delay(20);
  socket.destroy();
  return answer;
}

const matchmake = (headers) =>
  `POST /matchmake/joinOrCreate/arena HTTP/1.1\r\nContent-Type: application/json\r\n${headers}\r\n\r\n`;
const sendFrame = (room, bytes) => room.connection.send(Uint8Array.from(bytes));

const SERVERS = {
  // On a busy machine, the random frames would have the server turn the next clients away.
  "tickstate serve": () => serveArena(["--overload-seconds=0"]),
  "A user's own server after guardServer()": () =>
    listening(start(process.execPath, [...WITHOUT_PM2, fixture("own-server.mjs")])),
};

for (const [title, startServer] of Object.entries(SERVERS)) {
  describe(`${title} keeps a bystander's room ticking through`, () => {
    let server, bystander;
    const victim = async (options) => {
      const room = await joinRoom(server.url, { method: "create", ...options });
      await until(() => room.state.tick > 0);
      return room;
    };
    before(async () => {
      server = await startServer();
      bystander = await victim();
    });
    afterEach(async () => {
      const { tick } = bystander.state;
      await until(() => bystander.state.tick > tick + 4, 3000);
    });
    after(stopAll);

    it("the frame 14 00 FF, also after a reconnect", async () => {
      for (const reconnects of [false, true]) {
        const room = await victim();
        if (reconnects) {
          room.reconnection.minUptime = 0;
          room.connection.close(4010);
          await new Promise((resolve) => room.onReconnect(resolve));
        }
        sendFrame(room, [0x14, 0x00, 0xff]);
        assert.deepEqual(await room.left, { code: WITH_ERROR, reason: "Protocol code 20 is not accepted." });
      }
    });

    it("unknown message types, however long or odd", async () => {
      for (const type of ["x".repeat(100), "字".repeat(100), "constructor", "__proto__"]) {
        const room = await victim();
        room.send(type);
        assert.equal((await room.left).code, WITH_ERROR);
      }
    });

    it("invalid headers, methods and paths", async () => {
      const upgrade =
        "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==";
      for (const request of [
        ...["a b", "[", "", "x:99999", "a@b"].map((host) => matchmake(`Host: ${host}`)),
        matchmake("Host: x\r\nX-Forwarded-Proto: ::"),
        "TRACE / HTTP/1.1\r\nHost: x\r\n\r\n",
        `GET * HTTP/1.1\r\nHost: x\r\n${upgrade}\r\n\r\n`,
        `GET / HTTP/1.1\r\nHost: [\r\n${upgrade}\r\n\r\n`,
      ]) {
        assert.match(await raw(server, request), /^HTTP\/1.1 400/, request);
      }
      for (const path of ["//", "/%", "/x/constructor?sessionId=1", "/matchmake/joinOrCreate/__proto__"]) {
        for (const method of ["GET", "POST"])
          assert.match(await raw(server, `${method} ${path} HTTP/1.1\r\nHost: x\r\n\r\n`), /^HTTP/);
        assert.match(await raw(server, `GET ${path} HTTP/1.1\r\nHost: x\r\n${upgrade}\r\n\r\n`), /^HTTP/);
      }
    });

    it("a 9 MB body, declared or chunked, while a small chunked one is served", async () => {
      const refused = /^HTTP\/1.1 413[^]*maxBodyBytes/;
      assert.match(await raw(server, matchmake("Host: x\r\nContent-Length: 9000000"), "{"), refused);
      const chunked = matchmake("Host: x\r\nTransfer-Encoding: chunked");
      assert.match(await raw(server, chunked, `895440\r\n${" ".repeat(20000)}`), refused);
      assert.match(await raw(server, chunked, "1\r\n{\r\n", "1\r\n}\r\n0\r\n\r\n"), /^HTTP\/1.1 200[^]*sessionId/);
    });

    it("a flood of messages", async () => {
      const room = await victim();
      for (let i = 0; i < 3000; i++) room.input().send();
      assert.match((await room.left).reason, /maxMessageRate/);
    });

    it("seeded random frames", async () => {
      const random = seeded(1);
      const starts = [
        [],
        [19],
        [19, 128],
        [19, 255],
        [13],
        [17],
        [21, 1],
        [21, 1, 0xa5, ...Buffer.from("admin")],
        [21, 1, 0xa4, ...Buffer.from("game")],
        [10],
        [0x93],
      ];
      const fuzz = async () => {
        for (let round = 0; round < 12; round++) {
          const room = await victim();
          const head = random.pick(starts);
          for (let i = 0; i < 20; i++)
            sendFrame(room, [...head, ...Array.from({ length: random.below(24) }, () => random.below(256))]);
          await Promise.race([room.left, delay(50).then(() => room.leave())]);
        }
      };
      await Promise.all(Array.from({ length: 10 }, fuzz));
      if (title === "tickstate serve")
        assert.deepEqual(
          server.logs().filter(({ level }) => level === "error"),
          [],
        );
    });

    it("a page of another origin", async () => {
      const from = (origin) =>
        fetch(`${server.url}/matchmake/joinOrCreate/arena`, {
          method: "POST",
          body: "{}",
          headers: { origin, "content-type": "application/json" },
        });
      const [foreign, own] = [await from("https://other.example"), await from(server.url)];
      assert.deepEqual([foreign.status, foreign.headers.get("access-control-allow-origin")], [403, null]);
      assert.deepEqual([own.status, own.headers.get("access-control-allow-origin")], [200, server.url]);
    });

    if (title === "tickstate serve") return;

    for (const where of ["tick", "timer", "onBeforePatch"]) {
      it(`a throw in ${where}, which closes that room alone and is logged once`, async () => {
        const room = await victim();
        room.send("throwIn", where);
        assert.equal((await room.left).code, WITH_ERROR);
        await delay(100);
        assert.equal(server.stderr.split("\n").filter((line) => line.includes(`thrown in ${where}`)).length, 1);
      });
    }

    it("a throw in onLeave after a reconnection that nobody awaits has run out", async () => {
      const room = await victim();
      room.send("throwIn", "onLeave");
      abandon(room, "Dropped.");
      await until(() => server.stderr.includes("thrown in onLeave"));
    });

    it("a throw in a message handler, which is logged", async () => {
      const room = await victim();
      room.send("buggy");
      assert.equal((await room.left).code, WITH_ERROR);
      await until(() => server.stderr.includes("a bug in a handler"));
    });

    it("a client that stops reading", async () => {
      const room = await victim();
      room.onMessage("noise", () => {});
      const { ws } = room.connection.transport;
      room.reconnection.enabled = false;
      // Node's own WebSocket cannot pause, so a second client, of `ws`, takes a seat.
      const { WebSocket } = await import("ws");
      const seat = await (
        await fetch(`${server.url}/matchmake/joinById/${room.roomId}`, {
          method: "POST",
          body: "{}",
          headers: { "content-type": "application/json" },
        })
      ).json();
      const deaf = new WebSocket(
        `ws://127.0.0.1:${server.port}/${seat.processId}/${seat.roomId}?sessionId=${seat.sessionId}`,
      ).on("error", () => {});
      await once(deaf, "message");
      deaf.send(Buffer.from([10]));
      deaf.send(Buffer.from([13, 0xa5, ...Buffer.from("flood")]));
      deaf.pause();
      await until(() => server.stderr.includes("maxSendBufferBytes"));
      assert.equal(ws.readyState, 1);
      deaf.terminate();
    });

    it("a client's options, of which only those asked for reach the room, unlike the server's own", async () => {
      const room = await victim({ options: { npcs: 1e9, mode: "duel", mine: false } });
      assert.deepEqual(JSON.parse(room.state.options), { mode: "duel", mine: true });
      const opened = await victim({ method: "joinById", name: await room.request("open", { map: "desert" }) });
      assert.deepEqual(JSON.parse(opened.state.options), { map: "desert", mine: true });
    });

    it("a join that its auth hook refuses", async () => {
      await assert.rejects(victim({ token: "banned" }), /valid token/);
      assert.deepEqual(await (await victim({ token: "ada" })).request("whoami"), { name: "ada" });
    });
  });
}

describe("tickstate serve", () => {
  afterEach(stopAll);

  it("names the limit on rooms, players and NPCs, and takes more once there is room", async () => {
    const server = await serveArena(["--max-rooms=2", "--max-npcs=40"], { TICKSTATE_MAX_PLAYERS: "3" });
    const first = await play(server.url, { method: "create", options: { npcs: 1e6, maxClients: 1 } });
    const second = await play(server.url, { method: "create" });
    await assert.rejects(joinRoom(server.url, { method: "create" }), /maxRooms \(--max-rooms\) of 2/);
    await play(server.url, { method: "joinById", name: first.room.roomId });
    await assert.rejects(joinRoom(server.url), /maxPlayers/);
    assert.match((await first.admin({ op: "spawn", kind: "guard", count: 11 })).error, /maxNpcs/);
    assert.match(await server.metrics(), /^tickstate_npcs 30$/m);
    await second.room.leave();
    await until(async () => /^tickstate_rooms 1$/m.test(await server.metrics()));
    await play(server.url, { method: "create" });
    assert.match(await server.metrics(), /^tickstate_refusals_total\{reason="maxRooms"\} 1$/m);
  });

  it("freezes an entity whose machine throws or loops, alone, with one log line each", async () => {
    const folder = arenaWith({
      "room.yaml": (text) => `${text}module: code.mjs\n`,
      "code.mjs":
        'export const actions = { explode(self) { if (self.id === 0) throw new Error("boom\\nsecond line"); } };',
      "guard.yaml": (text) => text.replace("enter: [{ patrol: walkSpeed }]", "enter: [{ patrol: walkSpeed }, explode]"),
      "villager.yaml": (text) =>
        text.replace(
          "{ to: { stroll: 3, farm: 2, rest: 1 } }",
          "{ to: choose, reenter: true, when: hp == 7 }, { to: rest }",
        ),
    });
    const server = await serve([folder]);
    const game = await play(server.url);
    await game.admin({ op: "set", entity: "villager-0", param: "hp", value: 7 });
    const faults = () => server.logs().filter(({ level }) => level === "error");
    await until(() => faults().length === 3);
    const { tick } = game;
    await until(() => game.tick > tick + 20);
    const about = Object.fromEntries(faults().map(({ entity, msg }) => [entity, msg]));
    assert.deepEqual(
      faults()
        .map(({ entity }) => entity)
        .sort(),
      ["coward-0", "guard-0", "villager-0"],
    );
    assert.match(about["guard-0"], /"guard" is frozen in state "patrol".*boom\nsecond line. Moves: idle -> patrol/);
    assert.match(about["villager-0"], /more than 32 times.*rest -> choose, choose -> choose/);
    assert.deepEqual(
      game
        .scene()
        .entities.filter(({ faulted, id }) => faulted && id !== "coward-0")
        .map(({ id }) => id)
        .sort(),
      ["guard-0", "villager-0"],
    );
    assert.match(await server.metrics(), /^tickstate_faults_total 3$/m);
  });
});

describe("tickstate serve with a JWT secret and origins", () => {
  const secret = "a secret of quite sufficient length";
  let server;
  before(async () => {
    server = await serveArena(["--log-level=debug", "--origins=https://game.example/"], {
      TICKSTATE_JWT_SECRET: secret,
    });
  });
  after(stopAll);

  it("needs a valid JWT, and logs neither that nor the secret", async () => {
    const sign = (key, expires) =>
      new SignJWT({ sessionId: "guard-0" })
        .setProtectedHeader({ alg: "HS256" })
        .setExpirationTime(expires)
        .sign(Buffer.from(key));
    const unsigned = `${btoa('{"alg":"none"}').replaceAll("=", "")}.e30.`;
    const bad = [await sign("another secret", "1h"), await sign(secret, "-1h"), unsigned, "nonsense"];
    for (const token of [undefined, ...bad]) await assert.rejects(joinRoom(server.url, { token }), /valid token/);
    const token = await sign(secret, "1h");
    assert.notEqual((await play(server.url, { token })).me.id, "guard-0");
    for (const text of [secret, token, TOKEN, ...bad]) assert.ok(!server.stderr.includes(text));
  });

  it("lets in the origins that it is given, and no others", async () => {
    const status = async (origin) => (await fetch(`${server.url}/games`, { headers: { origin } })).status;
    assert.deepEqual(
      await Promise.all(["https://game.example", "http://game.example", "http://localhost:5173", "null"].map(status)),
      [200, 403, 403, 403],
    );
  });
});
