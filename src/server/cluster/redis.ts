import { once } from "node:events";
import { isIP } from "node:net";
import { Redis, type RedisOptions } from "ioredis";

const RETRY_MS = 500;
const CONNECT_SECONDS = 10;
const PING_MS = 1000;
const MAX_SILENT_PINGS = 5;

/** Lines of INFO that mark a server which cannot be used. */
const UNUSABLE: [RegExp, string][] = [
  [/^cluster_enabled:1/m, "is in cluster mode, which Tickstate does not work with. Use a Redis with one primary."],
  [/^\w+_mode:sentinel/m, "is a Sentinel. Give an address that leads to the primary."],
  [/^role:slave/m, "is a read-only replica. Give the address of its primary."],
];

/** A connection that comes back by itself. Throws, with the cause, if Redis cannot be used now. */
export async function connectRedis(url: string, options: RedisOptions = {}): Promise<Redis> {
  const { protocol, host, hostname, pathname } = URL.canParse(url) ? new URL(url) : new URL("unix:");
  // ioredis would take such a database for 0, and join the wrong cluster.
  if (/^rediss?:$/.test(protocol) && !/^\/?\d*$/.test(pathname))
    throw new Error("The path of a Redis URL is the number of a database, as in redis://127.0.0.1:6379/1.");
  // Hosted Redis is often routed by the name in the TLS handshake, which Node sends only if told. TLS allows no IP address there.
  const named = protocol === "rediss:" && !hostname.startsWith("[") && !isIP(hostname);
  const redis = new Redis(url, {
    // Colyseus leaves many of its calls with no handler for a failure, so they wait for the connection.
    maxRetriesPerRequest: null,
    retryStrategy: () => RETRY_MS,
    // After a failover the old primary is a replica, and the same address leads to the new one.
    reconnectOnError: ({ message }) => /\b(READONLY|MASTERDOWN)\b/.test(message),
    ...options,
    ...(named && { tls: { servername: hostname } }),
  });
  await once(redis, "ready", { signal: AbortSignal.timeout(CONNECT_SECONDS * 1000) }).catch((error: Error) => {
    redis.on("error", () => {}).disconnect();
    const cause = error.name === "AbortError" ? `no answer in ${CONNECT_SECONDS} s` : error.message;
    throw new Error(`Cannot reach Redis at ${host || "that address"}: ${cause}`);
  });
  // Some accounts may not ask for INFO.
  const info = await redis.info().catch(() => "");
  const problem = UNUSABLE.find(([mark]) => mark.test(info))?.[1];
  if (problem) {
    redis.disconnect();
    throw new Error(`The Redis at ${host || "that address"} ${problem}`);
  }
  reconnectWhenSilent(redis);
  return redis;
}

/**
 * A host that vanishes closes no connection, and TCP takes minutes to notice. The option `socketTimeout` would also
 * cut off a blocking pop, and a connection whose own process had stalled.
 */
export function reconnectWhenSilent(redis: Redis): void {
  let bytesRead = 0;
  let silentPings = 0;
  const timer = setInterval(() => {
    const { status, stream } = redis;
    const isOpen = status === "ready" || status === "connect";
    silentPings = isOpen && stream.bytesRead === bytesRead ? silentPings + 1 : 0;
    bytesRead = stream?.bytesRead;
    if (silentPings >= MAX_SILENT_PINGS) stream.destroy();
    else if (status === "ready") redis.ping().catch(() => {});
  }, PING_MS).unref();
  redis.once("end", () => clearInterval(timer));
}
