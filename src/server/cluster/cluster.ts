import { matchMaker, type Presence, type ServerOptions } from "@colyseus/core";
import { RedisDriver } from "@colyseus/redis-driver";
import { DatabasePresence } from "../colyseus/private/channels.js";
import { boundClosingWaits } from "../colyseus/workarounds/closing-waits.js";
import { liveProcessIds } from "../colyseus/formats/processes.js";
import { log } from "../log.js";
import { connectRedis } from "./redis.js";

const HEARTBEAT_MS = 1000;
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
  const redis = await connectRedis(url);
  let heartbeat: NodeJS.Timeout | undefined;
  let leaving = false;
  const presence = new DatabasePresence(redis);
  const driver = new RedisDriver(redis);
  // The two share a connection, which the presence closes.
  driver.shutdown = async () => {};
  boundClosingWaits(presence, driver);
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
      driver,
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
function leastLoaded(presence: Presence): () => Promise<string> {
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
