import { createHash, randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { type IRoomCache, matchMaker, ServerError } from "@colyseus/core";
import {
  FOR_VISITOR,
  FREE,
  isUnavailable,
  type Keeper,
  type Provenance,
  type Records,
  SET_ASIDE,
  UNAVAILABLE,
} from "../../server/internal.js";
import { Instances } from "./instances.js";
import type { Holders } from "./recall.js";

const OPENING_SECONDS = 15;
/** Another process that is opening a room may have died, so it is waited for no longer than this. */
const OPENER_MS = 2000;
const POLL_MS = 20;
/** Long enough for a room to come back from a crash. */
export const REACH_MS = 8000;
export const RETRY_MS = 100;
/** With this many rooms of a map that are empty and give no seat, one more would not either. */
const MAX_USELESS_ROOMS = 3;
/** The code of an error which says that a site would refuse again, and not that something failed on the way. */
export const NO_ENTRY = 422;
/** How such an error of a room's creation begins, since only its text passes between processes. */
export const CANNOT_OPEN = "The map cannot be opened.";

/** Which map a room plays, and for whom if it is private. Without a map, it is the game's first. */
export interface Site {
  map?: string;
  instance?: string;
}

/** Has neither if the room has no seat just now. A refusal is no error, since Colyseus passes none between processes. */
export interface SeatAnswer {
  reservation?: matchMaker.ISeatReservation;
  /** Why the visitor cannot come at all. */
  refusal?: { code?: number; message: string };
}

/** The calls that a game's rooms make on each other, in one process or across a cluster. */
export interface RemoteRoom<Visitor> {
  expectVisitor(listing: IRoomCache, visitor: Visitor): Promise<SeatAnswer>;
  releaseCharacter(key: string, epoch: number): Promise<void>;
}

/** What a room's listing says of its site. Clients may be shown listings, so it has no instance's name. */
export function siteKey({ map, instance }: Site): string {
  return createHash("sha256")
    .update(JSON.stringify([map, instance]))
    .digest("hex")
    .slice(0, 32);
}

/**
 * The site of a room that is being created. Clients can give options too, so the site is left in Colyseus's presence,
 * and the option is only its secret name there.
 */
export async function siteOfNewRoom({ opening }: { opening?: unknown } = {}): Promise<Site> {
  const stored =
    typeof opening === "string" ? await matchMaker.presence.get(`tickstate:opening:${opening}`) : undefined;
  return stored ? JSON.parse(stored) : {};
}

/** Finds the rooms of one game by their sites, and opens them as they are needed. */
export class Directory<Visitor extends { provenance: Provenance }> implements Holders {
  readonly instances: Instances;
  /** By site, so that a crowd at a door opens one room. */
  private readonly openings = new Map<string, Promise<void>>();

  constructor(
    private readonly game: string,
    private readonly keeper: Keeper | undefined,
    records: Records,
  ) {
    this.instances = new Instances(records, game, this);
  }

  /** A seat in a room of this site. Throws, with the cause, if there can be none. */
  reserve(site: Site, visitor: Visitor): Promise<matchMaker.ISeatReservation> {
    return site.instance === undefined ? this.reserveInAny(site, visitor) : this.reserveInInstance(site, visitor);
  }

  private async reserveInAny(site: Site, visitor: Visitor): Promise<matchMaker.ISeatReservation> {
    const tried = new Set<string>();
    const end = performance.now() + REACH_MS;
    for (let hasOpened = false; ; hasOpened = true) {
      let busy: ServerError | undefined;
      const rooms = await this.roomsOf(site);
      const useless = rooms.filter(({ roomId, locked, clients }) => clients === 0 && (locked || tried.has(roomId)));
      // The fullest first, so that players meet.
      for (const listing of rooms.filter(({ locked }) => !locked).sort((a, b) => b.clients - a.clients)) {
        if (tried.has(listing.roomId)) continue;
        tried.add(listing.roomId);
        const reservation = await this.ask(listing, visitor).catch((error: ServerError) => {
          if (error.code !== UNAVAILABLE) throw error;
          // That room's process is full or overloaded, which another may not be.
          busy = error;
        });
        if (reservation) return reservation;
      }
      if (busy && hasOpened) throw busy;
      if (useless.length >= MAX_USELESS_ROOMS) throw new ServerError(NO_ENTRY, "No room of that map had a free seat.");
      if (performance.now() > end) throw new ServerError(UNAVAILABLE, "No room of that map gave a seat in time.");
      await this.open(site, rooms, visitor);
    }
  }

  private async reserveInInstance(site: Site, visitor: Visitor): Promise<matchMaker.ISeatReservation> {
    for (const end = performance.now() + REACH_MS; performance.now() < end; await delay(RETRY_MS)) {
      const holder = await this.instances.roomOf(siteKey(site));
      if (holder === undefined && (await this.roomsOf(site)).length === 0) await this.open(site, [], visitor);
      for (const listing of await this.roomsOf(site)) {
        if (holder !== undefined && listing.roomId !== holder) continue;
        // A room that is closing or moving is listed as locked too, so only its own word counts.
        const reservation = await this.ask(listing, visitor);
        if (reservation) return reservation;
      }
    }
    throw new ServerError(UNAVAILABLE, "The room of that instance cannot be reached just now.");
  }

  async stateOf(room: string) {
    const { keeper } = this;
    if (!keeper) return (await matchMaker.getRoomById(room)) ? "kept" : "gone";
    const owner = await keeper.ownerOf(room);
    if (owner === FREE) keeper.homes.adopt(room);
    return owner === undefined ? "gone" : owner === SET_ASIDE ? "set aside" : "kept";
  }

  async release(room: string, key: string, epoch: number): Promise<void> {
    if (await matchMaker.getRoomById(room)) await call(room, "releaseCharacter", key, epoch);
  }

  private async ask(listing: IRoomCache, visitor: Visitor) {
    // The call fails if the room has gone. Colyseus's text for that is not logged, since it holds a player's claims.
    const answer = await call(listing.roomId, "expectVisitor", listing, visitor).catch(() => ({}));
    const { reservation, refusal } = answer as SeatAnswer;
    if (refusal) throw new ServerError(refusal.code ?? NO_ENTRY, refusal.message);
    return reservation;
  }

  private async roomsOf(site: Site): Promise<IRoomCache[]> {
    const key = siteKey(site);
    return (await matchMaker.query({ name: this.game })).filter(({ metadata }) => metadata?.site === key);
  }

  /** Opens a room, unless the site has or is getting one other than those `known`. */
  private open(site: Site, known: IRoomCache[], visitor: Visitor): Promise<void> {
    const key = siteKey(site);
    if (!this.openings.has(key))
      this.openings.set(
        key,
        this.openOnce(site, known, visitor).finally(() => this.openings.delete(key)),
      );
    return this.openings.get(key)!;
  }

  private async openOnce(site: Site, known: IRoomCache[], { provenance }: Visitor): Promise<void> {
    const { presence } = matchMaker;
    // The lock only saves rooms. Two that open at once do no harm, since only one can claim an instance.
    const lock = `tickstate:opening:${this.game}:${siteKey(site)}`;
    const knownIds = new Set(known.map(({ roomId }) => roomId));
    const hasNew = async () => (await this.roomsOf(site)).some(({ roomId }) => !knownIds.has(roomId));
    if ((await presence.hincrbyex(lock, "openers", 1, OPENING_SECONDS)) > 1) {
      for (const end = performance.now() + OPENER_MS; performance.now() < end; await delay(POLL_MS)) {
        if (await hasNew()) return;
        if (!(await presence.hget(lock, "openers"))) break;
      }
    }
    try {
      if (await hasNew()) return;
      const opening = randomUUID();
      await presence.setex(`tickstate:opening:${opening}`, JSON.stringify(site), OPENING_SECONDS);
      await matchMaker.createRoom(this.game, { opening, [FOR_VISITOR]: provenance }).catch((error: Error) => {
        if (error.message.startsWith(CANNOT_OPEN)) throw new ServerError(NO_ENTRY, error.message);
        throw isUnavailable(error)
          ? new ServerError(UNAVAILABLE, error.message)
          : new Error(error.message, { cause: error });
      });
    } finally {
      await presence.hdel(lock, "openers");
    }
  }
}

function call(room: string, method: keyof RemoteRoom<unknown>, ...values: unknown[]): Promise<unknown> {
  return matchMaker.remoteRoomCall(room, method as never, values as never);
}
