import type { MatchMakerDriver } from "@colyseus/core";
import { RedisDriver } from "@colyseus/redis-driver";
import type { Redis } from "ioredis";
import { hideRedisErrors } from "./errors.js";

/**
 * Colyseus's driver, made to outlast failures of Redis. A write that fails calls `onFailedWrite` and does not reject,
 * because Colyseus would keep the seat that it was reserving or freeing for ever.
 */
export function createDriver(redis: Redis, onFailedWrite: () => void): RedisDriver {
  const driver = new RedisDriver(redis);
  // The presence shares the connection, and closes it.
  driver.shutdown = async () => {};

  // A RedisDriver answers every later search with the error of one that failed, so it is replaced.
  let reader: MatchMakerDriver = new RedisDriver(redis);
  for (const name of ["query", "findOne"] as const) {
    const search = async (...args: Parameters<RedisDriver["query"]>) => {
      try {
        return await reader[name](...args);
      } catch (error) {
        reader = new RedisDriver(redis);
        throw error;
      }
    };
    Object.assign(driver, { [name]: search });
  }

  const { update, persist, remove } = hideRedisErrors(driver);
  const failed = () => {
    onFailedWrite();
    return false;
  };
  driver.update = (room, changes) => update(room, changes).catch(failed);
  driver.persist = (room, isNew) => persist(room, isNew).catch(failed);
  driver.remove = (roomId) => remove(roomId).catch(failed);
  return driver;
}
