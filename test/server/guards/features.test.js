// A well-behaved room and client see no difference with the guards on, and the guards only ever add a refusal.
import assert from "node:assert/strict";
import { join } from "node:path";
import { SignJWT } from "jose";
import { ROOT } from "../../support/files.js";
import { joinRoom, listening, serveArena, start, stopAll, WITHOUT_PM2 } from "../../support/processes.js";
import { until } from "../../support/wait.js";

const SECRET = "a secret of quite sufficient length";
const [CONSENTED, WITH_ERROR, MAY_RECONNECT, AUTH_FAILED] = [4000, 4002, 4010, 525];
const sign = (claims, key = SECRET) => new SignJWT(claims).setProtectedHeader({ alg: "HS256" }).sign(Buffer.from(key));
const CLAIMS = { name: "ada" };
const TOKEN = await sign(CLAIMS);

async function startServer(settings, env) {
  const args = [...WITHOUT_PM2, join(ROOT, "test/server/guards/features-server.js"), JSON.stringify(settings)];
  const server = await listening(start(process.execPath, args, { env }));
  const notes = ({ roomId }) =>
    server.stdout
      .split("\n")
      .filter((line) => line.startsWith(roomId))
      .map((line) => line.slice(roomId.length + 1));
  return Object.assign(server, {
    join: (name, options, more) => joinRoom(server.url, { method: "create", name, options, token: TOKEN, ...more }),
    /** All that the room has noted, once it has noted `last`. */
    notes: (room, last) => until(() => notes(room).includes(last) && notes(room), 5000),
  });
}

const authOf = async (joining) => (await (await joining).request("auth")).auth;

const SETUPS = {
  "without guards": [{}],
  "with guards": [{ guards: {} }],
  "with guards that need a JWT": [{ guards: { jwtSecret: SECRET } }],
  "with simulated latency and no guards": [{}, { COLYSEUS_LATENCY: "10" }],
  "with simulated latency and guards": [{ guards: {} }, { COLYSEUS_LATENCY: "10" }],
};

