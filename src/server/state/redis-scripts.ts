import { FREE, SET_ASIDE } from "./store.js";

export const PREFIX = "tickstate:state:";
/** The error of a script that finds a write missing which Redis had acknowledged. */
export const DATA_LOST = "Redis has lost data.";
/** How many of the rooms that ended last are remembered. */
export const MAX_ENDED = 50_000;
/** A process that is frozen for longer than this learns of its eviction room by room, as its writes fail. */
const TOMBSTONE_SECONDS = 7 * 24 * 3600;

/*
 * leases             a hash of each lease's heartbeat count
 * evicted:<lease>    tells an eviction from a Redis that has lost its data
 * in:<owner>         a set of rooms
 * room:<id>          a set of parts
 * room:<id>:<part>   a list of pieces
 * claims             a hash of how often each room has been taken over
 * ended              a stream of the rooms that have been removed
 * written:<client>   the number of a process's last write
 *
 * A script is given its client, the number of the call and that of the last write that was acknowledged, and then `args`.
 */
const PRELUDE = `
  local function key(name) return "${PREFIX}" .. name end
  local function isIn(owner, room) return redis.call("SISMEMBER", key("in:" .. owner), room) == 1 end
  local function isLease(owner) return redis.call("HEXISTS", key("leases"), owner) == 1 end
  local function isEvicted(lease) return redis.call("EXISTS", key("evicted:" .. lease)) == 1 end
  local function owners() return { "${FREE}", "${SET_ASIDE}", unpack(redis.call("HKEYS", key("leases"))) } end
  local function ownerOf(room)
    for _, owner in ipairs(owners()) do
      if isIn(owner, room) then return owner end
    end
    return false
  end
  local function remove(owner, room)
    if redis.call("SREM", key("in:" .. owner), room) == 0 then return 0 end
    for _, part in ipairs(redis.call("SMEMBERS", key("room:" .. room))) do
      redis.call("UNLINK", key("room:" .. room .. ":" .. part))
    end
    redis.call("DEL", key("room:" .. room))
    redis.call("HDEL", key("claims"), room)
    redis.call("XADD", key("ended"), "MAXLEN", "~", ${MAX_ENDED}, "*", "room", room)
    return 1
  end
  local writtenKey, call, acknowledged = key("written:" .. ARGV[1]), ARGV[2], ARGV[3]
  local written, args = tonumber(redis.call("GET", writtenKey) or 0), { unpack(ARGV, 4) }
  if written < tonumber(acknowledged) then return redis.error_reply("${DATA_LOST}") end`;

const HELD = `
  local lease, room, part = args[1], args[2], args[3]
  if not isIn(lease, room) then return redis.error_reply("This process does not hold the room.") end
  local parts, pieces = key("room:" .. room), key("room:" .. room .. ":" .. (part or ""))`;

const read = (body: string) => ({ isWrite: false, lua: `${PRELUDE} ${body}` });

/** A write from a connection that was given up may arrive after later ones, and is refused. */
const write = (body: string) => ({
  isWrite: true,
  lua: `${PRELUDE}
    if tonumber(call) <= written then return redis.error_reply("The write came too late.") end
    local result = (function() ${body} end)()
    if type(result) ~= "table" then redis.call("SET", writtenKey, call, "EX", ${TOMBSTONE_SECONDS}) end
    return result`,
});

/** Each call of the store is one script, so nothing comes between its checks and its write. */
export const SCRIPTS = {
  heartbeat: write(`
    if isEvicted(args[1]) then return 0 end
    redis.call("HINCRBY", key("leases"), args[1], 1)
    return 1`),
  evict: write(`
    redis.call("SET", key("evicted:" .. args[1]), 1, "EX", ${TOMBSTONE_SECONDS})
    redis.call("SUNIONSTORE", key("in:${FREE}"), key("in:${FREE}"), key("in:" .. args[1]))
    redis.call("DEL", key("in:" .. args[1]))
    redis.call("HDEL", key("leases"), args[1])`),
  freeRooms: read(`return redis.call("SMEMBERS", key("in:${FREE}"))`),
  allRooms: read(`
    local sets = {}
    for index, owner in ipairs(owners()) do sets[index] = key("in:" .. owner) end
    return redis.call("SUNION", unpack(sets))`),
  ownerOf: read(`return ownerOf(args[1])`),
  create: write(`
    local lease, room = args[1], args[2]
    if not isLease(lease) then return redis.error_reply("This process has no lease.") end
    if (ownerOf(room) or lease) ~= lease then return 0 end
    redis.call("SADD", key("in:" .. lease), room)
    return 1`),
  /** Gives 0 if the room did not move. For a move to a lease, it gives the number of that claim. */
  move: write(`
    local room, from, to = args[1], args[2], args[3]
    local isClaim = to ~= "${FREE}" and to ~= "${SET_ASIDE}"
    if isClaim and not isLease(to) then return 0 end
    if redis.call("SMOVE", key("in:" .. from), key("in:" .. to), room) == 0 then return 0 end
    return isClaim and redis.call("HINCRBY", key("claims"), room, 1) or 1`),
  remove: write(`return remove(args[1], args[2])`),
  parts: read(`${HELD} return redis.call("SMEMBERS", parts)`),
  pieces: read(`${HELD} return redis.call("LRANGE", pieces, args[4], args[5])`),
  append: write(`${HELD} redis.call("SADD", parts, part) redis.call("RPUSH", pieces, args[4])`),
  drop: write(`${HELD} redis.call("SREM", parts, part) redis.call("UNLINK", pieces)`),
  /** Takes a `Known` in JSON. Of two processes that both have a room, the one that claimed it later keeps it. */
  recover: write(`
    local known = cjson.decode(args[1])
    for _, room in ipairs(known.ended) do remove(ownerOf(room) or "${FREE}", room) end
    for _, lease in ipairs(known.leases) do
      if not isEvicted(lease) then
        redis.call("HINCRBY", key("leases"), lease, 1)
        redis.call("SUNIONSTORE", key("in:${FREE}"), key("in:${FREE}"), key("in:" .. lease))
        redis.call("DEL", key("in:" .. lease))
      end
    end
    for room, held in pairs(known.held) do
      if isLease(held.lease) and held.claim >= tonumber(redis.call("HGET", key("claims"), room) or 0) then
        redis.call("SREM", key("in:" .. (ownerOf(room) or "${FREE}")), room)
        redis.call("SADD", key("in:" .. held.lease), room)
        redis.call("HSET", key("claims"), room, held.claim)
      end
    end`),
};

/** What a process knows better than a Redis that has lost data. */
export interface Known {
  leases: string[];
  held: Record<string, { lease: string; claim: number }>;
  ended: string[];
}
