// 255 players join one room at once and then leave at once, while another room of the process is played.
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Client, type Room } from "@colyseus/sdk";
import { connect } from "../../src/client/index.js";
import { describeHardware } from "../hardware.js";
import { startServer } from "../processes.js";
import { figure, formatTable } from "../table.js";

const CLI = new URL("../../src/cli/main.js", import.meta.url);
const ARENA = fileURLToPath(new URL("../../../rooms/arena", import.meta.url));
const PLAYERS = 255;
const SETTLE_MS = 2000;

async function join(client: Client, roomId: string): Promise<Room> {
  const room = await client.joinById(roomId);
  room.reconnection.enabled = false;
  // 255 decoders in this one process would fall so far behind that they missed their pings.
  room.serializer.patch = () => [];
  await room.request("game");
  return room;
}

async function run(npcs: number): Promise<string[][]> {
  const server = await startServer(CLI, ["serve", ARENA, "--port=0", `--npcs=${npcs}`, "--seed=1"]);
  const [host, neighbour] = [
    await connect(server.url, "arena", { create: true }),
    await connect(server.url, "arena", { create: true }),
  ];
  const client = new Client(server.url);
  const timed = async <T>(label: string, work: () => Promise<T>): Promise<[T, string[]]> => {
    await delay(SETTLE_MS);
    await server.stats();
    const start = performance.now();
    const result = await work();
    const seconds = (performance.now() - start) / 1000;
    await delay(SETTLE_MS);
    const { droppedTicks, tickMs } = (await server.stats())!;
    return [result, [figure(npcs), label, figure(seconds, 1), figure(tickMs.max, 1), figure(droppedTicks)]];
  };
  const [rooms, joining] = await timed("join", () =>
    Promise.all(Array.from({ length: PLAYERS }, () => join(client, host.room.roomId))),
  );
  const [, leaving] = await timed("leave", () => Promise.all(rooms.map((room) => room.leave())));
  await Promise.all([host.leave(), neighbour.leave()]);
  await server.stop();
  return [joining, leaving];
}

const rows = [["NPCs a room", `${PLAYERS} players`, "Took, s", "Longest tick, ms", "Ticks dropped by both rooms"]];
for (const npcs of [200, 200_000]) rows.push(...(await run(npcs)));
console.log(`${describeHardware()}\n\n${formatTable(rows)}`);
