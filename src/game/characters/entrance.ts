import { setTimeout as delay } from "node:timers/promises";
import { type Client, ClientState, type IRoomCache, matchMaker, type Room, ServerError } from "@colyseus/core";
import { quote } from "../../fsm/internal.js";
import { TAKEN_OVER, TravelCode, type Welcome, WELCOME_MESSAGE } from "../../protocol/internal.js";
import {
  log,
  type Provenance,
  provenanceOf,
  promiseSeat,
  reportFailure,
  termsByClient,
  UNAVAILABLE,
  withinLogBudget,
} from "../../server/internal.js";
import type { JoinOptions, Rules } from "../../world/index.js";
import { mapOf, type Ticket } from "../../world/internal.js";
import { admit, refusalOf } from "../room/hooks.js";
import type { Session } from "../room/session.js";
import { type Character, CHARACTER_FORMAT, fittedTo } from "./character.js";
import type { Characters, Entry } from "./characters.js";
import type { Custody } from "./custody.js";
import { type Directory, NO_ENTRY, REACH_MS, RETRY_MS, type SeatAnswer, type Site, siteKey } from "./directory.js";
import { recall, RoomSetAside } from "./recall.js";
import { classOf, hasCharacters, type Identity, identify, type Visitor } from "./visitor.js";

/** What a room shares with the other rooms of its game. */
export interface GameServices {
  /** A reload replaces its rules, which are those of the first map. */
  game: { rules: Rules };
  characters: Characters;
  directory: Directory<Visitor>;
}

/** Lets clients into a room: it finds their characters, and sends on those that belong in another. */
export class Entrance {
  /** By the session id of the seat that is reserved for each. */
  private readonly expected = new Map<string, Visitor>();
  /** By player, in case the first message was lost. */
  private readonly guestKeys = new Map<string, string>();
  /** By player. */
  private readonly provenances = new Map<string, Provenance>();
  private claiming: Promise<boolean> | undefined;

  constructor(
    private readonly room: Room,
    private readonly site: Site,
    private readonly session: Session,
    private readonly custody: Custody,
    private readonly services: GameServices,
  ) {}

  /** Reserves a seat for a visitor from another room. */
  async expect(listing: IRoomCache, visitor: Visitor): Promise<SeatAnswer> {
    const { room, session } = this;
    await session.ready;
    if (!(await this.hasSite()) || !session.running || session.ending) return {};
    if (session.isLocked || room.hasReachedMaxClients())
      return this.site.instance === undefined ? {} : { refusal: { message: "That instance is full, or locked." } };
    const at = visitor.to?.at;
    if (at !== undefined && !session.world.context.places.has(at))
      return { refusal: { message: `The map ${quote(this.site.map)} has no object ${quote(at)}.` } };
    try {
      const reserve = () => matchMaker.reserveSeatFor(listing, {}).catch(() => undefined);
      const reservation = await promiseSeat(room, visitor.provenance, reserve);
      if (!reservation) return {};
      this.expected.set(reservation.sessionId, visitor);
      room.clock.setTimeout(() => this.expected.delete(reservation.sessionId), room.seatReservationTimeout * 1000);
      return { reservation };
    } catch (error) {
      return { refusal: { code: UNAVAILABLE, message: (error as Error).message } };
    }
  }

  /** A room of an instance lets nobody in until the store says that it is the only one. */
  private async hasSite(): Promise<boolean> {
    if (this.site.instance === undefined) return true;
    this.claiming ??= this.custody
      .ensureStored()
      .then(() => this.services.directory.instances.claim(siteKey(this.site), this.room.roomId))
      .catch((error: unknown) => {
        reportFailure(error, this.room.roomId);
        return false;
      });
    const isOurs = await this.claiming;
    if (!isOurs) this.claiming = undefined;
    return isOurs;
  }