for (const [title, [settings, env]] of Object.entries(SETUPS)) {
  describe(`Colyseus's room features, ${title}:`, () => {
    const claims = settings.guards?.jwtSecret && CLAIMS;
    let server;
    before(async () => {
      server = await startServer(settings, env);
    });
    after(stopAll);

    it("lifecycle hooks run in order, and onJoin gets the client's options", async () => {
      const room = await server.join("plain", { colour: "red" });
      assert.deepEqual(await room.request("joined"), { colour: "red" });
      assert.deepEqual(await authOf(room), claims ?? null);
      await room.leave();
      assert.deepEqual(await server.notes(room, "dispose"), ["create", "join", `leave ${CONSENTED}`, "dispose"]);
    });

    it("a plugin's hooks and messages work in the first room and the next", async () => {
      for (let i = 0; i < 2; i++) {
        const room = await server.join("plugins");
        assert.equal(await room.request("plugin"), "from the plugin");
        await room.leave();
        assert.equal(
          (await server.notes(room, "plugin dispose")).join(", "),
          "plugin create, create, plugin auth, plugin join, join, leave 4000, plugin leave, dispose, plugin dispose",
        );
      }
      await assert.rejects(server.join("plugins", { banned: true }), /banned by the plugin/);
    });

    it("a static onAuth sees and changes the options, gives client.auth, and refuses in its own words", async () => {
      const room = await server.join("staticAuth", { colour: "red" });
      assert.deepEqual(await authOf(room), { saw: ["colour", "checked"] });
      assert.deepEqual(await room.request("joined"), { colour: "red", checked: true });
      await assert.rejects(server.join("staticAuth", { refused: true }), { code: AUTH_FAILED });
      await assert.rejects(server.join("staticAuth", { banned: true }), {
        code: 418,
        message: "The account is locked.",
      });
    });

    it("an instance's onAuth sees the options, gives client.auth, and refuses", async () => {
      assert.deepEqual(await authOf(server.join("instanceAuth", { colour: "red" })), { saw: ["colour"], claims });
      assert.deepEqual(await authOf(server.join("instanceAuth", { answer: true })), claims ?? true);
      await assert.rejects(server.join("instanceAuth", { answer: false }), { code: AUTH_FAILED });
    });

    it("a static onAuth that says true leaves it to the instance's, and one that says more does not", async () => {
      await assert.rejects(server.join("bothAuth", { first: true, second: false }), { code: AUTH_FAILED });
      assert.deepEqual(await authOf(server.join("bothAuth", { first: true, second: true })), claims ?? true);
      assert.deepEqual(await authOf(server.join("bothAuth", { first: { id: 1 }, second: false })), { id: 1 });
    });

    it("filterBy matches clients, and its options reach onCreate", async () => {
      const play = (mode) => server.join("filtered", { mode }, { method: "joinOrCreate" });
      const [first, other, second] = [await play("duel"), await play("race"), await play("duel")];
      assert.equal(second.roomId, first.roomId);
      assert.notEqual(other.roomId, first.roomId);
      assert.deepEqual(await other.request("created"), { mode: "race" });
    });

    it("a dropped client reconnects as itself, or leaves when its time is up", async () => {
      const room = await server.join("reconnecting", { seconds: 10 });
      const auth = await authOf(room);
      Object.assign(room.reconnection, { minUptime: 0, delay: 10, minDelay: 10 });
      room.connection.close(MAY_RECONNECT);
      await new Promise((resolve) => room.onReconnect(resolve));
      assert.deepEqual(await server.notes(room, "reconnect"), ["create", "join", "drop", "reconnect"]);
      assert.deepEqual(await authOf(room), auth);

      const late = await server.join("reconnecting", { seconds: 0.01 });
      await authOf(late);
      late.reconnection.enabled = false;
      late.connection.close(MAY_RECONNECT);
      assert.deepEqual((await server.notes(late, "leave 4010")).slice(0, 4), ["create", "join", "drop", "leave 4010"]);
    });

    it("timers and timesteps run, and their changes are sent", async () => {
      const room = await server.join("timers");
      assert.deepEqual(await server.notes(room, "step 0.02"), ["create", "timeout", "step 0.02"]);
      await until(() => room.state.count === 3);
    });

    it("messages, requests and input arrive, and a request's throw is its answer", async () => {
      const room = await server.join("messages");
      const heard = [];
      room.onMessage("heard", (message) => heard.push(message));
      assert.equal(await room.request("double", 21), 42);
      await assert.rejects(room.request("throw"), /in a handler/);
      room.input().data.moveX = 1;
      room.input().send();
      room.sendBytes("bytes", Uint8Array.of(1, 2));
      room.send("anything");
      room.send(7, "by number");
      assert.equal(await room.request("later", "on"), "on");
      await until(() => heard.length === 3 && server.stderr.includes("sanitized 1"));
      assert.deepEqual(heard, [[1, 2], "anything", "by number"]);
    });

    it("onUncaughtException hears each throw, and the room goes on", async () => {
      const room = await server.join("catching");
      const methods = { async: "setTimeout", patch: "setFixedTimestep" };
      for (const where of ["setTimeout", "setInterval", "async", "setTimestep", "setFixedTimestep", "patch"]) {
        room.send("throwIn", where);
        await server.notes(room, `${methods[where] ?? where}: ${where}`);
      }
      room.send("throw");
      await server.notes(room, "onMessage: in a handler");
      assert.deepEqual(await room.request("joined"), {});
    });

    it("a client is told the patch rate of runTicks, and gets no patch in between", async () => {
      const room = await server.join("ticking");
      assert.equal(room.input().patchRate, 200);
      await until(() => room.state.count > 0);
      const first = room.state.count;
      await until(() => room.state.count > first);
      assert.equal(room.state.count % 6, 0);
    });

    if (settings.guards) {
      it("a throw in a message handler, or a malformed input, closes that client alone", async () => {
        const [thrower, garbler, bystander] = await Promise.all([1, 2, 3].map(() => server.join("messages")));
        thrower.send("throw");
        garbler.connection.send(Uint8Array.of(19, 0x85, 1));
        assert.deepEqual(await thrower.left, { code: WITH_ERROR, reason: "A message could not be handled." });
        assert.deepEqual(await garbler.left, { code: WITH_ERROR, reason: "A frame could not be read." });
        assert.equal(await bystander.request("double", 1), 2);
      });

      it("a throw in onUncaughtException, or in a timer during onCreate, closes that room alone", async () => {
        for (const where of ["setTimeout", "setFixedTimestep"]) {
          const room = await server.join("rethrowing");
          room.send("throwIn", where);
          assert.equal((await room.left).code, WITH_ERROR);
        }
        await server.join("failsEarly").catch(() => {});
        await until(() => server.stdout.includes("failsEarly is closed"), 5000);
      });
    }

    it("a graceful shutdown waits for a room's own farewell", async () => {
      const room = await server.join("farewell");
      await authOf(room);
      server.child.kill("SIGTERM");
      assert.equal((await room.left).code, 4321);
      assert.deepEqual(await server.exit, [0, null]);
      assert.deepEqual(await server.notes(room, "dispose"), ["create", "join", "shutdown", "leave 4321", "dispose"]);
      assert.match(server.stdout, /server shutdown\n/);
    });
  });
}

