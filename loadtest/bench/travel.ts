// Measures travel between maps, logins beside many stored characters, and maps that nobody is on.
import { loadavg } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { parseArgs } from "node:util";
import { Client, type Room, type SeatReservation } from "@colyseus/sdk";
import { connect } from "../../src/client/index.js";
import { TRAVEL_MESSAGE, WELCOME_MESSAGE } from "../../src/protocol/internal.js";
import { Cluster } from "../cluster.js";
import { describeHardware } from "../hardware.js";
import { startServer, type Target } from "../processes.js";
import { figure } from "../table.js";
import { CLI, newFolder, PATIENT, timeTravel, writeCharacters, writeFiles } from "./support.js";

const [TRAVELS, LOGINS, CROWD, MANY_MAPS] = [40, 30, 200, 100];
const HERO = `
id: hero
params: { gold: 50, bag: { map: number } }
saved: [gold, bag]
triggers: [{ go: { map: "" } }]
states:
  about:
    physics: [{ move: 200 }]
    transitions: [{ on: go, do: [{ travel: { map: go.map } }] }]
`;

/** Its maps are `m0`, `m1` and so on, of 64 by 64 tiles. */
function writeGame(maps: number): string {
  const [folder, size] = [join(newFolder(), "isles"), { width: 64, height: 64 }];
  const layers = [
    {
      type: "tilelayer",
      name: "Rocks",
      ...size,
      data: Array(64 * 64).fill(0),
      properties: [{ name: "solid", value: true }],
    },
    { type: "objectgroup", name: "Objects", objects: [{ id: 1, type: "player", x: 64, y: 96, point: true }] },
  ];
  const room = {
    world: "top",
    commands: ["go"],
    player: { machine: "hero.yaml", width: 16, height: 16 },
    maps: Object.fromEntries(Array.from({ length: maps }, (_, index) => [`m${index}`, "field.tmj"])),
  };
  return writeFiles(folder, {
    "field.tmj": JSON.stringify({ ...size, tilewidth: 32, tileheight: 32, layers }),
    "hero.yaml": HERO,
    "room.yaml": JSON.stringify(room),
  });
}

function serve(maps = 2, state = newFolder()): Promise<Target> {
  return startServer(CLI, ["serve", writeGame(maps), "--port=0", `--state=${state}`, PATIENT]);
}

function summary(times: number[]): string {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share: number) => figure(sorted[Math.floor((sorted.length - 1) * share)]);
  return `median ${at(0.5)} ms, p90 ${at(0.9)} ms`;
}

/** A player stays on each map, so that both rooms stay open. */
async function shuttle(url: string, droppedTicks: () => Promise<number>): Promise<string> {
  const games = [await connect(url, "isles"), await connect(url, "isles"), await connect(url, "isles")];
  await timeTravel(games[1], "m1");
  await droppedTicks();
  const times: number[] = [];
  for (let travel = 1; travel <= TRAVELS; travel++) {
    // Otherwise each would start at the same moment of a tick.
    await delay(50 + Math.random() * 70);
    times.push(await timeTravel(games[2], `m${travel % 2}`));
  }
  const processes = new Set(games.map(({ room }) => new URL(room.connection.url!).port)).size;
  const result = `${summary(times)}, ${await droppedTicks()} dropped ticks, rooms in ${processes} processes`;
  await Promise.all(games.map((game) => game.leave()));
  return result;
}

async function withServer(starting: Promise<Target>, measure: (server: Target) => Promise<string>): Promise<string> {
  const server = await starting;
  return measure(server).finally(() => server.stop());
}

/** It is sent all that a player is. 200 decoders in this one process would need more CPU than the server does. */
async function withoutDecoding(joining: Promise<Room>): Promise<Room> {
  const room = await joining;
  room.reconnection.enabled = false;
  room.serializer.patch = () => [];
  room.onMessage(WELCOME_MESSAGE, () => {});
  await room.request("game");
  return room;
}

