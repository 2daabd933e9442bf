import type { StateEntry } from "./predictor.js";

/**
 * Announces each leaf state that the own player enters exactly once: when it is first predicted, or else when the
 * server confirms it. Replaying frames does not announce it again.
 */
export class Effects {
  /** Announced and not yet confirmed. */
  private announced: { to: string; expires: number }[] = [];

  constructor(
    private readonly announce: (entry: StateEntry) => void,
    /** For how many patches a withdrawn prediction may still be confirmed without being announced again. */
    private readonly gracePatches: number,
  ) {}

  confirm(entry: StateEntry): void {
    const index = this.announced.findIndex(({ to }) => to === entry.to);
    if (index < 0) this.announce(entry);
    else this.announced.splice(index, 1);
  }

  /** Announces the new ones among `entries`, which are all the unconfirmed predictions. */
  predict(entries: StateEntry[], patches: number): void {
    const unmatched = this.announced.filter(({ expires }) => expires >= patches);
    const fresh: StateEntry[] = [];
    this.announced = entries.map((entry) => {
      const index = unmatched.findIndex(({ to }) => to === entry.to);
      if (index < 0) fresh.push(entry);
      else unmatched.splice(index, 1);
      return { to: entry.to, expires: patches + this.gracePatches };
    });
    this.announced.push(...unmatched);
    fresh.forEach(this.announce);
  }
}
