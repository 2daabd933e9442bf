import { randomUUID } from "node:crypto";
import type { Redis } from "ioredis";
import { connectRedis } from "../cluster/redis.js";
import { log } from "../log.js";
import { DATA_LOST, type Known, MAX_ENDED, PREFIX, SCRIPTS } from "./redis-scripts.js";
import { FREE, type HeldRoom, SET_ASIDE, type Store } from "./store.js";

const TIMEOUT_MS = 2000;
/** A part is read a few pieces at a time, so that no reply blocks Redis for long. */
const PIECES_PER_READ = 8;
const ENDED_PER_READ = 2000;
/** After Redis has lost data, the other processes get this long to put back what they know. */
const SETTLE_MS = 2500;

type Script = keyof typeof SCRIPTS;
type Argument = string | number | Buffer;

/**
 * Redis loses acknowledged writes when it restarts from a dump or fails over. So each call first checks that this
 * process's last write is still there. If it is not, the process takes back its rooms, and deletes those that have ended.
 */
export class RedisStore implements Store {
  onDataLost = () => {};
  private readonly client = randomUUID();
  private calls = 0;
  private acknowledged = 0;
  private readonly ownLeases = new Set<string>();
  private readonly held = new Map<string, Known["held"][string]>();
  /** Rooms that have ended in any process, since that one may be gone by the time Redis forgets. Oldest first. */
  private readonly ended = new Set<string>();
  private lastEndedId = "0";
  /** Rooms whose parts may have a gap. They are neither read nor added to, until `create` starts them afresh. */
  private outdated = new Set<string>();
  private recovering: Promise<void> | undefined;
  private settledAt = 0;

  private constructor(private readonly redis: Redis) {
    for (const [name, { lua }] of Object.entries(SCRIPTS))
      redis.defineCommand(`state_${name}`, { numberOfKeys: 0, lua });
  }

  static async open(url: string): Promise<RedisStore> {
    // A write that waited for Redis to come back would be out of date, and they would pile up.
    const options = { enableOfflineQueue: false, autoResendUnfulfilledCommands: false, commandTimeout: TIMEOUT_MS };
    const redis = await connectRedis(url, options);
    // Each call that fails is reported by its caller.
    return new RedisStore(redis.on("error", () => {}));
  }

  async addLease(lease: string) {
    await this.heartbeat(lease);
  }

  async heartbeat(lease: string) {
    const holds = (await this.run("heartbeat", lease)) === 1;
    if (holds) this.ownLeases.add(lease);
    else this.forgetLease(lease);
    return holds;
  }

  async leases() {
    const [heartbeats] = await Promise.all([this.redis.hgetall(`${PREFIX}leases`), this.readEnded()]);
    return new Map(Object.entries(heartbeats));
  }

  async evict(lease: string) {
    await this.run("evict", lease);
    this.forgetLease(lease);
  }

  async freeRooms() {
    const rooms = await this.run<Buffer[]>("freeRooms");
    return this.isSettling ? [] : rooms.map(String);
  }

  async ownerOf(room: string) {
    const owner = (await this.run<Buffer | null>("ownerOf", room))?.toString();
    if (owner === undefined && this.isSettling) throw new Error(DATA_LOST);
    return owner;
  }

  async create({ lease, room }: HeldRoom) {
    // The room runs here even if this call fails.
    if (!this.held.has(room)) this.held.set(room, { lease, claim: 0 });
    const isOurs = (await this.run("create", lease, room)) === 1;
    if (!isOurs) this.forgetRoom({ lease, room });
    this.outdated.delete(room);
    return isOurs;
  }

  async move(room: string, from: string, to: string) {
    const claim = await this.run("move", room, from, to);
    this.forgetRoom({ lease: from, room });
    if (claim > 0 && to !== FREE && to !== SET_ASIDE) this.held.set(room, { lease: to, claim });
    return claim > 0;
  }

