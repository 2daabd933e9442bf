import { createHash, randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { type IRoomCache, matchMaker } from "@colyseus/core";
import { FREE, type Keeper, SET_ASIDE } from "../../server/internal.js";
import type { Holders } from "./recall.js";

const OPENING_SECONDS = 15;
const POLL_MS = 20;
const MAX_ATTEMPTS = 8;

/** Which map a room plays, and for whom if it is private. Without a map, it is the game's first. */
export interface Site {
  map?: string;
  instance?: string;
}

/** The calls that a game's rooms make on each other, in one process or across a cluster. */
export interface RemoteRoom<Visitor> {
  /** Reserves a seat for a visitor. Undefined if the room has none free. Throws if the visitor cannot come at all. */
  expectVisitor(listing: IRoomCache, visitor: Visitor): Promise<matchMaker.ISeatReservation | undefined>;
  releaseCharacter(key: string): Promise<void>;
}

/** What a room's listing says of its site. Clients may be shown listings, so it has no instance's name. */
export function siteKey({ map, instance }: Site): string {
  return createHash("sha256")
    .update(JSON.stringify([map, instance]))
    .digest("base64url")
    .slice(0, 22);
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
export class Directory<Visitor> implements Holders {
  /** By site, so that a crowd at a door opens one room. */
  private readonly openings = new Map<string, Promise<void>>();

  constructor(
    private readonly game: string,
    private readonly keeper: Keeper | undefined,
  ) {}

  /** A seat in a room of this site. Throws, with the cause, if there can be none. */
  async reserve(site: Site, visitor: Visitor): Promise<matchMaker.ISeatReservation> {
    const tried = new Set<string>();
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const rooms = await this.roomsOf(site);
      // The fullest first, so that players meet.
      for (const listing of rooms.filter(({ locked }) => !locked).sort((a, b) => b.clients - a.clients)) {
        if (tried.has(listing.roomId)) continue;
        tried.add(listing.roomId);
        const reservation = await this.ask(listing, visitor);
        if (reservation) return reservation;
      }
      if (site.instance !== undefined && rooms.length > 0) {
        // One that is closing, or whose process has died, is soon unlisted.
        if (attempt > 1) throw new Error("That instance is full, or locked.");
        tried.clear();
        await delay(100);
      } else await this.open(site, new Set(rooms.map(({ roomId }) => roomId)));
    }
    throw new Error("No room of that map had a free seat.");
  }

  async stateOf(room: string) {
    const { keeper } = this;
    if (!keeper) return (await matchMaker.getRoomById(room)) ? "kept" : "gone";
    const owner = await keeper.ownerOf(room);
    if (owner === FREE) keeper.homes.adopt(room);
    return owner === undefined ? "gone" : owner === SET_ASIDE ? "set aside" : "kept";
  }

  async release(room: string, key: string): Promise<void> {
    if (await matchMaker.getRoomById(room)) await call(room, "releaseCharacter", key);
  }

  private async ask(listing: IRoomCache, visitor: Visitor) {
    try {
      return (await call(listing.roomId, "expectVisitor", listing, visitor)) as matchMaker.ISeatReservation | undefined;
    } catch (error) {
      // Colyseus's own text would repeat the arguments, and they hold a player's claims.
      if ((error as Error).message.startsWith("remote room")) return undefined;
      throw error;
    }
  }

  private async roomsOf(site: Site): Promise<IRoomCache[]> {
    const key = siteKey(site);
    return (await matchMaker.query({ name: this.game })).filter(({ metadata }) => metadata?.site === key);
  }

  /** Resolves once the site has a room other than those `known`, opened here or by another process. */
  private open(site: Site, known: Set<string>): Promise<void> {
    const key = siteKey(site);
    if (!this.openings.has(key))
      this.openings.set(
        key,
        this.openOnce(site, known).finally(() => this.openings.delete(key)),
      );
    return this.openings.get(key)!;
  }

  private async openOnce(site: Site, known: Set<string>): Promise<void> {
    const { presence } = matchMaker;
    const lock = `tickstate:opening:${this.game}:${siteKey(site)}`;
    const hasNew = async () => (await this.roomsOf(site)).some(({ roomId }) => !known.has(roomId));
    // Asking again would renew the lock of a process that has died, so those who wait only look.
    if ((await presence.hincrbyex(lock, "openers", 1, OPENING_SECONDS)) > 1) {
      while ((await presence.hget(lock, "openers")) && !(await hasNew())) await delay(POLL_MS);
      return;
    }
    try {
      if (await hasNew()) return;
      const opening = randomUUID();
      await presence.setex(`tickstate:opening:${opening}`, JSON.stringify(site), OPENING_SECONDS);
      await matchMaker.createRoom(this.game, { opening });
    } finally {
      await presence.hdel(lock, "openers");
    }
  }
}

function call(room: string, method: keyof RemoteRoom<unknown>, ...values: unknown[]): Promise<unknown> {
  return matchMaker.remoteRoomCall(room, method as never, values as never);
}
