import type { State } from "../../fsm/internal.js";
import type { Pool } from "../entities/pool.js";

/** How many of a pool, on each team, are in one state. */
class StateTally {
  readonly counts: Int32Array;
  /** By id: one more than the team that it is counted for, or 0. */
  private readonly counted: number[] = [];

  constructor(
    private readonly pool: Pool,
    private readonly state: State,
  ) {
    this.counts = new Int32Array(pool.context.teams.length);
    for (const id of pool.ids()) this.update(id);
  }

  update(id: number): void {
    const { population, driver, teams } = this.pool;
    const before = this.counted[id] ?? 0;
    const now = population.has(id) && driver.isActive(id, this.state) ? teams.of(id) + 1 : 0;
    if (now === before) return;
    if (before > 0) this.counts[before - 1]--;
    if (now > 0) this.counts[now - 1]++;
    while (this.counted.length < id) this.counted.push(0);
    this.counted[id] = now;
  }
}

/** Which team each entity of a pool is on, with counts that are kept up to date and so cost nothing to read. */
export class Membership {
  /** By team. */
  readonly counts: Int32Array;
  /** The ids of those that are not on the kind's own team. */
  readonly strays = new Set<number>();
  private readonly tallies = new Map<string, StateTally>();
  private stopHearing: (() => void) | undefined;

  constructor(
    private readonly pool: Pool,
    readonly usual: number,
  ) {
    this.counts = new Int32Array(pool.context.teams.length);
  }

  of(id: number): number {
    const { team } = this.pool.body(id);
    return team === 0 ? this.usual : team - 1;
  }

  /** Before its machine starts. */
  add(id: number, team: number): void {
    this.pool.body(id).team = team === this.usual ? 0 : team + 1;
    this.counts[team]++;
    if (team !== this.usual) this.strays.add(id);
  }

  remove(id: number): void {
    this.counts[this.of(id)]--;
    this.strays.delete(id);
    this.retally(id);
  }

  move(id: number, team: number): void {
    this.remove(id);
    this.add(id, team);
    this.retally(id);
    this.writeInputs(id);
    this.pool.context.others?.note(this.pool, id);
  }

  /** Sets each `team(name)` that the machine reads. */
  writeInputs(id: number): void {
    const { driver, population, context } = this.pool;
    for (const { form, names, variable } of population.machine.model.inputs) {
      if (form === "team") driver.write(id, variable, context.teams[this.of(id)] === names[0] ? 1 : 0);
    }
  }

  /** By team. The first call for a state counts them all, and from then on each move is heard. */
  countsIn(name: string): Int32Array | undefined {
    const { population, driver } = this.pool;
    const state = population.machine.model.statesByName.get(name);
    if (!state) return undefined;
    if (!this.tallies.has(name)) this.tallies.set(name, new StateTally(this.pool, state));
    this.stopHearing ??= driver.onMove((id) => this.retally(id));
    return this.tallies.get(name)!.counts;
  }

  /** Call when the machine is redefined. */
  forgetStates(): void {
    this.tallies.clear();
  }

  private retally(id: number): void {
    if (this.tallies.size > 0) for (const tally of this.tallies.values()) tally.update(id);
  }
}
