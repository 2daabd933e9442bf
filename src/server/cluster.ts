import { matchMaker, type ServerOptions } from "@colyseus/core";
import { RedisDriver } from "@colyseus/redis-driver";
import { RedisPresence } from "@colyseus/redis-presence";
import { Redis } from "ioredis";
import { liveProcessIds } from "./colyseus/processes.js";
import { log } from "./log.js";

const HEARTBEAT_MS = 1000;
const RETRY_MS = 500;
/** A room that was just asked for counts as load for this long, by which time it is in the room list. */
const PENDING_MS = 1000;

export interface Cluster {
  options: ServerOptions;
  /** Call once the server listens. */
  start(): void;
  /** Stops others from sending new rooms here. */
  leave(): void;
}

export async function joinCluster(url: string, publicAddress: string): Promise<Cluster> {
  // With a limit on retries, the driver would cache a failed query and never repeat it.
  const redis = new Redis(url, { maxRetriesPerRequest: null, retryStrategy: () => RETRY_MS });
  await new Promise((resolve, reject) => redis.once("ready", resolve).once("error", reject)).catch((error: Error) => {
    redis.disconnect();
    throw new Error(`Cannot reach Redis at ${new URL(url).host}: ${error.message}`);
  });
  let heartbeat: NodeJS.Timeout | undefined;
  let leaving = false;
  const presence = new RedisPresence(redis);
  redis.on("ready", () => log.info("Redis is back."));

  const beat = async () => {
    // These two are cheap. They list this process and its rooms again if Redis has lost its data.
    await matchMaker.stats.persist(true);
    await matchMaker.restoreMissingRoomCaches();
    // Colyseus pings each process that is no longer subscribed, and removes its rooms if it does not answer.
    await matchMaker.healthCheckAllProcesses();
  };
  const schedule = () => {
    if (leaving) return;
    const report = (error: unknown) => log.warn({ err: error }, "The cluster heartbeat failed.");
    heartbeat = setTimeout(() => beat().catch(report).then(schedule), HEARTBEAT_MS);
  };

  return {
    options: {
      presence,
      driver: new RedisDriver(redis),
      publicAddress,
      selectProcessIdToCreateRoom: leastLoaded(presence),
    },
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
function leastLoaded(presence: RedisPresence): () => Promise<string> {
  let pending: { processId: string; until: number }[] = [];
  return async () => {
    const [live, draining, rooms] = await Promise.all([
      liveProcessIds(presence),
      presence.smembers(DRAINING),
      matchMaker.query(),
    ]);
    pending = pending.filter(({ until }) => until > Date.now());
    const load = (id: string) => [...rooms, ...pending].filter(({ processId }) => processId === id).length;
    let processId = matchMaker.processId;
    for (const id of live) {
      if (!draining.includes(id) && load(id) < load(processId)) processId = id;
    }
    pending.push({ processId, until: Date.now() + PENDING_MS });
    return processId;
  };
}
