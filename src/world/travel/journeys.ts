import type { Value } from "../../fsm/index.js";
import type { Effect } from "../effects/effects.js";
import type { Player } from "../entities/player.js";
import type { Players } from "../entities/players.js";

/* These types are part of the saved-world format and of recordings. */

/** Where a player travels to. */
export interface Destination {
  /** The name of the map. */
  map: string;
  /** The name of an object of that map. By default, its start. */
  at?: string;
  /** All who give the same one share a private room. */
  instance?: string;
}

/** Says that a player is a stored character, which has been checked out to this room for the `epoch`th time. */
export interface Ticket {
  key: string;
  epoch: number;
  /** Of the login that it came by. */
  login: string;
}

/** A character that has left the world, as it was then. */
export interface Departure {
  ticket: Ticket;
  kind: string;
  name: string;
  params: Record<string, Value>;
  x: number;
  y: number;
  /** Absent if it logged out. */
  to?: Destination;
}

export interface SavedJourneys {
  travels: [player: string, to: Destination][];
  departures: Departure[];
}

/** The players that are on their way out of a world. It is saved and replayed with the world, so no crash loses one. */
export class Journeys {
  /** By player, the travels that have been asked for and neither made nor refused. */
  travels = new Map<string, Destination>();
  /** The characters that the store may not have yet. */
  departures: Departure[] = [];

  /** Of two travels, the first stands. */
  ask(player: string, to: Destination): void {
    if (!this.travels.has(player)) this.travels.set(player, to);
  }

  /** Removes a player from `players`. `pending` has the effects that would land in the next tick. */
  depart(player: Player, players: Players, wanted: Destination | undefined, pending: readonly Effect[]): void {
    const { entity, ticket, pool } = player;
    if (ticket) this.takeLastStep(player, pending);
    // It may have paid for a travel that it did not wait for.
    const to = wanted ?? this.travels.get(entity.name);
    this.travels.delete(entity.name);
    const { kind, title: name, x, y } = entity;
    // What its exit actions send reaches others, so what they take from its params must count too.
    players.remove(player);
    if (ticket) this.departures.push({ ticket, kind, name, params: finite(pool.carried!), x, y, to });
  }

  /** What has been sent to a character, such as loot, has left its giver already, so it takes that before it goes. */
  private takeLastStep(player: Player, pending: readonly Effect[]): void {
    const { entity, pool } = player;
    // These are from the last steps of others who have left since the tick.
    for (const effect of pending)
      if (effect.type === "send" && effect.to === entity.ref) pool.fire(0, effect.trigger, effect.fields);
    if (pool.driver.isDue(0)) player.apply({});
    for (const effect of pending)
      if (effect.type === "travel" && effect.doer === entity.ref) this.ask(entity.name, effect.to);
  }

  settle({ key, epoch }: Omit<Ticket, "login">): void {
    this.departures = this.departures.filter(({ ticket }) => ticket.key !== key || ticket.epoch !== epoch);
  }

  /** Undefined if nobody is on their way. */
  save(): SavedJourneys | undefined {
    const { travels, departures } = this;
    return travels.size + departures.length > 0 ? { travels: [...travels], departures } : undefined;
  }

  load(saved: SavedJourneys | undefined): void {
    this.travels = new Map(saved?.travels);
    this.departures = saved?.departures ?? [];
  }
}

/** JSON has no infinity, so the largest number stands for it. A list or a map never holds one. */
function finite(params: Record<string, Value>): Record<string, Value> {
  const clamp = (value: Value) =>
    typeof value === "number" ? Math.max(-Number.MAX_VALUE, Math.min(value, Number.MAX_VALUE)) : value;
  return Object.fromEntries(Object.entries(params).map(([name, value]) => [name, clamp(value)]));
}
