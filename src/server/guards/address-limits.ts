import { randomUUID } from "node:crypto";
import type { Server } from "node:http";
import { matchMaker, ServerError } from "@colyseus/core";
import { addressReader } from "./client-address.js";
import { interceptByAddress } from "../colyseus/workarounds/requests/client-address.js";
import { heldSeats } from "../colyseus/private/held-seats.js";
import { type AddressLimits, defaultAddressLimits, type Limits, pastLimit } from "../limits.js";
import { refusal } from "../metrics.js";
import { ADDRESS_TERMS, type AddressTerms } from "./address-terms.js";
import { TokenBucket } from "./token-bucket.js";
import { TOO_MANY_REQUESTS } from "../statuses.js";

const MINUTE_MS = 60_000;

export interface AddressOptions extends Partial<AddressLimits> {
  /** Proxies whose `X-Forwarded-For` is believed: addresses, CIDR ranges, `loopback`, `linklocal` or `uniquelocal`. */
  trustProxy?: string[];
}

interface Seat {
  roomId: string;
  sessionId: string;
}

const channelOf = (counter: string) => `tickstate:seats:${counter}`;

/** Tells the process that counts a client's seat that it is moving to this one. If Redis fails, it goes uncounted. */
export function reportSeat({ address, counter }: AddressTerms, roomId: string, sessionId: string): void {
  void Promise.resolve(matchMaker.presence.publish(channelOf(counter), { address, roomId, sessionId })).catch(() => {});
}

/** What one address has asked for and been given. */
class AddressUsage {
  /** Session ids by room id. Some may have ended since the last `recount`. */
  readonly rooms = new Map<string, Set<string>>();
  /** Requests that are under way. Each may end in a seat and a room. */
  pending = 0;
  lastAttemptAt = performance.now();
  private readonly attempts: TokenBucket;
  private recounting: Promise<unknown> | undefined;

  constructor(attemptsPerMinute: number) {
    this.attempts = new TokenBucket(attemptsPerMinute / 60, attemptsPerMinute);
  }

  /** Counts an attempt to join, unless there have been too many. */
  attempt(): boolean {
    this.lastAttemptAt = performance.now();
    return this.attempts.take();
  }

  add({ roomId, sessionId }: Seat): void {
    this.rooms.set(roomId, (this.rooms.get(roomId) ?? new Set<string>()).add(sessionId));
  }

  /** The limit that one more seat would pass. `roomId` is where it would be, if that is known. */
  limitReached(limits: AddressLimits, roomId: string | undefined): keyof AddressLimits | undefined {
    let seats = this.pending;
    for (const { size } of this.rooms.values()) seats += size;
    if (seats >= limits.maxSeatsPerAddress) return "maxSeatsPerAddress";
    if (roomId !== undefined && this.rooms.has(roomId)) return undefined;
    return this.rooms.size + this.pending >= limits.maxRoomsPerAddress ? "maxRoomsPerAddress" : undefined;
  }

  /** Forgets the seats that have ended. */
  recount(): Promise<unknown> {
    const recountRoom = async ([roomId, seats]: [string, Set<string>]) => {
      const asked = [...seats];
      // A room that does not answer keeps its seats.
      const held = new Set(await heldSeats(roomId, asked).catch(() => asked));
      for (const id of asked) if (!held.has(id)) seats.delete(id);
      if (seats.size === 0) this.rooms.delete(roomId);
    };
    this.recounting ??= Promise.all([...this.rooms].map(recountRoom)).finally(() => (this.recounting = undefined));
    return this.recounting;
  }
}

/** Limits what each public address may ask of this process. Returns a function that undoes it. */
export function guardAddresses(http: Server, options: AddressOptions, processLimits: Limits): () => void {
  const limits = defaultAddressLimits(processLimits);
  for (const name of Object.keys(limits) as (keyof AddressLimits)[]) limits[name] = options[name] ?? limits[name];
  const refuse = (limit: keyof AddressLimits) =>
    new ServerError(TOO_MANY_REQUESTS, refusal(limit, pastLimit(limit, limits[limit])));
  const usages = new Map<string, AddressUsage>();
  const counter = randomUUID();
  const onMoved = (seat: Seat & { address: string }) => usages.get(seat.address)?.add(seat);
  // Colyseus has no presence yet, so this waits for the first request.
  let subscribing: Promise<unknown> | undefined;

  const addressOf = addressReader(options.trustProxy ?? []);
  const restore = interceptByAddress(http, addressOf, async ({ address, method, name }, proceed) => {
    if (method === "reconnect") return proceed();
    subscribing ??= matchMaker.presence.subscribe(channelOf(counter), onMoved).catch(() => (subscribing = undefined));
    const usage = usages.get(address) ?? new AddressUsage(limits.maxJoinsPerAddress);
    usages.set(address, usage);
    if (!usage.attempt()) throw refuse("maxJoinsPerAddress");
    const roomId = method === "joinById" ? name : undefined;
    if (usage.limitReached(limits, roomId)) await usage.recount();
    const limit = usage.limitReached(limits, roomId);
    if (limit) throw refuse(limit);
    usage.pending++;
    try {
      const { maxGuestsPerAddress: maxGuests, maxRoomsPerAddress: maxRooms } = limits;
      const seat = await proceed({ [ADDRESS_TERMS]: { address, maxGuests, maxRooms, counter } satisfies AddressTerms });
      usage.add(seat);
      return seat;
    } finally {
      usage.pending--;
    }
  });

  const forgetIdle = setInterval(() => {
    for (const [address, usage] of usages) {
      if (usage.rooms.size > 0) void usage.recount();
      else if (usage.pending === 0 && performance.now() - usage.lastAttemptAt > MINUTE_MS) usages.delete(address);
    }
  }, MINUTE_MS).unref();
  return () => {
    clearInterval(forgetIdle);
    if (subscribing) void Promise.resolve(matchMaker.presence.unsubscribe(channelOf(counter), onMoved)).catch(() => {});
    restore();
  };
}
