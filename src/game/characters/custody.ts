/*
 * How a character stays in one place.
 *
 * Its record in the store is replaced only if it has not changed since it was read. While the character is checked out
 * to a room, the record only names that room, and the room's own log has the truth. So a trade is as atomic as a tick.
 * Nothing is saved periodically, so there is no older copy for a crash to bring back.
 *
 * Each step may be cut off and done again, by this process or by the next. If the process dies just after:
 *
 *   In 1.  The record is changed to name the room.
 *            The room comes back without the character, and frees the record when it is asked for it.
 *   In 2.  The player joins the world.
 *            The room comes back with it, or as after In 1.
 *   Out 1. The player leaves the world, which keeps what it had as a departure.
 *            The room comes back with the player or with the departure, never with both.
 *   Out 2. The room's log is flushed.
 *            The room comes back with the departure, and goes on.
 *   Out 3. The record takes the departure's values, and names no room.
 *            The room tries again, sees that the record has moved on, and leaves it.
 *   Out 4. The world drops the departure.
 *
 * A log is written only under a lease, so a process that was given up for dead cannot pass Out 2. A room is deleted only
 * once it has no departures.
 *
 * A travel reserves a seat, goes out with its destination in the record, and goes in there. So a client that is lost on
 * the way finds its character at that destination. A second login asks the room that the record names to take the
 * character out, and then goes in. A room lets nobody in until it has claimed its instance in the store, and the claim
 * holds while the room is there, so a party is not split while its room is between processes.
 */
import type { Departure, Simulation, Ticket } from "../../world/internal.js";
import type { Command } from "../room/commands.js";
import { afterDeparture, type Character } from "./character.js";
import type { Characters, Entry } from "./characters.js";
import { classOf } from "./visitor.js";

/** What custody needs of a room. It knows nothing of sockets or of matchmaking. */
export interface CustodyRoom {
  id: string;
  instance: string | undefined;
  world: Simulation;
  /** Applies and logs a command. Throws if the room has stopped. */
  command(command: Command): void;
  /** Resolves to true once all that has been logged is in the store, and only if the room is still this process's. */
  flush(): Promise<boolean>;
  /** Takes a player out of the world, since its character is wanted elsewhere. */
  evict(player: string): void;
  /** A departure could not be written over its damaged record, and has been stored under `key`. */
  onRescued(key: string, damaged: Entry): void;
}

/** One room's side of checking characters out and in. Its calls reject if the store fails, and may then be made again. */
export class Custody {
  /** By key, the last of the calls that are under way. Those for one character run one after another. */
  private readonly turns = new Map<string, Promise<unknown>>();
  private isStored = false;

  constructor(
    private readonly room: CustodyRoom,
    private readonly characters: Characters,
  ) {}

  /**
   * Stores `character` in place of `entry`, which no room has, and then calls `seat`. False if the entry has changed meanwhile.
   * If it fails after the first, the record names a room that lacks the character, which `release` mends.
   */
  checkOut(entry: Entry, character: Character, seat: (ticket: Ticket) => void): Promise<boolean> {
    return this.inTurn(entry.key, async () => {
      // A record that names a room which the store lacks is taken for free.
      await this.ensureStored();
      const epoch = Math.max(entry.version, character.epoch) + 1;
      if (!(await this.characters.write(entry, { ...character, epoch, room: this.room.id }))) return false;
      seat({ key: entry.key, epoch, login: character.login });
      return true;
    });
  }

  /** Resolves once the store knows of this room. */
  async ensureStored(): Promise<void> {
    if (!this.isStored) await this.flush();
  }

  /** Ends the stay that began with `epoch`, however far that has come, and stores the character. */
  release(key: string, epoch: number): Promise<void> {
    return this.inTurn(key, async () => {
      // A request that comes late must not end the stay of a later login.
      const { character } = await this.characters.read(key);
      if (character?.room !== this.room.id || character.epoch !== epoch) return;
      const player = this.playerWith(key);
      if (player !== undefined) this.room.evict(player);
      return this.checkIn(key);
    });
  }

  /** Stores a character that has left the world. It does nothing to one that has come back since. */
  settle(key: string): Promise<void> {
    return this.inTurn(key, () => this.checkIn(key));
  }

  playerWith(key: string): string | undefined {
    for (const { ticket, entity } of this.room.world.players.values()) if (ticket?.key === key) return entity.name;
    return undefined;
  }

  private async checkIn(key: string): Promise<void> {
    const { room, characters } = this;
    for (;;) {
      // Read before the flush, which then shows that the room was ours after whatever the record says had happened.
      const entry = await characters.read(key);
      const { character } = entry;
      const departure = room.world.journeys.departures.find(({ ticket }) => ticket.key === key);
      if (departure) {
        await this.flush();
        if (await this.writeDeparture(entry, departure))
          room.command({ op: "settle", key, epoch: departure.ticket.epoch });
        else continue;
        if (character?.room !== room.id || character.epoch === departure.ticket.epoch) return;
      } else if (character?.room !== room.id || this.playerWith(key) !== undefined) {
        return;
      } else {
        // It never came in, or a crash undid that and all that followed. The command gives the flush something to write.
        room.command({ op: "settle", key, epoch: character.epoch });
        await this.flush();
        if (await characters.write(entry, { ...character, room: undefined })) return;
      }
    }
  }

  /** False if the entry has changed meanwhile. */
  private async writeDeparture(entry: Entry, departure: Departure): Promise<boolean> {
    const { id: room, instance, world } = this.room;
    const { character, version, damage } = entry;
    const { epoch } = departure.ticket;
    const { model } = classOf(world.rules, departure.kind);
    const next = afterDeparture(character, departure, { room, instance, map: world.rules.data.mapName, model });
    if (damage) {
      const rescue = { key: `${entry.key}-${epoch}`, version: 0 };
      if (await this.characters.write(rescue, next)) this.room.onRescued(rescue.key, entry);
      return true;
    }
    const isCheckedOut = character?.room === room && character.epoch === epoch;
    // A store that has come back from an old copy knows less than the room does.
    const isBehind = character ? character.epoch < epoch : version === 0;
    return isCheckedOut || isBehind ? this.characters.write(entry, next) : true;
  }

  private async flush(): Promise<void> {
    if (!(await this.room.flush())) throw new Error("The room could not be written to the store.");
    this.isStored = true;
  }

  private inTurn<T>(key: string, work: () => Promise<T>): Promise<T> {
    const done = (this.turns.get(key) ?? Promise.resolve()).then(work);
    const turn: Promise<unknown> = done
      .catch(() => {})
      .then(() => this.turns.get(key) === turn && this.turns.delete(key));
    this.turns.set(key, turn);
    return done;
  }
}
