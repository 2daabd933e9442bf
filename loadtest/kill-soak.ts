// Stops the processes of a cluster at random moments while bots play, to show that no room is lost or doubled.
import { randomInt } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { parseArgs } from "node:util";
import { connect, type Game } from "../src/client/index.js";
import { Cluster } from "./cluster.js";
import { describeHardware } from "./hardware.js";
import { figure } from "./table.js";

const PROCESSES = 3;
const ROOMS = 6;
const TICK_RATE = 30;
/** The next stop often comes before the rooms of the last have been taken over. */
const LONGEST_GAP_MS = 3000;
const SETTLE_MS = 30_000;

const { values } = parseArgs({ options: { kills: { type: "string", default: "100" }, deploy: { type: "boolean" } } });
const kills = Number(values.kills);
if (!(kills >= 1 && kills <= 1000)) throw new Error("--kills takes a number from 1 to 1000.");
const signal = values.deploy ? "SIGTERM" : "SIGKILL";

const failures: string[] = [];
const pausesMs: number[] = [];
const lostTicks: number[] = [];
/** The last tick that any client has seen of each room. */
const seen = new Map<string, number>();

function readLog(line: string): void {
  const { level, msg, room, tick } = line.startsWith("{") ? JSON.parse(line) : { level: "error", msg: line };
  if (msg === "Room restored.") lostTicks.push(Math.max(0, seen.get(room)! - tick));
  if (level === "error" || /another way/.test(msg)) failures.push(msg);
}

function play(game: Game): Game {
  const { roomId, sessionId } = game.room;
  let droppedAt = 0;
  let moveX = 0;
  game.onStatus((status, reason) => {
    if (status === "reconnecting") droppedAt = performance.now();
    else if (status === "ended") failures.push(`A seat in room ${roomId} was lost: ${reason}`);
    else if (game.room.roomId === roomId && game.me.id === sessionId) pausesMs.push(performance.now() - droppedAt);
    else failures.push(`A client of room ${roomId} came back to another seat.`);
  });
  setInterval(() => {
    if (game.status !== "playing") return;
    seen.set(roomId, game.tick);
    if (randomInt(20) === 0) moveX = randomInt(-1, 2);
    game.send({ moveX, jump: randomInt(30) === 0, fire: randomInt(10) === 0 });
  }, 1000 / TICK_RATE);
  return game;
}

function summary(name: string, figures: number[]): string {
  const sorted = figures.toSorted((a, b) => a - b);
  const at = (share: number) => figure(sorted[Math.floor((sorted.length - 1) * share)]);
  return `${name}: median ${at(0.5)}, p90 ${at(0.9)}, most ${at(1)}, of ${sorted.length}`;
}

// The schema decoder reports a corrupt patch only on the console.
console.error = (message) => failures.push(String(message));
console.log(describeHardware());
const cluster = await Cluster.start(["--npcs=200", "--overload-seconds=0"], readLog);
await Promise.all(Array.from({ length: PROCESSES }, () => cluster.add()));
const url = await cluster.balance();
const games: Game[] = [];
for (let room = 0; room < ROOMS; room++) {
  const first = play(await connect(url, "arena", { create: true }));
  games.push(first, play(await connect(url, "arena", { roomId: first.room.roomId })));
}

for (let kill = 1; kill <= kills && failures.length === 0; kill++) {
  await delay(randomInt(LONGEST_GAP_MS));
  const rooms = await cluster.countRooms();
  if (rooms > ROOMS) failures.push(`${ROOMS} rooms were opened, and ${rooms} are running.`);
  await cluster.remove(cluster.anyMember()!, signal);
  await cluster.add();
  if (kill % 10 === 0) console.log(`${kill} of ${kills}`);
}

const isSettled = () => games.every(({ status }) => status === "playing");
for (const end = performance.now() + SETTLE_MS; !isSettled() && performance.now() < end;) await delay(100);
const rooms = await cluster.countRooms();
if (!isSettled()) failures.push("Some clients did not get back in.");
if (rooms !== ROOMS) failures.push(`${ROOMS} rooms were opened, and ${rooms} are running at the end.`);
if (Math.max(...lostTicks) > (values.deploy ? 0 : TICK_RATE)) failures.push("A room lost more ticks than it may.");

console.log(summary("A client's pause, ms", pausesMs));
console.log(summary("Ticks lost by a room", lostTicks));
console.log(failures.length > 0 ? [...new Set(failures)].join("\n") : "No room was lost or doubled.");
await Promise.all([...cluster.members].map((member) => cluster.remove(member, "SIGKILL")));
process.exit(failures.length > 0 ? 1 : 0);
