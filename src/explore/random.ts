import { fraction, mix } from "../fsm/internal.js";

/** A stream of draws that depends on its seed alone. */
export class Random {
  private draws = 0;

  constructor(private readonly seed: number) {}

  word(): number {
    return mix(mix(this.seed, this.draws++), this.seed);
  }

  chance(probability: number): boolean {
    return fraction(this.word()) < probability;
  }

  /** A whole number from `least` to `most`. */
  between(least: number, most: number): number {
    return least + Math.floor(fraction(this.word()) * (most - least + 1));
  }

  /** The same, where 1 to 10 is as likely as 10 to 100. */
  small(most: number): number {
    return this.between(1, Math.min(most, 2 ** this.between(0, Math.ceil(Math.log2(most)))));
  }

  pick<T>(items: readonly T[]): T {
    return items[this.between(0, items.length - 1)];
  }

  /** The cheapest of a few that are drawn. */
  cheapest<T>(items: readonly T[], draws: number, costOf: (item: T) => number): T {
    let best = this.pick(items);
    for (let i = 1; i < draws; i++) {
      const other = this.pick(items);
      if (costOf(other) < costOf(best)) best = other;
    }
    return best;
  }
}
