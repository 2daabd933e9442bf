import type { Redis } from "ioredis";
import { connectRedis } from "../cluster/redis.js";
import { FREE, type HeldRoom, SET_ASIDE, type Store } from "./store.js";

const PREFIX = "tickstate:state:";
const TIMEOUT_MS = 2000;
/** A process that is frozen for longer than this learns of its eviction room by room, as its writes fail. */
const TOMBSTONE_SECONDS = 7 * 24 * 3600;

/*
 * leases             a hash of each lease's heartbeat count
 * evicted:<lease>    tells an eviction from a Redis that has lost its data
 * in:<owner>         a set of rooms
 * room:<id>          a set of parts
 * room:<id>:<part>   a list of pieces
 */
const PRELUDE = `
  local function key(name) return "${PREFIX}" .. name end
  local function isIn(owner, room) return redis.call("SISMEMBER", key("in:" .. owner), room) == 1 end
  local function isLease(owner) return redis.call("HEXISTS", key("leases"), owner) == 1 end
  local function ownerOf(room)
    for _, owner in ipairs({ "${FREE}", "${SET_ASIDE}", unpack(redis.call("HKEYS", key("leases"))) }) do
      if isIn(owner, room) then return owner end
    end
    return false
  end`;
const HELD = `
  local lease, room, part = ARGV[1], ARGV[2], ARGV[3]
  if not isIn(lease, room) then return redis.error_reply("This process does not hold the room.") end
  local parts, pieces = key("room:" .. room), key("room:" .. room .. ":" .. (part or ""))`;

const SCRIPTS = {
  heartbeat: `
    if redis.call("EXISTS", key("evicted:" .. ARGV[1])) == 1 then return 0 end
    redis.call("HINCRBY", key("leases"), ARGV[1], 1)
    return 1`,
  evict: `
    redis.call("SET", key("evicted:" .. ARGV[1]), 1, "EX", ${TOMBSTONE_SECONDS})
    redis.call("SUNIONSTORE", key("in:${FREE}"), key("in:${FREE}"), key("in:" .. ARGV[1]))
    redis.call("DEL", key("in:" .. ARGV[1]))
    redis.call("HDEL", key("leases"), ARGV[1])`,
  ownerOf: `return ownerOf(ARGV[1])`,
  create: `
    local lease, room = ARGV[1], ARGV[2]
    if not isLease(lease) then return redis.error_reply("This process has no lease.") end
    if (ownerOf(room) or lease) ~= lease then return 0 end
    redis.call("SADD", key("in:" .. lease), room)
    return 1`,
  move: `
    local room, from, to = ARGV[1], ARGV[2], ARGV[3]
    if to ~= "${FREE}" and to ~= "${SET_ASIDE}" and not isLease(to) then return 0 end
    return redis.call("SMOVE", key("in:" .. from), key("in:" .. to), room)`,
  remove: `
    local lease, room = ARGV[1], ARGV[2]
    if redis.call("SREM", key("in:" .. lease), room) == 0 then return end
    for _, part in ipairs(redis.call("SMEMBERS", key("room:" .. room))) do
      redis.call("UNLINK", key("room:" .. room .. ":" .. part))
    end
    redis.call("DEL", key("room:" .. room))`,
  parts: `${HELD} return redis.call("SMEMBERS", parts)`,
  pieces: `${HELD} return redis.call("LRANGE", pieces, ARGV[4], ARGV[5])`,
  append: `${HELD} redis.call("SADD", parts, part) redis.call("RPUSH", pieces, ARGV[4])`,
  drop: `${HELD} redis.call("SREM", parts, part) redis.call("UNLINK", pieces)`,
};
/** A part is read a few pieces at a time, so that no reply blocks Redis for long. */
const PIECES_PER_READ = 8;

type Script = keyof typeof SCRIPTS;
type Argument = string | number | Buffer;

/** Each call is one script, so nothing comes between its check of the holder and its write. */
export class RedisStore implements Store {
  private constructor(private readonly redis: Redis) {
    for (const [name, lua] of Object.entries(SCRIPTS))
      redis.defineCommand(`state_${name}`, { numberOfKeys: 0, lua: `${PRELUDE}\n${lua}` });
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
    return (await this.run("heartbeat", lease)) === 1;
  }

  async leases() {
    return new Map(Object.entries(await this.redis.hgetall(`${PREFIX}leases`)));
  }

  async evict(lease: string) {
    await this.run("evict", lease);
  }

  freeRooms() {
    return this.redis.smembers(`${PREFIX}in:${FREE}`);
  }

  async ownerOf(room: string) {
    return (await this.run<Buffer | null>("ownerOf", room))?.toString();
  }

  async create({ lease, room }: HeldRoom) {
    return (await this.run("create", lease, room)) === 1;
  }

  async move(room: string, from: string, to: string) {
    return (await this.run("move", room, from, to)) === 1;
  }

  async remove({ lease, room }: HeldRoom) {
    await this.run("remove", lease, room);
  }

  async parts({ lease, room }: HeldRoom) {
    return (await this.run<Buffer[]>("parts", lease, room)).map(String);
  }

  async read({ lease, room }: HeldRoom, part: string) {
    const pieces: Buffer[] = [];
    for (let from = 0; pieces.length === from; from += PIECES_PER_READ)
      pieces.push(...(await this.run<Buffer[]>("pieces", lease, room, part, from, from + PIECES_PER_READ - 1)));
    return Buffer.concat(pieces);
  }

  async append({ lease, room }: HeldRoom, part: string, bytes: Uint8Array) {
    await this.run("append", lease, room, part, Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  }

  async drop({ lease, room }: HeldRoom, part: string) {
    await this.run("drop", lease, room, part);
  }

  close() {
    this.redis.disconnect();
  }

  private run<T = number>(script: Script, ...args: Argument[]): Promise<T> {
    const commands = this.redis as unknown as Record<string, (...args: Argument[]) => Promise<T>>;
    return commands[`state_${script}Buffer`](...args);
  }
}
