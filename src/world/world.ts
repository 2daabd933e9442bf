import type { Fault, Population, Value } from "../fsm/index.js";
import { assertBeforeLastTick, errorOf, quote } from "../fsm/internal.js";
import { MOST_INDEXED } from "./body.js";
import { Combat } from "./combat.js";
import type { Change, WorldContext } from "./context.js";
import { editionOf } from "./editions.js";
import { EffectQueue } from "./effects.js";
import { Entity, type EntityState, npcName } from "./entity.js";
import type { Herd } from "./herd.js";
import type { Box } from "./map.js";
import { MAX_NPCS, Npcs } from "./npcs.js";
import { copiesFor, copyForPlayer, placeAt } from "./placement.js";
import type { Frame } from "./player.js";
import { Players } from "./players.js";
import { Refs } from "./refs.js";
import type { Rules } from "./rules.js";
import { createSpace } from "./spaces.js";
import { Targets } from "./targets.js";

const SPAWNS_BETWEEN_YIELDS = 2048;
const MOST_WARM_UP_TICKS = 32;

export interface WorldOptions {
  seed?: number;
  /** This many NPCs in the map's mix of kinds, in place of one for each spawn. */
  npcs?: number;
  /** Hears of each entity that freezes. Without it, the fault is thrown. */
  onFault?: (entity: string, fault: Fault) => void;
  /** @internal Leave the world empty until `populate` has been run through. */
  unpopulated?: boolean;
}

export interface JoinOptions {
  /** Of the player's own random draws. By default it comes from the world's. */
  seed?: number;
}

/**
 * One room's simulation. It has no clock and no I/O: the same rules, seed and calls give the same world.
 * ```ts
 * const world = new World(await loadGame("rooms/arena"), { seed: 1 });
 * world.join("ada");
 * world.step([["ada", { moveX: 1, moveY: 0, buttons: 0 }]]);
 * world.entity("ada");
 * ```
 */
export class World {
  tick = 0;
  /** @internal Hears of everything that may have changed. */
  onChange: ((ref: number, change: Change) => void) | undefined = undefined;
  /** @internal */
  readonly players: Players;
  /** @internal */
  readonly npcs: Npcs;
  /** @internal */
  readonly refs = new Refs();
  /** @internal */
  readonly effects: EffectQueue;
  private readonly context: WorldContext;
  private readonly targets: Targets;
  private readonly combat: Combat;
  private readonly seed: number;
  /** Faults wait here when there is no `onFault`, so that the call which met them can finish before it throws. */
  private readonly unheard: Fault[] = [];

  constructor(
    private rules: Rules,
    private readonly options: WorldOptions = {},
  ) {
    const { data } = rules;
    const { npcs = 0, seed = 0 } = options;
    if (!Number.isInteger(npcs) || npcs < 0 || npcs > MAX_NPCS) {
      throw new RangeError(`npcs must be from 0 to ${MAX_NPCS}.`);
    }
    if (data.spawns.length > MOST_INDEXED) throw new RangeError(`A game has at most ${MOST_INDEXED} spawns.`);
    const edition = editionOf(data);
    const space = createSpace(data, copiesFor(data, npcs));
    this.seed = seed | 0;
    this.effects = new EffectQueue(edition.effectRank);
    this.context = {
      tickRate: data.tickRate,
      edition,
      space,
      spawns: data.spawns,
      enqueue: (effect) => this.effects.pending.push(effect),
      report: (ref, change) => this.onChange?.(ref, change),
    };
    this.players = new Players(this.context, rules);
    this.npcs = new Npcs(this.context, this.refs, rules, this.seed);
    this.targets = new Targets(this.npcs, edition);
    this.combat = new Combat(space, this.npcs.grid, this.players, data);
    for (const herd of this.npcs.herds) this.watchFaults(herd, (id) => npcName(herd, id));
    if (!options.unpopulated) Array.from(this.populate());
  }

  /**
   * @internal Yields often, so that a server can run other rooms meanwhile. A large world is filled over its
   * first ticks, which keeps all its NPCs from being due in the same one.
   */
  *populate(): Generator<void> {
    for (const [added, count] of this.npcs.populate(this.options.npcs)) {
      if (added === 0) continue;
      if (added % SPAWNS_BETWEEN_YIELDS === 0) yield;
      const perTick = Math.max(2 * SPAWNS_BETWEEN_YIELDS, Math.ceil(count / MOST_WARM_UP_TICKS));
      if (added % perTick === 0) this.step();
    }
    this.throwUnheard();
  }

  join(name: string, options: JoinOptions = {}): void {
    if (this.find(name)) throw new Error(`There is already an entity ${quote(name)}.`);
    const { players } = this;
    const { spawns, space, edition } = this.context;
    const [template] = players.templates;
    const seat = players.seats;
    const player = players.create(name, template, options.seed ?? edition.playerSeed(this.seed, seat));
    this.watchFaults(player.herd, () => name);

    const starts = spawns.filter((spawn) => spawn.kind === template.kind.name);
    const start = starts[seat % starts.length];
    const origin = copyForPlayer(seat, space.copies) * space.mapWidth;
    player.enter(this.refs.next(), placeAt(start, spawns.indexOf(start), origin));
    players.add(player);
    this.throwUnheard();
  }