for (const [title, [settings]] of Object.entries(SETUPS).filter(([, [, env]]) => !env)) {
  describe(`@colyseus/auth, ${title},`, () => {
    after(stopAll);

    it("refuses a revoked token, and gives the claims of another to the room", async () => {
      const server = await startServer({ ...settings, authSecret: SECRET });
      const token = await sign({ revoked: true });
      for (const name of ["plain", "instanceAuth", "plugins"])
        await assert.rejects(server.join(name, {}, { token }), { code: AUTH_FAILED });
      assert.deepEqual(await authOf(server.join("plain")), CLAIMS);
      assert.deepEqual(await authOf(server.join("instanceAuth")), { saw: [], claims: CLAIMS });
      assert.deepEqual(await authOf(server.join("instanceAuth", { answer: true })), CLAIMS);
      await assert.rejects(server.join("instanceAuth", { answer: false }), { code: AUTH_FAILED });
    });
  });
}

describe("The guards", () => {
  afterEach(stopAll);

  it("tell a room nothing of a player or a room that they refuse", async () => {
    const server = await startServer({ guards: { maxRooms: 1, maxPlayers: 1 } });
    const room = await server.join("plain");
    await assert.rejects(server.join("plain"), { code: 503 });
    await assert.rejects(server.join(room.roomId, {}, { method: "joinById" }), /maxPlayers/);
    await room.leave();
    assert.deepEqual(await server.notes(room, "dispose"), ["create", "join", `leave ${CONSENTED}`, "dispose"]);
    assert.equal(server.stdout.match(/dispose/g).length, 1);
  });

  it("cover a room type that is defined or replaced later, before any client asks for it", async () => {
    const server = await startServer({ guards: { maxRooms: 1 } });
    const room = await server.join("defining");
    for (const name of ["late", "late", "plain"]) await assert.rejects(room.request("createLate", name), /maxRooms/);
  });

  it("let no client name its own identity through what a static onAuth returns", async () => {
    const server = await startServer({ guards: {} });
    assert.deepEqual(await authOf(server.join("echoAuth", { role: "admin" })), { role: "guest" });
    await assert.rejects(server.join("echoAuth", { "tickstate:identity": { role: "admin" } }), { code: AUTH_FAILED });
  });

  it("check a JWT's audience and issuer, and warn of a short secret", async () => {
    const server = await serveArena(["--jwt-audience=game", "--jwt-issuer=login"], { TICKSTATE_JWT_SECRET: "x" });
    const joinWith = async (claims) => joinRoom(server.url, { token: await sign(claims, "x") });
    const good = { aud: ["chat", "game"], iss: "login" };
    for (const wrong of [{ aud: "billing" }, { aud: undefined }, { iss: "other" }, { iss: undefined }])
      await assert.rejects(joinWith({ ...good, ...wrong }), { code: 401 });
    await joinWith(good);
    assert.match(server.stderr, /under 256 bits/);
    assert.doesNotMatch((await startServer({ guards: { jwtSecret: "x".repeat(32) } })).stderr, /256 bits/);
  });

  it("do not start with an audience but no secret", async () => {
    await assert.rejects(serveArena(["--jwt-audience=game"]), /audience needs a secret/);
  });
});
