import type { Server } from "node:http";
import { matchMaker, type Presence, type ServerOptions } from "@colyseus/core";
import { DatabasePresence } from "../colyseus/private/channels.js";
import { correctListings } from "../colyseus/private/listings.js";
import { boundClosingWaits } from "../colyseus/workarounds/matchmaking/closing-waits.js";
import { liveProcessIds } from "../colyseus/formats/processes.js";
import { log } from "../log.js";
import { createDriver } from "./driver.js";
import { hideRedisErrors } from "./errors.js";
import { RedisHealth } from "./health.js";
import { connectRedis, reconnectWhenSilent } from "./redis.js";

const HEARTBEAT_MS = 1000;
/** Correcting the listings reads all of them, so it is done only this often, and after a failure. */
const CORRECT_MS = 10_000;
/** A room that was just asked for counts as load for this long, by which time it is in the room list. */
const PENDING_MS = 1000;

export interface Cluster {
  options: ServerOptions;
  /** Whether Redis is there for matchmaking. */
  isUp(): boolean;
  /** Call before the guards are applied. */
  watch(http: Server): void;
  /** Call once the server listens. */
  start(): void;
  /** Stops others from sending new rooms here. */
  leave(): void;
}

export async function joinCluster(url: string, publicAddress: string): Promise<Cluster> {
  const redis = await connectRedis(url);
  let heartbeat: NodeJS.Timeout | undefined;
  let leaving = false;
  let correctAt = 0;
  const correctSoon = () => (correctAt = 0);
  const presence = hideRedisErrors(new DatabasePresence(redis));
  const driver = createDriver(redis, correctSoon);
  const health = new RedisHealth(redis, presence);
  boundClosingWaits(presence, driver);
  reconnectWhenSilent(presence.subscriber);
  redis.on("ready", correctSoon);

  const beat = async () => {
    // These two are cheap. They list this process and its rooms again if Redis has lost its data.
    await matchMaker.stats.persist(true);
    await matchMaker.restoreMissingRoomCaches();
    if (performance.now() >= correctAt) {
      correctAt = performance.now() + CORRECT_MS;
      await correctListings();
    }
    // Colyseus pings each process that is no longer subscribed, and removes its rooms if it does not answer.
    if (health.isUp) await matchMaker.healthCheckAllProcesses();
  };
  const schedule = () => {
    if (leaving) return;
    const report = (error: unknown) => health.isUp && log.warn({ err: error }, "The cluster heartbeat failed.");
    heartbeat = setTimeout(() => beat().catch(report).then(schedule), HEARTBEAT_MS);
  };

  return {
    options: {
      presence,
      driver,
      publicAddress,
      selectProcessIdToCreateRoom: leastLoaded(presence),
    },
    isUp: () => health.isUp,
    watch: (http) => health.watch(http),
    start: schedule,
    leave() {
      leaving = true;
      clearTimeout(heartbeat);
      void presence.sadd(DRAINING, matchMaker.processId).then(() => presence.expire(DRAINING, 3600));
    },
  };
}

const DRAINING = "tickstate:draining";

/** Counts listed rooms, as Colyseus's own counts are up to a second old and send a whole burst to one process. */
function leastLoaded(presence: Presence): () => Promise<string> {
  let pending: { processId: string; until: number }[] = [];
  return async () => {
    const [live, draining, rooms] = await Promise.all([
      liveProcessIds(presence),
      presence.smembers(DRAINING),
      matchMaker.query(),
    ]);
    pending = pending.filter(({ until }) => until > performance.now());
    const load = (id: string) => [...rooms, ...pending].filter(({ processId }) => processId === id).length;
    let processId = matchMaker.processId;
    for (const id of live) {
      if (!draining.includes(id) && load(id) < load(processId)) processId = id;
    }
    pending.push({ processId, until: performance.now() + PENDING_MS });
    return processId;
  };
}
