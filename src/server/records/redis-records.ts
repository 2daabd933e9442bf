import type { Redis } from "ioredis";
import { connectRedis } from "../cluster/redis.js";
import { ABSENT, type Records } from "./records.js";

const TIMEOUT_MS = 2000;
const WRITE = `
if tonumber(redis.call("HGET", KEYS[1], "version") or 0) ~= tonumber(ARGV[1]) then return 0 end
redis.call("HSET", KEYS[1], "version", ARGV[1] + 1, "bytes", ARGV[2])
return 1`;

/** A hash for each record. */
export class RedisRecords implements Records {
  private constructor(
    private readonly redis: Redis,
    private readonly prefix: string,
  ) {}

  static async open(url: string, prefix: string): Promise<RedisRecords> {
    const options = { enableOfflineQueue: false, autoResendUnfulfilledCommands: false, commandTimeout: TIMEOUT_MS };
    const redis = await connectRedis(url, options);
    // Each call that fails is reported by its caller.
    return new RedisRecords(
      redis.on("error", () => {}),
      prefix,
    );
  }

  async read(key: string) {
    const [version, bytes] = await this.redis.hmgetBuffer(this.prefix + key, "version", "bytes");
    return version ? { version: Number(version), bytes: bytes ?? ABSENT.bytes } : ABSENT;
  }

  async write(key: string, version: number, bytes: Buffer) {
    return (await this.redis.eval(WRITE, 1, this.prefix + key, version, bytes)) === 1;
  }

  async *keys(collection: string) {
    // A scan may give a key twice.
    const seen = new Set<string>();
    for await (const found of this.redis.scanStream({ match: `${this.prefix}${collection}/*`, count: 1000 })) {
      for (const key of found as string[]) {
        if (!seen.has(key)) yield key.slice(this.prefix.length);
        seen.add(key);
      }
    }
  }

  close() {
    this.redis.disconnect();
  }
}
