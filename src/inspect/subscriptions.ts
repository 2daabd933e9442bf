import type { Population } from "../fsm/index.js";

/** One subscription to each of some populations, which come and go with players. */
export class Subscriptions {
  private readonly stops = new Map<Population, () => void>();

  get size(): number {
    return this.stops.size;
  }

  /** Subscribes to those that are new, and ends the subscriptions to all others. `subscribe` returns the call that ends one. */
  update<Member extends { population: Population }>(
    members: Member[],
    subscribe: (member: Member) => () => void,
  ): void {
    for (const member of members)
      if (!this.stops.has(member.population)) this.stops.set(member.population, subscribe(member));
    this.keepOnly(new Set(members.map(({ population }) => population)));
  }

  clear(): void {
    this.keepOnly(new Set());
  }

  private keepOnly(wanted: Set<Population>): void {
    for (const [population, stop] of this.stops) {
      if (wanted.has(population)) continue;
      stop();
      this.stops.delete(population);
    }
  }
}
