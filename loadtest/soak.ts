// Joins, drops and rooms coming and going against a server of its own, to show that memory stays flat.
import { setTimeout as delay } from "node:timers/promises";
import { parseArgs } from "node:util";
import { Client, CloseCode } from "@colyseus/sdk";
import { botContext, socketOf } from "./bot.js";
import { gameBot } from "./game-bot.js";
import { describeHardware } from "./hardware.js";
import { startServer } from "./processes.js";
import { figure } from "./table.js";

const VISITORS = 24;
const SAMPLES = 20;
const MAX_GROWTH = 0.1;
const minutes = Number(parseArgs({ options: { minutes: { type: "string", default: "10" } } }).values.minutes);
if (!(minutes > 0 && minutes <= 600)) throw new Error("--minutes takes a number above 0, up to 600.");

const flags = ["--port", "0", "--npcs", "1000", "--reconnect-seconds", "1"];
const server = await startServer(new URL("../src/cli/main.js", import.meta.url), ["serve", ...flags]);
const client = new Client(server.url);
const counts = { joins: 0, rooms: 0, drops: 0, reconnects: 0, errors: 0 };
// The SDK logs every reconnection.
console.info = () => {};
const fail = (message: unknown) => console.log(`error ${++counts.errors}: ${message}`);
// The schema decoder reports a corrupt patch only on the console.
console.error = fail;

async function visit(turn: number): Promise<void> {
  const opensRoom = turn % 4 === 0;
  const room = await (opensRoom ? client.create("arena") : client.joinOrCreate("arena"));
  counts.joins++;
  if (opensRoom) counts.rooms++;
  await room.request("game");
  const playing = setInterval(gameBot(room, botContext(turn, 1)), 1000 / 30);
  await delay(500 + (turn % 7) * 400);

  const ending = turn % 3;
  Object.assign(room.reconnection, { enabled: ending === 1, minUptime: 0 });
  room.onReconnect(() => counts.reconnects++);
  if (ending > 0) {
    counts.drops++;
    // Close the socket directly, because the SDK's close() forgets the state while patches are still arriving.
    socketOf(room).close(CloseCode.MAY_TRY_RECONNECT);
    await delay(1000);
  }
  clearInterval(playing);
  // After a stall, a reconnection can still be under way.
  room.onReconnect(() => setImmediate(() => room.leave()));
  if (room.connection.isOpen) await room.leave();
}

const memory: number[] = [];
let turns = 0;
const visitors = Array.from({ length: VISITORS }, async () => {
  while (memory.length < SAMPLES) await visit(turns++).catch((error: Error) => fail(error.message));
});
while (memory.length < SAMPLES) {
  await delay((minutes * 60_000) / SAMPLES);
  const { memoryBytes, rooms, clients } = (await server.stats(true))!;
  memory.push(memoryBytes);
  console.log(
    `${figure((memory.length * minutes) / SAMPLES, 1)} min: ${figure(memoryBytes / 1e6, 1)} MB, ${rooms} rooms, ${clients} clients`,
  );
}
await Promise.all(visitors);
await delay(3000);
const { rooms, memoryBytes } = (await server.stats(true))!;
await server.stop();

// The first quarter is left out, since code is still being compiled. Medians are compared, since the number of rooms varies.
const median = (quarter: number) => memory.slice(quarter * 5, quarter * 5 + 5).sort((a, b) => a - b)[2];
const growth = median(3) / median(1) - 1;
console.log(`${describeHardware()}\n${JSON.stringify(counts)}`);
console.log(
  `Median memory: ${figure(median(1) / 1e6, 1)} MB in the second quarter, ${figure(median(3) / 1e6, 1)} MB in the last.`,
);
console.log(`Once all had left: ${figure(memoryBytes / 1e6, 1)} MB, ${rooms} rooms.`);
process.exit(growth > MAX_GROWTH || rooms > 0 || counts.errors > 0 ? 1 : 0);
