import { RedisPresence } from "@colyseus/redis-presence";
import type { Redis } from "ioredis";
import { checkMembers } from "./members.js";

checkMembers({ RedisPresence });

const JOIN_COUNT_PREFIX = "ch:";

type Listener = Parameters<RedisPresence["subscribe"]>[1];

/**
 * Redis shares its channels among all databases, so Colyseus's processes on `/1` hear those on `/2`. This puts the
 * database's number before each channel. Database 0 keeps Colyseus's own names.
 */
export class DatabasePresence extends RedisPresence {
  private readonly prefix: string;

  constructor(redis: Redis) {
    super(redis);
    this.prefix = redis.options.db ? `db${redis.options.db}:` : "";
  }

  /** The second connection, which only listens. */
  get subscriber(): Redis {
    return this.sub as Redis;
  }

  /** If its count of concurrent joins fails, Colyseus never answers the join. It goes on as the only one instead. */
  override hincrbyex(key: string, field: string, value: number, seconds: number) {
    const count = super.hincrbyex(key, field, value, seconds);
    return key.startsWith(JOIN_COUNT_PREFIX) ? count.catch(() => 1) : count;
  }

  override subscribe(topic: string, listener: Listener) {
    return super.subscribe(this.prefix + topic, listener);
  }

  override unsubscribe(topic: string, listener?: Listener) {
    return super.unsubscribe(this.prefix + topic, listener);
  }

  override publish(topic: string, data: unknown) {
    return super.publish(this.prefix + topic, data);
  }

  override async channels(pattern = "*") {
    const channels = await super.channels(this.prefix + pattern);
    return channels.map((channel) => channel.slice(this.prefix.length));
  }

  /** A connection that is down would queue its QUIT and retry for ever, which keeps the process alive. */
  override shutdown() {
    for (const connection of [this.sub, this.pub]) {
      if (connection.status === "ready") connection.quit().catch(() => {});
      else connection.disconnect();
    }
  }
}
