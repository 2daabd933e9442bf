import { setTimeout as delay } from "node:timers/promises";
import type { Room } from "@colyseus/core";
import { quote, suggest } from "../../fsm/internal.js";
import { TRAVEL_MESSAGE, TravelCode } from "../../protocol/internal.js";
import { reportFailure } from "../../server/internal.js";
import type { Destination } from "../../world/index.js";
import { mapOf, type Player } from "../../world/internal.js";
import type { Session } from "../room/session.js";
import type { Custody } from "./custody.js";
import type { Entrance, GameServices } from "./entrance.js";
import type { Visitor } from "./visitor.js";

const RETRY_MS = 500;

/** What else a way out needs of its room. */
export interface ExitOptions {
  /** Resolves to whether the room can be written to its store. */
  flush(): Promise<boolean>;
  warn(message: string): void;
}

/** Takes players out of a room: to the maps that they travel to, and their characters back to the store. */
export class Exit {
  /** The players whose travels are under way. */
  private readonly travelling = new Set<string>();
  /** By key, the characters that are being stored. */
  private readonly storing = new Map<string, Promise<void>>();

  constructor(
    private readonly room: Room,
    private readonly session: Session,
    private readonly custody: Custody,
    private readonly services: GameServices,
    private readonly entrance: Pick<Entrance, "provenanceOf">,
    private readonly options: ExitOptions,
  ) {}

  /** Call after each tick. It also picks up what a restored room had under way. */
  update(): void {
    const { travels, departures } = this.session.world.journeys;
    for (const [name, to] of travels) {
      const player = this.session.world.players.get(name)!;
      if (!this.travelling.has(name) && player.pool.isConnected) void this.travel(player, to);
    }
    for (const { ticket } of departures) void this.checkIn(ticket.key);
  }

  /** Resolves once the store has every character that has left, or the room has stopped. */
  async finish(): Promise<void> {
    await Promise.all(this.session.world.journeys.departures.map(({ ticket }) => this.checkIn(ticket.key)));
  }

  /** Call before the room is deleted from the store. A character that is left in it would go back to how it came in. */
  async close(): Promise<void> {
    const { session } = this;
    for (const { entity, ticket } of [...session.world.players.values()])
      if (ticket && session.running) session.leave(entity.name);
    await this.finish();
  }

  private async travel(player: Player, to: Destination): Promise<void> {
    const { session } = this;
    const { name } = player.entity;
    const isStillHere = () => session.running && session.world.players.get(name) === player;
    this.travelling.add(name);
    try {
      const reservation = await this.reserve(player, to);
      // One that is no character would be lost without its client, so it waits for that.
      if (!isStillHere() || !(player.ticket || player.pool.isConnected)) return;
      session.leave(name, to);
      if (player.ticket) await this.checkIn(player.ticket.key);
      const client = this.room.clients.getById(name);
      client?.send(TRAVEL_MESSAGE, reservation);
      client?.leave(TravelCode.Left, "This player has left for another room.");
    } catch (error) {
      if (!isStillHere()) return;
      this.options.warn(`A player could not travel to ${quote(to.map)}: ${(error as Error).message}`);
      session.command({ op: "stay", player: name });
    } finally {
      this.travelling.delete(name);
    }
  }

  private async reserve(player: Player, to: Destination) {
    const {
      game: { rules },
      directory,
    } = this.services;
    if (!mapOf(rules, to.map)) throw new Error(`There is no such map. ${suggest(to.map, rules.maps?.keys() ?? [])}`);
    const reserving = directory.reserve({ map: to.map, instance: to.instance }, this.visitorOf(player, to));
    // The flush also lets out the answer to the command that asked for this travel.
    const [reservation, isWritable] = await Promise.all([reserving, this.options.flush()]);
    if (!isWritable && player.ticket) throw new Error("The store cannot be written to just now.");
    return reservation;
  }

  /** It goes on as it joined, with the name that it has, and on the same team unless the room chose that. */
  private visitorOf({ entity, placement, ticket, pool }: Player, to: Destination): Visitor {
    const team = placement.isDealt || placement.team === undefined ? undefined : pool.context.teams[placement.team];
    return {
      auth: this.session.authOf(entity.name),
      seating: { kind: entity.kind, name: entity.title, team, params: placement.params },
      provenance: this.entrance.provenanceOf(entity.name),
      identity: ticket && { key: ticket.key, login: ticket.login, isNewLogin: false },
      to,
    };
  }

  /** It tries for as long as the room runs. */
  private checkIn(key: string): Promise<void> {
    if (!this.storing.has(key))
      this.storing.set(
        key,
        this.checkInUntilDone(key).finally(() => this.storing.delete(key)),
      );
    return this.storing.get(key)!;
  }

  private async checkInUntilDone(key: string): Promise<void> {
    const { session } = this;
    while (session.running && session.world.journeys.departures.some(({ ticket }) => ticket.key === key)) {
      await this.custody.settle(key).catch(async (error: unknown) => {
        if (session.running) reportFailure(error, this.room.roomId);
        await delay(RETRY_MS);
      });
    }
  }
}
