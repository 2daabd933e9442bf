import { once } from "node:events";
import { isIP } from "node:net";
import { Redis, type RedisOptions } from "ioredis";

const RETRY_MS = 500;
const CONNECT_SECONDS = 10;

/** A connection that comes back by itself. Throws, with the cause, if Redis cannot be reached now. */
export async function connectRedis(url: string, options: RedisOptions = {}): Promise<Redis> {
  const { protocol, host, hostname, pathname } = URL.canParse(url) ? new URL(url) : new URL("unix:");
  // ioredis would take such a database for 0, and join the wrong cluster.
  if (/^rediss?:$/.test(protocol) && !/^\/?\d*$/.test(pathname))
    throw new Error("The path of a Redis URL is the number of a database, as in redis://127.0.0.1:6379/1.");
  // Hosted Redis is often routed by the name in the TLS handshake, which Node sends only if told. TLS allows no IP address there.
  const named = protocol === "rediss:" && !hostname.startsWith("[") && !isIP(hostname);
  const redis = new Redis(url, {
    // With a limit on retries, the driver would cache a failed query and never repeat it.
    maxRetriesPerRequest: null,
    retryStrategy: () => RETRY_MS,
    ...options,
    ...(named && { tls: { servername: hostname } }),
  });
  await once(redis, "ready", { signal: AbortSignal.timeout(CONNECT_SECONDS * 1000) }).catch((error: Error) => {
    redis.on("error", () => {}).disconnect();
    const cause = error.name === "AbortError" ? `no answer in ${CONNECT_SECONDS} s` : error.message;
    throw new Error(`Cannot reach Redis at ${host || "that address"}: ${cause}`);
  });
  return redis;
}
