import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { mock } from "node:test";
import { Client } from "@colyseus/sdk";
import { attach } from "tickstate/client";
import { defaultGames } from "../../dist/src/cli/paths.js";
import { createProgram, runCommand } from "../../dist/src/cli/program.js";
import { ARENA, ROOT, write } from "./files.js";
import { until } from "./wait.js";

export const CLI = join(ROOT, "dist/src/cli/main.js");
export const TOKEN = "the-admin-token";
/** Colyseus loads @pm2/io if it can, which would hide an unhandled rejection. */
export const WITHOUT_PM2 = ["--import", new URL("without-pm2.js", import.meta.url).href];

// Servers inherit this, and keep rooms only if a test gives them --state.
process.env.TICKSTATE_NO_STATE = "1";

// The SDK narrates every reconnection.
console.info = () => {};

/** Node's flags for a child. See brief-children.js. */
const withFlags = (command, args) =>
  command === process.execPath && process.env.BRIEF_CHILDREN ? ["--no-opt", ...args] : args;

export function run(command, args, options = {}) {
  return new Promise((resolve) =>
    execFile(command, withFlags(command, args), { timeout: 170000, ...options }, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? 1) : 0, stdout, stderr, output: stdout + stderr }),
    ),
  );
}

/** Runs the command in a folder, and gives its exit code and what it printed. */
export function tickstateIn(cwd, ...args) {
  // A server takes over its process: its signals, its logger and Colyseus's one matchmaker.
  const isServer = args[0] === "serve" || args.some((arg) => /^--(serve|port|host)\b/.test(arg));
  if (isServer && !args.includes("--help")) return run(process.execPath, [CLI, ...args], { cwd });
  return (lastCommand = lastCommand.then(() => runInProcess(cwd, args)));
}

export const tickstate = (...args) => tickstateIn(process.cwd(), ...args);

/** Commands take turns, because a process has one working folder and one output. */
let lastCommand = Promise.resolve();

async function runInProcess(cwd, args) {
  const printed = { stdout: "", stderr: "" };
  const before = process.cwd();
  process.chdir(cwd);
  const writes = Object.keys(printed).map((stream) =>
    mock.method(process[stream], "write", (text) => ((printed[stream] += text), true)),
  );
  try {
    const code = await runCommand(args);
    return { code, ...printed, output: printed.stdout + printed.stderr };
  } finally {
    for (const write of writes) write.mock.restore();
    process.chdir(before);
  }
}

const children = new Set();
const rooms = new Set();
/** Closes the server of `serveHere`, if one is running. */
let closeHere;
process.on("exit", () => children.forEach((child) => child.kill("SIGKILL")));

export function start(command, args, options = {}) {
  const child = spawn(command, withFlags(command, args), {
    ...options,
    env: { ...process.env, TICKSTATE_ADMIN_TOKEN: TOKEN, ...options.env },
  });
  children.add(child);
  const started = { child, stdout: "", stderr: "", exit: once(child, "close") };
  for (const stream of ["stdout", "stderr"]) child[stream].on("data", (text) => (started[stream] += text));
  return started;
}

/** Ends every process, server and client that a test has started. */
export async function stopAll() {
  for (const room of rooms) room.reconnection.enabled = false;
  rooms.clear();
  const running = [...children].filter((child) => child.exitCode === null && child.signalCode === null);
  children.clear();
  await closeHere?.();
  await Promise.all(running.map((child) => (child.kill("SIGKILL"), once(child, "close"))));
}

export async function listening(started) {
  const [url] = await until(() => {
    if (started.child.exitCode !== null) throw new Error(`The server ended: ${started.stderr}`);
    return /http:\/\/\S+?:\d+(?=\D)/.exec(started.stdout);
  }, 45000);
  return Object.assign(started, {
    url,
    port: Number(new URL(url).port),
    logs: () => started.stderr.split("\n").slice(0, -1).filter(Boolean).map(JSON.parse),
    metrics: async () => (await fetch(`${url}/metrics`, { headers: { Authorization: `Bearer ${TOKEN}` } })).text(),
  });
}

export function serve(args = [], env = {}) {
  return listening(start(process.execPath, [...WITHOUT_PM2, CLI, "serve", "--port=0", ...args], { env }));
}

/** With no folder, a server loads every shipped game, which is a third of its start. */
export const serveArena = (args = [], env = {}) => serve([ARENA, ...args], env);

/**
 * Serves what `tickstate serve` would with these arguments, but in this process, which saves a second of loading.
 * It is for a test that needs one server at a time, and none of its output, signals or environment. Metrics and the
 * counts of each address's guests belong to the process, so a test of those needs `serve`.
 */
export async function serveHere(args = []) {
  assert.ok(!closeHere, "A process can have only one server.");
  const command = createProgram().commands.find((one) => one.name() === "serve");
  command.action(() => {}).parse(["--port=0", "--log-level=silent", ...args], { from: "user" });
  const library = await import("tickstate/game");
  const { matchMaker } = await import("@colyseus/core");
  const folders = command.args.length > 0 ? command.args : await defaultGames();
  const serving = await library.serve(folders, { ...command.opts(), adminToken: TOKEN, signals: false, quiet: true });
  closeHere = async () => {
    closeHere = undefined;
    await serving.drain();
    // Colyseus keeps room types from one server to the next.
    for (const name of Object.keys(matchMaker.getAllHandlers())) matchMaker.removeRoomType(name);
  };
  return serving;
}

export async function startRedis(program, port, ...flags) {
  const defaults = ["--bind", "127.0.0.1", "--save", "", "--dir", write({})];
  const redis = start(program, ["--port", String(port), ...defaults, ...flags]);
  await until(() => redis.stdout.includes("Ready to accept"));
  return redis;
}

export async function joinRoom(url, { method = "joinOrCreate", name = "arena", options, token } = {}) {
  const client = new Client(url);
  if (token) client.auth.token = token;
  const room = await client[method](name, options);
  rooms.add(room);
  room.onMessage("shutdown", (notice) => (room.notice = notice));
  room.left = new Promise((resolve) => room.onLeave((code, reason) => resolve({ code, reason })));
  return room;
}

/** An attached client that keeps every transition it hears in `heard`. */
export async function play(url, options) {
  const game = await attach(await joinRoom(url, options), { code: options?.code });
  game.heard = [];
  game.onTransition((transition) => game.heard.push(transition));
  game.entered = (id = game.me.id) => game.heard.filter(({ entity }) => entity.id === id).map(({ to }) => to);
  game.skills = (id) => game.entered(id).filter((state) => state.startsWith("skill"));
  game.admin = async (request, token = TOKEN) => JSON.parse(await game.room.request("admin", { ...request, token }));
  return game;
}

const PORTS_EACH = 100;
/** Below the ports that the system hands out, and by process, so that no other test takes one while its server restarts. */
const FIRST_PORT = 11000 + (process.pid % 200) * PORTS_EACH;
let portsTried = 0;

export async function freePort() {
  for (let left = PORTS_EACH; left > 0; left--) {
    const port = FIRST_PORT + (portsTried++ % PORTS_EACH);
    const server = createServer().listen(port, "127.0.0.1");
    try {
      await once(server, "listening");
    } catch {
      continue;
    }
    await once(server.close(), "close");
    return port;
  }
  throw new Error(`None of the ${PORTS_EACH} ports from ${FIRST_PORT} is free.`);
}
