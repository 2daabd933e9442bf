import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, get } from "node:http";
import { join } from "node:path";
import { lanHosts, withLanRoute } from "../../dist/src/server/http/lan.js";
import { write } from "../support/files.js";
import { serveArena, stopAll } from "../support/processes.js";
import { until } from "../support/wait.js";

describe("The addresses for a friend", () => {
  afterEach(stopAll);

  it("are the machine's own on a network, real networks first", () => {
    const v4 = (address, internal = false) => ({ family: "IPv4", address, internal });
    const interfaces = {
      lo: [v4("127.0.0.1", true)],
      docker0: [v4("172.17.0.1")],
      wlan0: [v4("192.168.1.20"), { family: "IPv6", address: "fe80::1", internal: false }],
      eth0: [v4("169.254.3.4")],
    };
    const hosts = ["0.0.0.0", "::", "192.168.1.20", "fd00::2", "127.0.0.1", "localhost", "::1"];
    const every = ["192.168.1.20", "172.17.0.1"];
    assert.deepEqual(
      hosts.map((host) => lanHosts(host, interfaces)),
      [every, every, ["192.168.1.20"], ["[fd00::2]"], [], [], []],
    );
  });

  it("are none, and stop nothing, where the system will not list its networks", async () => {
    const preload = `
      const os = require("node:os");
      os.networkInterfaces = () => { throw new Error("uv_interface_addresses returned Unknown system error 97"); };`;
    const NODE_OPTIONS = `--require ${JSON.stringify(join(write({ "preload.cjs": preload }), "preload.cjs"))}`;
    const server = await serveArena(["--host=0.0.0.0"], { NODE_OPTIONS });
    assert.deepEqual(await (await fetch(`http://127.0.0.1:${server.port}/lan`)).json(), []);
  });

  it("are printed by serve, or else what to add, with the inspector's", async () => {
    const local = await serveArena();
    await until(() => local.stdout.includes("add --host 0.0.0.0"));
    assert.ok(local.stdout.includes(`${local.url}/inspector#token=<TICKSTATE_ADMIN_TOKEN>\n`));

    const open = await serveArena(["--host=0.0.0.0"]);
    await until(() => open.stdout.includes("friend"));
    const printed = [...open.stdout.matchAll(/http:\/\/([\d.]+):/g)].map(([, host]) => host);
    assert.deepEqual(printed, lanHosts("0.0.0.0"));
    assert.deepEqual(await (await fetch(`http://127.0.0.1:${open.port}/lan`)).json(), printed);
  });

  it("are told only to a page on the server's machine", async () => {
    const server = createServer(withLanRoute((_request, response) => response.writeHead(404).end(), "127.0.0.1"));
    await once(server.listen(0, "127.0.0.1"), "listening");
    const url = `http://127.0.0.1:${server.address().port}`;
    const status = (headers) =>
      new Promise((resolve) => get(`${url}/lan`, { headers }, (response) => resolve(response.resume().statusCode)));
    const asked = [{}, { Host: "game.example" }, { "X-Forwarded-For": "203.0.113.9" }];
    assert.deepEqual(await Promise.all(asked.map(status)).finally(() => server.close()), [200, 404, 404]);
  });
});
