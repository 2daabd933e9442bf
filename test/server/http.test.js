import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { ROOT } from "../support/files.js";
import { serveArena, stopAll } from "../support/processes.js";
import { until } from "../support/wait.js";

const PAGE = join(ROOT, "dist/page");

describe("HTTP", () => {
  let server;
  const open = () => connect(server.port, "127.0.0.1").on("error", () => {});
  async function statusOf(line, headers = [], body = "") {
    const socket = open();
    socket.write([line, ...headers, "", body].join("\r\n"));
    const [answer] = await once(socket, "data");
    socket.destroy();
    return Number(String(answer).split(" ")[1]);
  }
  const JSON_BODY = ["Content-Type: application/json", "Content-Length: 2"];
  const script = `/${readdirSync(PAGE).find((name) => name.endsWith(".js"))}`;
  before(async () => {
    server = await serveArena(["--origins=http://127.0.0.1/,capacitor://localhost,HTTPS://Game.Example:443"]);
  });
  after(stopAll);

  it("answers HTTP/1.0 without a Host", async () => {
    assert.equal(await statusOf("GET /healthz HTTP/1.0"), 200);
    assert.equal(await statusOf("OPTIONS / HTTP/1.0"), 204);
    assert.equal(await statusOf("POST /matchmake/joinOrCreate/arena HTTP/1.0", JSON_BODY, "{}"), 200);
  });

  it("takes X-Forwarded-Proto as chains of proxies write it", async () => {
    for (const value of ["https,http", "https, http", "HTTPS", "", "https\r\nX-Forwarded-Proto: http"]) {
      const headers = ["Host: x", `X-Forwarded-Proto: ${value}`, ...JSON_BODY];
      assert.equal(await statusOf("POST /matchmake/joinOrCreate/arena HTTP/1.1", headers, "{}"), 200, value);
    }
  });

  it("compares origins however they are spelt", async () => {
    for (const [origin, host, status] of [
      ["http://127.0.0.1/", "x", 200],
      ["capacitor://localhost", "x", 200],
      ["https://game.example", "x", 200],
      ["https://a.example", "a.example:443", 200],
      ["http://a.example", "A.example:80", 200],
      ["http://a.example", "a.example:443", 403],
      ["https://a.example:8443", "a.example", 403],
      ["ionic://localhost", "x", 403],
      ["null", "x", 403],
    ]) {
      assert.equal(await statusOf("GET /games HTTP/1.1", [`Host: ${host}`, `Origin: ${origin}`]), status, origin);
    }
  });

  it("prints no stack for a body that is cut off or is a broken form", async () => {
    const line = "POST /matchmake/joinOrCreate/arena HTTP/1.1";
    for (const length of ["Content-Length: 9", "Transfer-Encoding: chunked"]) {
      const request = `${line}\r\nHost: x\r\nContent-Type: application/json\r\n${length}\r\n\r\n`;
      await once(open().end(request).resume(), "close");
    }
    const form = ["Host: x", "Content-Type: multipart/form-data", "Content-Length: 2"];
    assert.equal(await statusOf(line, form, "{}"), 415);
    await until(() => server.stderr.includes("takes JSON"));
    assert.doesNotMatch(server.stderr, /^[^{\n]/m);
  });

  it("logs no error for joins that are given up while they wait their turn", async () => {
    const request = ["POST /matchmake/joinOrCreate/arena HTTP/1.1", "Host: x", ...JSON_BODY, "", "{}"].join("\r\n");
    const sockets = Array.from({ length: 100 }, open);
    // Once each has been answered, the server has accepted them all.
    await Promise.all(
      sockets.map((socket) => (socket.write("GET /games HTTP/1.1\r\nHost: x\r\n\r\n"), once(socket, "data"))),
    );
    // It then reads them all in one turn.
    server.child.kill("SIGSTOP");
    await Promise.all(sockets.map((socket) => once(socket.end(request), "finish")));
    server.child.kill("SIGCONT");
    await Promise.all(sockets.map((socket) => socket.closed || once(socket, "close")));
    assert.equal(await statusOf("POST /matchmake/joinOrCreate/arena HTTP/1.1", ["Host: x", ...JSON_BODY], "{}"), 200);
    assert.doesNotMatch(server.stderr, /"level":"error"/);
  });

  it("serves the page's files whole, with their headers, and nothing beside them", async () => {
    for (const [path, file, type] of [
      ["/?game=arena", "index.html", "text/html"],
      [script, script, "text/javascript"],
    ]) {
      const response = await fetch(server.url + path, { headers: { Range: "bytes=5-2" } });
      assert.equal(await response.text(), readFileSync(join(PAGE, file), "utf8"));
      assert.equal(response.headers.get("content-type"), `${type}; charset=utf-8`);
      assert.equal(response.headers.get("cache-control"), "no-cache");
      assert.match(response.headers.get("content-security-policy"), /default-src 'self'/);
    }
    for (const line of ["GET /../src/cli/main.js", "GET /%2e%2e/src/cli/main.js", "GET /%00", `POST ${script}`])
      assert.equal(await statusOf(`${line} HTTP/1.1`, ["Host: x"]), 404, line);
  });

  it("closes a file whose download is given up", async function () {
    const folder = `/proc/${server.child.pid}/fd`;
    if (!existsSync(folder)) this.skip();
    for (let i = 0; i < 5; i++) await statusOf(`GET ${script} HTTP/1.1`, ["Host: x"]);
    const isScript = (fd) => {
      try {
        return readlinkSync(join(folder, fd)).endsWith(script);
      } catch {
        return false; // It was closed after the listing.
      }
    };
    await until(() => !readdirSync(folder).some(isScript), 3000);
  });
});
