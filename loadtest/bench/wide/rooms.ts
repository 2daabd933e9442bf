import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { connect } from "../../../src/client/index.js";
import { loadGame } from "../../../src/content/index.js";
import { type Rules, World } from "../../../src/world/index.js";
import { hashWorld, type Simulation } from "../../../src/world/internal.js";
import { startServer } from "../../processes.js";
import { figure } from "../../table.js";
import { joinSession, openSession } from "../session.js";
import { CLI, newFolder, PATIENT, timeTravel, writeFiles } from "../support.js";
import {
  bySize,
  type Case,
  type Cost,
  type Group,
  median,
  SECOND_MS,
  sizesFrom,
  TICK_MS,
  timeAwaited,
  timeRepeated,
} from "./case.js";
import { beastMachine, GAME, writeGame } from "./game.js";

const PLAYED_TICKS = 60;
const HASHED_PER_KIND = 64;
const VISITS = 5;
const kilobytes = ({ length }: { length: number }) => `${figure(length / 1000)} KB`;

interface Subject {
  folder: string;
  rules: Rules;
  npcs?: number;
}

async function subjectOf(folder: string, npcs?: number): Promise<Subject> {
  return { folder, rules: await loadGame(folder), npcs };
}

async function played({ rules, npcs }: Subject) {
  const session = await openSession(rules, { npcs });
  joinSession(session, "first");
  for (let tick = 0; tick < PLAYED_TICKS; tick++) session.tick();
  return session;
}

/** What a room does, without sockets. All but its opening holds up the ticks of its process. */
const WORK: Record<string, (subject: Subject) => Promise<Cost>> = {
  async open({ rules, npcs }) {
    const { ms, result } = await timeAwaited(() => openSession(rules, { npcs }));
    assert.ok(result.running && result.world.npcCount > 0);
    return { ms };
  },
  async tick(subject) {
    const session = await played(subject);
    const ms = timeRepeated(() => session.tick());
    assert.ok(session.world.tick > PLAYED_TICKS && session.world.moves > 0);
    return { ms };
  },
  /** A room that is recorded takes one in each tick, and so does its replay. */
  async hash(subject) {
    const { world } = await played(subject);
    const [ms, before] = [timeRepeated(() => hashWorld(world, HASHED_PER_KIND), 6), hashWorld(world, HASHED_PER_KIND)];
    world.step();
    assert.notEqual(hashWorld(world, HASHED_PER_KIND), before);
    return { ms };
  },
  async seat(subject) {
    const session = await played(subject);
    let seats = 0;
    const { ms, result } = await timeAwaited(() => [joinSession(session, `next${seats++}`).state, session.info.json]);
    assert.equal(session.world.players.size, 1 + seats);
    return { ms, note: `it is sent ${kilobytes(result[0])} of state and ${kilobytes(result[1])} about the game` };
  },
  async save(subject) {
    const { world } = await played(subject);
    const { ms, result } = await timeAwaited(() => world.save());
    assert.equal(World.restore(subject.rules, result).npcCount, world.npcCount);
    return { ms, note: kilobytes(result) };
  },
  async restore(subject) {
    const { world } = await played(subject);
    const bytes = world.save();
    const { ms, result } = await timeAwaited(() => World.restore(subject.rules, bytes));
    assert.equal(hashWorld(result as Simulation), hashWorld(world));
    return { ms };
  },
  /** One machine is edited, the game is read again, and the room takes it. */
  async reload(subject) {
    const session = await played(subject);
    writeFiles(subject.folder, { "npcs/beast0.yaml": beastMachine(0).replace(/speed: \d+/, "speed: 7") });
    const reading = await timeAwaited(() => loadGame(subject.folder));
    const taking = await timeAwaited(() => session.redefine(reading.result));
    assert.equal(session.world.kinds().get("beast0")![0].tuning("speed"), 7);
    return { ms: reading.ms + taking.ms, note: `the room takes ${figure(taking.ms)} ms of that` };
  },
};

const large = bySize((kinds) => subjectOf(writeGame({ kinds })));
const small = bySize((kinds) => subjectOf(writeGame({ kinds, tiles: 10_000, npcs: 300, kindsInUse: 3 })));
const SUBJECTS: [name: string, sizes: number[], unit: string, (size: number) => Promise<Subject>][] = [
  ["in a large game", sizesFrom(10), "kinds", large],
  ["with 3 kinds in use", sizesFrom(10), "kinds", small],
  ["in a crowd", sizesFrom(1000), "NPCs", async (npcs) => ({ ...(await small(10)), npcs })],
];

/** The time that a real client waits. A player stays on each map, so that both rooms are open. */
const visited = bySize(async (kinds) => {
  const { folder } = await large(kinds);
  const { url, stop, lastError } = await startServer(CLI, [
    "serve",
    folder,
    "--port=0",
    `--state=${newFolder()}`,
    PATIENT,
  ]);
  const times = { join: [] as number[], travel: [] as number[] };
  try {
    const hosts = [await connect(url, GAME), await connect(url, GAME)];
    await timeTravel(hosts[1], "west");
    for (let visit = 0; visit < VISITS; visit++) {
      // Otherwise each would start at the same moment of a tick.
      await delay((visit * TICK_MS) / VISITS);
      const start = performance.now();
      const game = await connect(url, GAME);
      times.join.push(performance.now() - start);
      await timeTravel(game, "west");
      times.travel.push(await timeTravel(game, "east"));
      assert.ok(game.mapName === "east" && game.kinds.length > kinds);
      await game.leave();
    }
    await Promise.all(hosts.map((game) => game.leave()));
  } catch (error) {
    throw new Error(`${(error as Error).message} The server's last error: ${lastError!() ?? "none"}`, { cause: error });
  } finally {
    await stop();
  }
  return times;
});

export const rooms: Group = {
  title:
    "the CPU of one, but a join and a travel are by a real client's clock. A large game has 1,000 tiles and 5 NPCs for each kind",
  cases: [
    ...Object.entries(WORK).flatMap(([work, measure]) =>
      SUBJECTS.map(([name, sizes, unit, subjectOf]): Case => ({
        name: `${work} ${name}`,
        sizes,
        unit,
        budgetMs: ["tick", "hash", "seat", "save"].includes(work) ? TICK_MS : SECOND_MS,
        measure: async (size) => measure(await subjectOf(size)),
      })),
    ),
    ...(["join", "travel"] as const).map((name): Case => ({
      name,
      sizes: sizesFrom(10),
      unit: "kinds",
      budgetMs: SECOND_MS,
      async measure(kinds) {
        return { ms: median((await visited(kinds))[name]) };
      },
    })),
  ],
};