  /** Gives a client its player. Throws to refuse it, or to send it to another room. */
  async join(client: Client, options: unknown): Promise<void> {
    await this.session.ready;
    try {
      const visitor = this.expected.get(client.sessionId) ?? (await this.logIn(client, Object(options)));
      this.expected.delete(client.sessionId);
      client.auth = visitor.auth;
      // It has a socket to this process now.
      visitor.provenance = provenanceOf(visitor.provenance);
      if (visitor.identity) await this.seatCharacter(client, visitor, visitor.identity);
      else await this.seatStranger(client, visitor);
      this.provenances.set(client.sessionId, visitor.provenance);
    } catch (error) {
      throw error instanceof ServerError ? error : refusalOf(error);
    }
  }

  /** Tells a character's client who it is. */
  welcome(client: Client): void {
    const ticket = this.session.world.players.get(client.sessionId)?.ticket;
    if (!ticket) return;
    const welcome: Welcome = { login: ticket.login, guestKey: this.guestKeys.get(client.sessionId) };
    client.send(WELCOME_MESSAGE, welcome);
  }

  /** Of a restored player, the address is not known. */
  provenanceOf(player: string): Provenance {
    return this.provenances.get(player) ?? provenanceOf();
  }

  forget(player: string): void {
    this.provenances.delete(player);
    this.guestKeys.delete(player);
  }

  private async logIn(client: Client, given: Record<string, unknown>): Promise<Visitor> {
    if (this.site.instance !== undefined) throw new Error("This room is private.");
    const { rules } = this.session;
    // The hook has no use for the secret, and might log it.
    const { guestKey, continues, ...options } = given;
    const isPlain = !hasCharacters(rules);
    // The hook runs first, so that one who is banned does not take a character over.
    const seating = await admit(rules, client.auth, isPlain ? given : options);
    const provenance = provenanceOf({ terms: termsByClient.get(client) });
    if (isPlain) return { auth: client.auth, seating, provenance };
    const makesCharacter = classOf(rules, seating.kind).model.saved !== undefined;
    const identity = await this.withStore(
      identify(client, { guestKey, continues }, makesCharacter, this.services.characters),
    );
    return { auth: client.auth, seating, provenance, identity };
  }

  private async seatStranger(client: Client, visitor: Visitor): Promise<void> {
    const to = visitor.to ?? this.firstMap;
    // A room that was opened before the game's maps were renamed is still good for it.
    if (!this.isHere(to) && mapOf(this.services.game.rules, this.site.map)) await this.sendOn({ ...visitor, to });
    this.session.join(client.sessionId, { ...visitor.seating, at: visitor.to?.at }, visitor.auth);
  }

  private async seatCharacter(client: Client, visitor: Visitor, identity: Identity): Promise<void> {
    for (;;) {
      const entry = await this.withStore(this.takeBack(client, identity));
      const character = entry.character ?? this.newCharacter(visitor, identity);
      const site = visitor.to ?? this.siteOf(character);
      if (!this.isHere(site)) {
        await this.sendOnOrHome(visitor, site);
        continue;
      }
      const { name: kind, model } = classOf(this.session.rules, character.kind);
      // One that was stored before the game named its maps was on the first.
      const isAtHome = this.isHere({ map: character.map ?? this.firstMap.map, instance: character.instance });
      const next = { ...fittedTo(model, character), login: identity.login };
      const seat = (ticket: Ticket) => {
        const at = isAtHome ? this.entryPoint(character) : undefined;
        const seating = { ...visitor.seating, kind, name: character.name ?? visitor.seating.name };
        this.session.join(client.sessionId, { ...seating, at, carried: next.params, ticket }, visitor.auth);
      };
      if (await this.checkOut(entry, next, seat)) break;
    }
    if (identity.guestKey) this.guestKeys.set(client.sessionId, identity.guestKey);
    this.welcome(client);
  }

  private async checkOut(entry: Entry, character: Character, seat: (ticket: Ticket) => void): Promise<boolean> {
    let refusal: unknown;
    const trySeat = (ticket: Ticket) => {
      if (!this.session.running) throw new Error("The room has stopped.");
      try {
        seat(ticket);
      } catch (error) {
        refusal = error;
      }
    };
    const isOut = await this.withStore(this.custody.checkOut(entry, character, trySeat));
    if (refusal === undefined) return isOut;
    await this.custody.settle(entry.key).catch(reportFailure);
    throw refusal;
  }

