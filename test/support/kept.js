import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { mock } from "node:test";
import { pino } from "pino";
import { connect } from "tickstate/client";
import { mountGame } from "tickstate/game";
import { host } from "tickstate/server";
import { log } from "../../dist/src/server/log.js";
import { gameWith, write } from "./files.js";
import { TOKEN } from "./processes.js";
import { smallFolder } from "./games/small-game.js";
import { until } from "./wait.js";

const CODE = `
import { appendFileSync } from "node:fs";
export const actions = { crash: () => process.env.POISON && process.kill(process.pid, "SIGKILL") };
export const onLeave = (leaving) => appendFileSync(process.env.LEAVES, JSON.stringify(leaving) + "\\n");
`;

/** A player counts its commands `add`. After `poison` it kills any process that has POISON set. */
export const COUNTER = {
  params: { score: 0 },
  sync: { score: "room" },
  triggers: [{ add: { amount: 1 } }, "poison"],
  states: {
    well: {
      transitions: [
        { on: "add", do: [{ set: { score: "score + add.amount" } }] },
        { on: "poison", to: "poisoned" },
      ],
    },
    poisoned: { update: ["crash"] },
  },
};

/** The game `tally`. */
export function tallyFolder(settings = {}) {
  const slime = { machine: { states: { roaming: { update: [{ walk: 20 }] } } } };
  const game = { player: { machine: COUNTER }, npcs: { slime }, spawns: [{ kind: "slime", x: 200, y: 128 }] };
  return gameWith(smallFolder({ ...game, commands: ["add", "poison"], code: CODE, ...settings }), {}, "tally");
}

/** A file for the game's `onLeave`, and what has been written to it. */
export function leavesFile() {
  const path = join(write({}), "leaves");
  const read = () => (existsSync(path) ? readFileSync(path, "utf8").split("\n").slice(0, -1).map(JSON.parse) : []);
  return { path, read };
}

const games = new Set();

/** A connected client that keeps each status in `statuses`, with the tick that it had then. */
export async function stay(url, name = "tally", options = {}) {
  const game = await connect(url, name, options);
  games.add(game);
  game.statuses = [];
  game.onStatus((status, reason) => game.statuses.push({ status, reason, tick: game.tick }));
  game.isBack = (times = 1) => game.statuses.filter(({ status }) => status === "playing").length >= times;
  return game;
}

export function leaveAll() {
  for (const game of games) void game.leave();
  games.clear();
}

/** Plays the command `add`, and waits until the client has the new score. */
export async function scored(game, amount) {
  const before = game.me.params.score;
  assert.equal(await game.fire("add", { amount }), true);
  await until(() => game.me.params.score === before + amount);
  return game;
}

export function filesIn(folder) {
  return readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => !statSync(path).isDirectory());
}

/** Collects this process's log lines in `logs`, until `restore` is called. */
export function captureLog() {
  const [logs, { level }] = [[], log];
  const write = mock.method(log[pino.symbols.streamSym], "write", (line) => logs.push(JSON.parse(line)));
  log.level = "info";
  return { logs, restore: () => (write.mock.restore(), (log.level = level)) };
}

/** Hosts a game in this process, with the options of `mountGame`, and those of `host` in `guards`. Its `stop` does what SIGTERM does to the command. */
export async function hostHere(folder, { port = 0, jwtSecret, guards, ...options }) {
  const { logs, restore } = captureLog();
  let handler;
  const beforeListen = async (server) => (handler = await mountGame(server, folder, options));
  const hosted = await host({}, { ...guards, port, jwtSecret, adminToken: TOKEN, beforeListen });
  const url = `http://127.0.0.1:${hosted.port}`;
  // Room types belong to the process, so the next server would inherit this one.
  const cleanUp = () => (hosted.server.removeRoomType(handler.name), restore());
  let stopping;
  return {
    url,
    logs: () => logs,
    metrics: async () => (await fetch(`${url}/metrics`, { headers: { Authorization: `Bearer ${TOKEN}` } })).text(),
    stop: () => (stopping ??= hosted.drain().then(cleanUp)),
  };
}

export async function metric(server, name) {
  return Number(new RegExp(`^tickstate_${name} (\\d+)`, "m").exec(await server.metrics())[1]);
}

export async function stop(server, signal) {
  server.child.kill(signal);
  return server.exit;
}
