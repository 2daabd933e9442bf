// Every request goes to loopback or to a Unix socket of its own. The other addresses are only text in a forwarded header.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, get } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { Client } from "@colyseus/sdk";
import { abandon } from "../../../dist/src/client/connection/socket.js";
import { addressReader } from "../../../dist/src/server/guards/client-address.js";
import { write, ARENA } from "../../support/files.js";
import { serveArena, stopAll, tickstate } from "../../support/processes.js";
import { until } from "../../support/wait.js";

describe("A request counts against", () => {
  for (const [what, peer, forwarded, proxies, expected] of [
    ["its peer, whatever it forwards", "203.0.113.1", "10.0.0.1", [], "203.0.113.1"],
    ["nobody behind a private proxy that is not named", "10.0.0.1", "203.0.113.1", [], undefined],
    [
      "the last hop that is no named proxy",
      "::1",
      "10.9.9.9, 203.0.113.1, 10.0.0.2",
      ["loopback", "10.0.0.0/24"],
      "203.0.113.1",
    ],
    ["a hop without its port", "::1", "203.0.113.1:4000, 10.0.0.2:80", ["::1", "10.0.0.2"], "203.0.113.1"],
    ["the IPv4 address within a mapped one", "::ffff:203.0.113.1", undefined, [], "203.0.113.1"],
    ["the /64 of an IPv6 address", "::1", "[2001:db8:0:1:a:b:c:d]:80", ["::1"], "2001:db8:0:1::/64"],
    ["one name for all that is no address", "::1", "junk", ["::1"], "unknown"],
    ["nobody on a private IPv6 network", "fd00::1", undefined, [], undefined],
    ["nobody on a link with a zone", "fe80::1%eth0", undefined, [], undefined],
    ["nobody on a Unix socket", undefined, undefined, [], undefined],
    ["nobody behind a Unix socket, unless loopback is named", undefined, "203.0.113.1", ["10.0.0.0/8"], undefined],
  ]) {
    it(what, () => {
      const request = { socket: { remoteAddress: peer }, headers: { "x-forwarded-for": forwarded } };
      assert.equal(addressReader(proxies)(request), expected);
    });
  }

  it("the client of a proxy on a Unix socket, once loopback is named", async () => {
    const addressOf = addressReader(["loopback"]);
    const socketPath = join(write({}), "socket");
    const server = createServer((request, response) => response.end(String(addressOf(request))));
    await once(server.listen(socketPath), "listening");
    const ask = async (headers) => text((await once(get({ socketPath, headers, agent: false }), "response"))[0]);
    try {
      assert.equal(await ask({ "X-Forwarded-For": "10.9.9.9, 203.0.113.1" }), "203.0.113.1");
      assert.equal(await ask({}), "undefined");
    } finally {
      server.close();
    }
  });

  it("one name for a socket that has closed, whatever it forwards", () => {
    const request = { socket: { destroyed: true }, headers: { "x-forwarded-for": "10.0.0.1" } };
    assert.equal(addressReader(["loopback"])(request), "unknown");
  });
});

describe("One address", () => {
  let server;
  const ask = async (address, path, headers) => {
    const response = await fetch(`${server.url}/matchmake/${path}`, {
      method: "POST",
      headers: { "Content-Type": "application/json", "X-Forwarded-For": address, ...headers },
      body: "{}",
    });
    return { status: response.status, ...(await response.json()) };
  };
  const admitted = async (count, ...request) => {
    const answers = await Promise.all(Array.from({ length: count }, () => ask(...request)));
    return answers.filter(({ status }) => status === 200).length;
  };
  before(async () => {
    const limits = ["--max-rooms-per-address=3", "--max-seats-per-address=4", "--max-joins-per-address=20"];
    server = await serveArena(["--trust-proxy=loopback", ...limits]);
  });
  after(stopAll);

  it("gets no more rooms than its limit, even in a burst, while others still do", async () => {
    assert.equal(await admitted(6, "2001:db8::1", "create/arena"), 3);
    const { status, error } = await ask("2001:db8::2", "create/arena");
    assert.deepEqual([status, error], [429, "Past the limit maxRoomsPerAddress (--max-rooms-per-address) of 3."]);
    assert.equal(await admitted(1, "2001:db8:0:1::1", "create/arena"), 1);
  });

  it("holds a seat while it is reserved, taken or kept for a reconnection, and not after", async () => {
    const address = "203.0.113.1";
    const client = new Client(server.url, { headers: { "X-Forwarded-For": address } });
    const [room, dropped] = [await client.create("arena"), await client.create("arena")];
    const path = `joinById/${room.roomId}`;
    await until(() => dropped.state.tick > 0);
    abandon(dropped, "Dropped.");
    await until(() => !dropped.connection.isOpen);
    assert.equal(await admitted(4, address, path), 2);
    assert.match((await ask(address, path, { "X-Tickstate-Address": "other" })).error, /maxSeatsPerAddress/);
    const back = await client.reconnect(dropped.reconnectionToken);
    await until(() => back.state.tick > 0);
    await Promise.all([back.leave(), room.leave()]);
    assert.equal(await admitted(4, address, path), 2);
  });

  it("is limited in its attempts, failed ones too", async () => {
    await admitted(20, "203.0.113.2", "joinById/none");
    assert.match((await ask("203.0.113.2", "create/arena")).error, /maxJoinsPerAddress/);
  });

  it("is not limited if it is private", async () => {
    assert.equal(await admitted(25, "192.168.0.9", "joinOrCreate/arena"), 25);
  });

  it("is named in the error if it cannot be a proxy's", async () => {
    const { code, output } = await tickstate("serve", ARENA, "--port=0", "--trust-proxy=nginx");
    assert.match(output, /--trust-proxy.*nginx/);
    assert.equal(code, 1);
  });
});