  /** The character's entry once no room has it. */
  private async takeBack(client: Client, { key, login, isNewLogin }: Identity): Promise<Entry> {
    const { characters, directory } = this.services;
    const end = performance.now() + REACH_MS;
    for (let attempt = 0; ; attempt++) {
      const entry = await characters.read(key);
      if (entry.damage) throw damaged(key, entry.damage);
      if (!isNewLogin && entry.character?.login !== login) throw new ServerError(TravelCode.TakenOver, TAKEN_OVER);
      if (entry.character?.room === undefined) return entry;
      // One that has given up may be back on another socket, which this must not put out.
      if (performance.now() > end || client.state !== ClientState.JOINING)
        throw new ServerError(UNAVAILABLE, "The room that has this character cannot be reached just now. Try again.");
      if (attempt > 0) await delay(RETRY_MS);
      await recall(entry, characters, directory).catch((error: unknown) => {
        if (error instanceof RoomSetAside) throw damaged(key, `Its room ${error.message} has been set aside.`);
      });
    }
  }

  private newCharacter({ seating }: Visitor, { owner, login }: Identity): Character {
    const { name: kind } = classOf(this.session.rules, seating.kind);
    if (seating.kind !== undefined && seating.kind !== kind)
      throw new Error(`There is no kind of player ${quote(seating.kind)}.`);
    return { format: CHARACTER_FORMAT, owner, kind, name: seating.name, params: {}, ...this.firstMap, login, epoch: 0 };
  }

  /** A point of a generated map means nothing in another room. */
  private entryPoint({ at, place }: Character): JoinOptions["at"] {
    const { context, rules } = this.session.world;
    if (at !== undefined) return context.places.has(at) ? at : undefined;
    const isSameMap = !rules.data.isGenerated || place?.room === this.room.roomId;
    return place && isSameMap && rules.data.world !== "none" ? { x: place.x, y: place.y } : undefined;
  }

  private siteOf({ map, instance }: Character): Site {
    return map !== undefined && mapOf(this.services.game.rules, map) ? { map, instance } : this.firstMap;
  }

  private get firstMap(): Site {
    return { map: this.services.game.rules.data.mapName };
  }

  private isHere({ map, instance }: Site): boolean {
    return map === this.site.map && instance === this.site.instance;
  }

  /** Nobody is locked out by a map that cannot be opened: the visitor then goes to the first, and this returns. */
  private async sendOnOrHome(visitor: Visitor, site: Site): Promise<void> {
    try {
      await this.sendOn({ ...visitor, to: site });
    } catch (error) {
      if ((error as ServerError).code !== NO_ENTRY || visitor.to) throw error;
      const message = "A character starts on the first map, since %s could not be entered: %s";
      if (withinLogBudget()) log.warn({ room: this.room.roomId }, message, quote(site.map), (error as Error).message);
      visitor.to = this.firstMap;
    }
  }

  private async sendOn(visitor: Visitor & { to: Site }): Promise<never> {
    const { map, instance } = visitor.to;
    const reservation = await this.withStore(this.services.directory.reserve({ map, instance }, visitor));
    throw new ServerError(TravelCode.Elsewhere, JSON.stringify(reservation));
  }

  /** A failure of the store is for the log, and the client is only told to try again. */
  private withStore<T>(work: Promise<T>): Promise<T> {
    return work.catch((error: unknown) => {
      if (error instanceof ServerError) throw error;
      reportFailure(error, this.room.roomId);
      throw new ServerError(UNAVAILABLE, "The character cannot be loaded just now. Try again.");
    });
  }
}

function damaged(key: string, cause: string): ServerError {
  if (withinLogBudget()) log.error({ character: key }, "A character is set aside, and left as it is. %s", cause);
  return new ServerError(
    TravelCode.Damaged,
    `This character cannot be loaded, and has been left as it is. Its id is ${key}.`,
  );
}
