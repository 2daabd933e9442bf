// A room with three kinds of NPC, against the same with a thousand of which the rest have no members.
import { type Client, ClientState } from "@colyseus/core";
import { Session } from "../../src/game/index.js";
import { World } from "../../src/world/index.js";
import { compileRules, type GameData, hashWorld, type Kind } from "../../src/world/internal.js";
import { describeHardware } from "../hardware.js";
import { figure, formatTable } from "../table.js";

const NPCS = 300;
const TICKS = 3000;
const ROUNDS = 5;
const PLAYER = "watcher";

function kind(name: string, definition: Omit<Kind["definition"], "id">): Kind {
  return { name, definition: { id: name, ...definition }, width: 24, height: 24, range: 400, look: {} };
}

const beast = {
  params: { hp: 10 },
  states: {
    walk: { enter: [{ patrol: 60 }], transitions: [{ after: "1s..3s", to: "rest" }] },
    rest: { enter: ["stop"], transitions: [{ after: "1s..3s", when: "match.round > 0", to: "walk" }] },
  },
};

function gameOf(kinds: number): GameData {
  return {
    name: "kinds",
    tickRate: 30,
    patchEvery: 2,
    maxPlayers: 1,
    gravity: 1800,
    view: { width: 1600, height: 1400 },
    buttons: ["cancel"],
    keys: {},
    map: { columns: 100, rows: 9, tileWidth: 32, tileHeight: 32, runs: [0, 800, 1, 100] },
    kinds: [
      kind("player", { states: { idle: {} } }),
      ...Array.from({ length: kinds }, (_, n) => kind(`beast${n}`, beast)),
      { ...kind("match", { params: { round: 1 }, states: { play: {} } }), role: "match" },
    ],
    spawns: ["player", "beast0", "beast1", "beast2"].map((name) => ({ kind: name, x: 1600, y: 256 })),
  };
}

/** Milliseconds of processor time. */
async function timed(work: () => unknown): Promise<number> {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

async function measure(kinds: number): Promise<Record<string, number>> {
  const rules = compileRules(gameOf(kinds));
  const queueOf = () => ({ size: 0, next: () => undefined, peek: () => [] });
  let session!: Session;
  const making = await timed(() => {
    session = new Session(rules, { seed: 1, npcs: NPCS, maxInView: 512, queueOf, onFault: console.error });
    return session.ready;
  });
  const { world } = session;
  session.join(PLAYER);
  const client = { sessionId: PLAYER, state: ClientState.JOINED } as Client;
  const state = session.serializer.getFullState(client, { sNow: 0 });
  const perTick = async (work: () => unknown) => {
    const ms = await timed(() => Array.from({ length: TICKS }, work));
    return (1000 * ms) / TICKS;
  };
  let saved!: Uint8Array;
  return {
    "Making the room, ms": making,
    "A tick, µs": await perTick(() => session.tick()),
    "A tick and its recorded hash, µs": await perTick(() => session.tick() + hashWorld(world, 64)),
    "Saving, ms": await timed(() => (saved = world.save())),
    "Restoring, ms": await timed(() => World.restore(rules, saved)),
    "The saved world, KB": saved.length / 1000,
    "The state at a join, KB": state.length / 1000,
    "The game's description at a join, KB": session.info.json.length / 1000,
  };
}

const few: Record<string, number>[] = [];
const many: Record<string, number>[] = [];
for (let round = 0; round < ROUNDS; round++) {
  few.push(await measure(3));
  many.push(await measure(1000));
}
const best = (rounds: typeof few, name: string) => figure(Math.min(...rounds.map((round) => round[name])), 1);
const rows = Object.keys(few[0]).map((name) => [name, best(few, name), best(many, name)]);
console.log(describeHardware());
console.log(formatTable([[`${NPCS} NPCs, best of ${ROUNDS}`, "3 kinds", "1,000 kinds"], ...rows]));