async function follow(client: Client, room: Room, map: string): Promise<Room> {
  const reserved = new Promise<SeatReservation>((resolve) => room.onMessage(TRAVEL_MESSAGE, resolve));
  await room.request("fire", { name: "go", fields: { map } });
  return withoutDecoding(client.consumeSeatReservation(await reserved));
}

async function crowd({ url, stats }: Target): Promise<string> {
  const [client, game] = [new Client(url), await connect(url, "isles")];
  const rooms: Room[] = [];
  while (rooms.length < CROWD - 1) rooms.push(await withoutDecoding(client.joinOrCreate("isles")));
  await stats();
  const [start, cpu] = [performance.now(), process.cpuUsage()];
  const [, ...arrived] = await Promise.all([
    timeTravel(game, "m1"),
    ...rooms.map((room) => follow(client, room, "m1")),
  ]);
  const [ms, { user, system }] = [performance.now() - start, process.cpuUsage(cpu)];
  const { cpuMs, droppedTicks } = (await stats())!;
  await Promise.all([game, ...arrived].map((one) => one.leave()));
  return `${figure(ms)} ms, ${droppedTicks} dropped ticks; CPU ${figure(cpuMs)} ms in the server and ${figure((user + system) / 1000)} ms in the clients`;
}

/** The two servers take turns, so that a change in the machine's load meets both. */
async function logins(): Promise<string> {
  const counts = [100, 100_000];
  const servers = await Promise.all(
    counts.map((count) => serve(2, writeCharacters("isles", count, { kind: "hero", map: "m0" }))),
  );
  const hosts = await Promise.all(servers.map(({ url }) => connect(url, "isles")));
  const times: number[][] = [[], []];
  for (let login = 0; login < 2 * LOGINS; login++) {
    await delay(Math.random() * 70);
    const start = performance.now();
    const game = await connect(servers[login % 2].url, "isles", { guestKey: `${login}` });
    times[login % 2].push(performance.now() - start);
    await game.leave();
  }
  await Promise.all(hosts.map((game) => game.leave()));
  await Promise.all(servers.map((server) => server.stop()));
  return counts.map((count, index) => `among ${figure(count)}, ${summary(times[index])}`).join("; ");
}

async function idle({ url, stats }: Target): Promise<string> {
  const game = await connect(url, "isles");
  await timeTravel(game, "m1");
  await delay(2000);
  await stats(true);
  await delay(5000);
  const { rooms, cpuMs, seconds, residentBytes } = (await stats())!;
  await game.leave();
  return `${rooms} room, ${figure(cpuMs / seconds / 10, 1)}% of a core, ${figure(residentBytes / 1e6)} MB`;
}

const PARTS: Record<string, () => Promise<string>> = {
  within: () => withServer(serve(), ({ url, stats }) => shuttle(url, async () => (await stats())!.droppedTicks)),
  async between() {
    const cluster = await Cluster.start([writeGame(2), PATIENT], () => {});
    await Promise.all([cluster.add(), cluster.add()]);
    const dropped = async () => (await cluster.stats()).reduce((sum, { droppedTicks }) => sum + droppedTicks, 0);
    const result = await shuttle(`http://127.0.0.1:${cluster.anyMember()!.port}`, dropped);
    await Promise.all([...cluster.members].map((member) => cluster.remove(member, "SIGKILL")));
    return result;
  },
  crowd: () => withServer(serve(), crowd),
  logins,
  empty: async () =>
    `2 maps: ${await withServer(serve(), idle)}; ${MANY_MAPS} maps: ${await withServer(serve(MANY_MAPS), idle)}`,
};

const { positionals } = parseArgs({ allowPositionals: true });
if (!positionals.every((name) => Object.hasOwn(PARTS, name)))
  throw new Error(`The parts are ${Object.keys(PARTS).join(", ")}.`);
console.log(describeHardware());
for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS))
  console.log(`${name}: ${await PARTS[name]()} (load average ${figure(loadavg()[0], 1)})`);
process.exit(0);
