import type { Server } from "node:http";
import { setTimeout as delay } from "node:timers/promises";
import { matchMaker, type ServerError } from "@colyseus/core";
import type { Redis } from "ioredis";
import { liveProcessIds } from "../colyseus/formats/processes.js";
import type { DatabasePresence } from "../colyseus/private/channels.js";
import { interceptMatchmaking } from "../colyseus/workarounds/matchmaking/matchmaking.js";
import { log } from "../log.js";
import { isRedisFailure, redisFailure } from "./errors.js";

const PROBE_KEY = "tickstate:probe";
const PROBE_MS = 500;
/** Waits are counted in turns of the timer, so that a stall of this process is not blamed on Redis. */
const MAX_UNANSWERED_TURNS = 4;
/** How long a client's request waits for Redis to come back. */
const MAX_HOLD_MS = 3000;
const POLL_MS = 100;

/** Whether this process can take part in matchmaking: it can write to Redis, and others can reach it there. */
export class RedisHealth {
  isUp = true;
  private isProbing = false;
  private unansweredTurns = 0;
  private wasUnheard = false;

  constructor(
    private readonly redis: Redis,
    private readonly presence: DatabasePresence,
  ) {}

  /** Answers matchmaking with 503 while Redis is down, where it would hang, and probes Redis while `http` listens. */
  watch(http: Server): void {
    const timer = setInterval(() => http.listening && this.turn(), PROBE_MS).unref();
    let isClosed = false;
    // The interceptor is never removed, because the guards wrap it.
    http.once("close", () => {
      isClosed = true;
      clearInterval(timer);
    });
    interceptMatchmaking((method, proceed) => (isClosed ? proceed() : this.matchmake(method, proceed)));
  }

  private async matchmake(method: string, proceed: () => Promise<unknown>): Promise<unknown> {
    // A reconnection writes nothing, so it works on a Redis that is full.
    for (const end = performance.now() + MAX_HOLD_MS; !this.isUp && method !== "reconnect"; await delay(POLL_MS))
      if (performance.now() > end) throw redisFailure();
    let timer: NodeJS.Timeout | undefined;
    const outage = new Promise((_resolve, reject) => {
      timer = setInterval(() => this.isUp || reject(redisFailure()), MAX_HOLD_MS);
    });
    return Promise.race([proceed(), outage])
      .catch((error: ServerError) => Promise.reject(isRedisFailure(error) ? redisFailure() : error))
      .finally(() => clearInterval(timer));
  }

  private turn(): void {
    if (matchMaker.state === matchMaker.MatchMakerState.SHUTTING_DOWN) return;
    if (this.redis.status !== "ready") return this.report("there is no connection");
    if (this.isProbing) {
      if (++this.unansweredTurns >= MAX_UNANSWERED_TURNS) this.report("it does not answer");
      return;
    }
    this.isProbing = true;
    this.unansweredTurns = 0;
    void this.probe()
      .catch((error: Error) => ((error.cause ?? error) as Error).message)
      .then((problem) => {
        this.isProbing = false;
        this.report(problem);
      });
  }

  /** Resolves to what is wrong, if anything. */
  private async probe(): Promise<string | undefined> {
    await this.redis.set(PROBE_KEY, 1);
    const isHeard = (await liveProcessIds(this.presence)).includes(matchMaker.processId);
    // A subscriber writes nothing, so after a failover it would stay with the old primary.
    const { subscriber } = this.presence;
    if (!isHeard && this.wasUnheard && subscriber.status === "ready") subscriber.disconnect(true);
    this.wasUnheard = !isHeard && subscriber.status === "ready";
    return isHeard && subscriber.status === "ready" ? undefined : "this process is not subscribed";
  }

  private report(problem: string | undefined): void {
    if (this.isUp && problem) log.error("Redis is unavailable, and this process takes no players: %s", problem);
    if (!this.isUp && !problem) log.info("Redis is back.");
    this.isUp = !problem;
  }
}