  async remove({ lease, room }: HeldRoom) {
    if ((await this.run("remove", lease, room)) === 1) this.rememberEnded(room);
    this.forgetRoom({ lease, room });
  }

  async parts(held: HeldRoom) {
    return (await this.runOnParts<Buffer[]>("parts", held)).map(String);
  }

  async read(held: HeldRoom, part: string) {
    const pieces: Buffer[] = [];
    for (let from = 0; pieces.length === from; from += PIECES_PER_READ)
      pieces.push(...(await this.runOnParts<Buffer[]>("pieces", held, part, from, from + PIECES_PER_READ - 1)));
    return Buffer.concat(pieces);
  }

  async append(held: HeldRoom, part: string, bytes: Uint8Array) {
    await this.runOnParts("append", held, part, Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  }

  async drop(held: HeldRoom, part: string) {
    await this.runOnParts("drop", held, part);
  }

  close() {
    this.redis.disconnect();
  }

  private get isSettling(): boolean {
    return performance.now() < this.settledAt;
  }

  private forgetLease(lease: string): void {
    this.ownLeases.delete(lease);
    for (const room of this.held.keys()) this.forgetRoom({ lease, room });
  }

  private forgetRoom({ lease, room }: HeldRoom): void {
    if (this.held.get(room)?.lease !== lease) return;
    this.held.delete(room);
    this.outdated.delete(room);
  }

  private rememberEnded(room: string): void {
    this.ended.add(room);
    if (this.ended.size > MAX_ENDED) this.ended.delete(this.ended.values().next().value!);
  }

  private async readEnded(): Promise<void> {
    const streams = await this.redis.xread("COUNT", ENDED_PER_READ, "STREAMS", `${PREFIX}ended`, this.lastEndedId);
    for (const [id, [, room]] of streams?.[0][1] ?? []) {
      this.rememberEnded(room);
      this.lastEndedId = id;
    }
  }

  private async recover(): Promise<void> {
    const stored = (await this.send<Buffer[]>("allRooms", 0)).map(String);
    const known: Known = {
      leases: [...this.ownLeases],
      held: Object.fromEntries(this.held),
      ended: stored.filter((room) => this.ended.has(room) && !this.held.has(room)),
    };
    this.outdated = new Set(this.held.keys());
    this.lastEndedId = "0";
    this.settledAt = performance.now() + SETTLE_MS;
    await this.send("recover", 0, JSON.stringify(known));
    this.onDataLost();
    const counts = { rooms: this.held.size, ended: known.ended.length };
    log.warn(counts, "Redis has lost data. This process writes its rooms again, and deletes those that have ended.");
  }

  private run<T = number>(script: Script, ...args: Argument[]): Promise<T> {
    return this.withRecovery(() => this.send<T>(script, this.acknowledged, ...args));
  }

  private runOnParts<T>(script: Script, { lease, room }: HeldRoom, ...args: Argument[]): Promise<T> {
    return this.withRecovery(async () => {
      if (this.outdated.has(room)) throw new Error("Redis has lost the room's last writes.");
      return this.send<T>(script, this.acknowledged, lease, room, ...args);
    });
  }

  private withRecovery<T>(call: () => Promise<T>): Promise<T> {
    return call().catch(async (error: Error) => {
      if (!error.message.includes(DATA_LOST)) throw error;
      await (this.recovering ??= this.recover().finally(() => (this.recovering = undefined)));
      return call();
    });
  }

  private async send<T>(script: Script, acknowledged: number, ...args: Argument[]): Promise<T> {
    const commands = this.redis as unknown as Record<string, (...args: Argument[]) => Promise<T>>;
    const call = ++this.calls;
    const result = await commands[`state_${script}Buffer`](this.client, call, acknowledged, ...args);
    if (SCRIPTS[script].isWrite) this.acknowledged = Math.max(this.acknowledged, call);
    return result;
  }
}