  leave(name: string): void {
    const player = this.players.get(name);
    if (player) this.players.remove(player);
    this.throwUnheard();
  }

  /** One tick. Each frame advances its player by one step. `lap` is told as each phase ends. */
  step(
    frames: readonly (readonly [player: string, frame: Partial<Frame>])[] = [],
    lap?: (phase: string) => void,
  ): void {
    const { herds } = this.npcs;
    for (const [name, { moveX = 0, moveY = 0 }] of frames) {
      if (!this.players.get(name)) throw new Error(`There is no player ${quote(name)}.`);
      if (Number.isNaN(moveX + moveY)) throw new RangeError(`The frame of ${quote(name)} has an axis that is NaN.`);
    }
    assertBeforeLastTick(this.tick);
    this.tick++;
    for (const [name, frame] of frames) this.players.get(name)!.apply(frame);
    lap?.("inputs");
    this.targets.update(this.players.values());
    for (const herd of herds) herd.sleep.ringAlarms();
    lap?.("senses");
    for (const herd of herds) herd.population.step();
    lap?.("machines");
    for (const herd of herds) herd.move();
    lap?.("physics");
    this.effects.flush((effect) => this.combat.land(effect, this.tick));
    lap?.("combat");
    this.throwUnheard();
  }

  /** A player by the name it joined with, or an NPC such as `guard-0`. */
  entity(name: string): EntityState | undefined {
    return this.find(name)?.state();
  }

  *entities(): Generator<EntityState> {
    for (const { entity } of this.players.values()) yield entity.state();
    for (const herd of this.npcs.herds) for (const id of herd.ids()) yield new Entity(herd, id).state();
  }

  set(entity: string, param: string, value: Value): void {
    const found = this.find(entity);
    if (!found) throw new Error(`There is no entity ${quote(entity)}.`);
    found.population.set(found.id, param, value);
    this.context.report(found.ref, "affected");
  }

  tune(kind: string, name: string, value: Value): void {
    const populations = this.kinds().get(kind);
    if (!populations) throw new Error(`There is no kind ${quote(kind)}.`);
    for (const population of populations) population.tune(name, value);
    for (const { entity } of this.players.values()) {
      if (entity.kind === kind) this.context.report(entity.ref, "affected");
    }
  }

  /** Adds NPCs of a kind on the floor around a point, which becomes their home. */
  spawn(kind: string, count: number, x: number, y: number): void {
    this.npcs.spawnAround(kind, count, x, y);
    this.throwUnheard();
  }

  /** Takes the machines of `rules`, kind by kind. The map, the settings and the list of kinds stay as they are. */
  redefine(rules: Rules): void {
    const old = this.rules;
    const sameCode = (["actions", "guards", "behaviours"] as const).every(
      (key) => rules.code?.[key] === old.code?.[key],
    );
    const machines = old.data.kinds.map(({ name }, index) => {
      const machine = rules.machines[rules.data.kinds.findIndex((kind) => kind.name === name)] ?? old.machines[index];
      const changed = JSON.stringify(machine.definition) !== JSON.stringify(old.machines[index].definition);
      return changed || !sameCode ? machine : old.machines[index];
    });
    this.rules = { ...old, machines, code: rules.code };
    this.players.redefine(machines);
    for (const herd of this.npcs.herds) {
      if (herd.population.machine !== machines[herd.kindIndex]) herd.redefine(machines[herd.kindIndex]);
    }
    this.throwUnheard();
  }

  get npcCount(): number {
    return this.npcs.count;
  }

  /** @internal How many times the map is repeated. */
  get copies(): number {
    return this.context.space.copies;
  }

  /** @internal Changes of state so far, by all who are here. */
  get moves(): number {
    let moves = 0;
    for (const herd of this.npcs.herds) moves += herd.driver.moves;
    for (const { herd } of this.players.values()) moves += herd.driver.moves;
    return moves;
  }

  /** @internal The populations of each kind. Each player is one, after an empty one that holds their tuning. */
  kinds(): Map<string, Population[]> {
    const kinds = new Map<string, Population[]>();
    for (const template of this.players.templates) {
      const players = this.players.ofKind(template).map(({ herd }) => herd.population);
      kinds.set(template.kind.name, [template.population, ...players]);
    }
    for (const herd of this.npcs.herds) kinds.set(herd.kind.name, [herd.population]);
    return kinds;
  }

  /** @internal */
  find(name: string): Entity | undefined {
    return this.players.get(name)?.entity ?? this.npcs.byName(name);
  }

  /** @internal */
  byRef(ref: number): Entity | undefined {
    return this.players.byRef(ref)?.entity ?? this.npcs.byRef(ref);
  }

  /** @internal Visits every NPC whose feet are in the box, edges included, in no particular order. */
  searchNpcs({ left, top, right, bottom }: Box, visit: (ref: number, x: number, y: number) => void): void {
    this.npcs.grid.search(left, top, right, bottom, (herd, id, x, y) => visit(herd.body(id).ref, x, y));
  }

  private watchFaults(herd: Herd, nameOf: (id: number) => string): void {
    const { onFault } = this.options;
    herd.population.onFault((fault) => (onFault ? onFault(nameOf(fault.id), fault) : this.unheard.push(fault)));
  }

  private throwUnheard(): void {
    if (this.unheard.length > 0) throw errorOf(this.unheard.splice(0));
  }
}
