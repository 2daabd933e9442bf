import type { Machine } from "../../fsm/index.js";
import type { WorldContext } from "../context.js";
import { Pool } from "./pool.js";
import { Player } from "./player.js";
import { kindsOf, type Rules } from "../rules.js";

/** All the players of a world, in the order in which they joined, which is that of their refs. */
export class Players {
  /** One for each kind of player. Each is always empty, and holds the machine and tuning that the next starts with. */
  readonly templates: Pool[];
  /** How many have ever joined. */
  seats = 0;
  private readonly names = new Map<string, Player>();
  private readonly refs = new Map<number, Player>();
  private readonly buttons: string[];

  constructor(
    private readonly context: WorldContext,
    { data, machines }: Rules,
  ) {
    this.buttons = data.buttons;
    this.templates = kindsOf(data, "player").map(
      ([kindIndex, kind]) =>
        new Pool(context, { kind, kindIndex, role: "player", machine: machines[kindIndex], seed: 0 }),
    );
  }

  get size(): number {
    return this.names.size;
  }

  get(id: string): Player | undefined {
    return this.names.get(id);
  }

  byRef(ref: number): Player | undefined {
    return this.refs.get(ref);
  }

  keys(): IterableIterator<string> {
    return this.names.keys();
  }

  values(): IterableIterator<Player> {
    return this.names.values();
  }

  ofKind(template: Pool): Player[] {
    return [...this.values()].filter(({ pool }) => pool.kind === template.kind);
  }

  /** A player with the template's machine and tuning, who has not yet entered the world. */
  create(id: string, { kind, kindIndex, population }: Pool, seed: number): Player {
    const { buttons } = this;
    const player = new Player(this.context, { name: id, kind, kindIndex, machine: population.machine, seed, buttons });
    player.pool.driver.copyTuning(population);
    this.seats++;
    return player;
  }

  add(player: Player): void {
    const { name, ref } = player.entity;
    this.names.set(name, player);
    this.refs.set(ref, player);
    this.context.report(ref, "added");
  }

  remove({ entity, pool }: Player): void {
    this.names.delete(entity.name);
    this.refs.delete(entity.ref);
    this.context.report(entity.ref, "removed");
    pool.population.despawn(0);
  }

  /** `machines` is by kind. */
  redefine(machines: Machine[]): void {
    for (const template of this.templates) {
      const machine = machines[template.kindIndex];
      if (machine === template.population.machine) continue;
      for (const one of [template, ...this.ofKind(template)]) one.redefine(machine);
    }
  }
}
