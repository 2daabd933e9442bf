import type { Fault, Value } from "../fsm/index.js";
import { quote } from "../fsm/define/problems.js";
import { mix } from "../fsm/run/random.js";
import { Combat } from "./combat.js";
import { Grid } from "./grid.js";
import { type Habitat, Herd } from "./herd.js";
import { copiesFor, copyForPlayer, scatter } from "./placement.js";
import { type Frame, Player } from "./player.js";
import type { Rules } from "./rules.js";
import { Targets } from "./targets.js";
import { Terrain } from "./side/terrain.js";

export const MAX_NPCS = 4_000_000;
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

export interface EntityState {
  id: string;
  kind: string;
  x: number;
  y: number;
  facing: number;
  hp: number;
  states: string[];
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
  /** @internal */
  readonly terrain: Terrain;
  /** @internal */
  readonly grid: Grid;
  /** @internal The NPCs, by kind. */
  readonly herds: Herd[];
  /** @internal */
  readonly players = new Map<string, Player>();
  /** @internal */
  readonly combat: Combat;
  /** @internal Never joins; holds the tuning that the next player starts with. */
  readonly playerTemplate: Player;
  private readonly targets: Targets;
  private readonly habitat: Habitat;
  private readonly seed: number;
  private seats = 0;

  constructor(
    private rules: Rules,
    private readonly options: WorldOptions = {},
  ) {
    const { data, machines } = rules;
    const { npcs = 0, seed = 0 } = options;
    if (!Number.isInteger(npcs) || npcs < 0 || npcs > MAX_NPCS)
      throw new RangeError(`npcs must be from 0 to ${MAX_NPCS}.`);
    this.seed = seed | 0;
    this.terrain = new Terrain(data.map, copiesFor(data, npcs));
    this.grid = new Grid(this.terrain);
    this.targets = new Targets(this.grid, data);
    this.combat = new Combat(this.terrain, this.grid, this.players, data);
    this.habitat = { data, terrain: this.terrain, spawns: [...data.spawns], deeds: this.combat };
    this.playerTemplate = new Player(this.habitat, machines[0], 0, data.buttons);
    for (let kind = 1; kind < machines.length; kind++) {
      const herd = (this.grid.herds[kind] = new Herd(
        this.habitat,
        kind,
        machines[kind],
        mix(this.seed, kind),
        this.grid,
      ));
      this.watchFaults(herd, (id) => npcName(herd, id));
    }
    this.herds = this.grid.herds.slice(1);
    if (!options.unpopulated) Array.from(this.populate());
  }

  /**
   * @internal Yields often, so that a server can run other rooms meanwhile. A large world is filled over its
   * first ticks, which keeps all its NPCs from thinking in the same one.
   */
  *populate(): Generator<void> {
    const { spawns } = this.habitat;
    const { copies, mapWidth } = this.terrain;
    const posts = spawns.flatMap(({ kind }, index) => {
      const herd = this.herds.find((candidate) => candidate.kind.name === kind);
      return herd ? [{ herd, index }] : [];
    });
    const count = posts.length > 0 ? (this.options.npcs ?? posts.length) : 0;
    for (const herd of this.herds) {
      herd.reserve(Math.ceil(count / Math.max(1, posts.length)) * posts.filter((post) => post.herd === herd).length);
    }
    const perTick = Math.max(2 * SPAWNS_BETWEEN_YIELDS, Math.ceil(count / MOST_WARM_UP_TICKS));
    for (let n = 0; n < count; n++) {
      if (n > 0 && n % SPAWNS_BETWEEN_YIELDS === 0) yield;
      if (n > 0 && n % perTick === 0) this.step();
      const { herd, index } = posts[n % posts.length];
      if (count <= posts.length && copies === 1) herd.add(index, spawns[index].x, 1);
      else scatter(herd, spawns[index], index, Math.floor((n * copies) / count) * mapWidth, mix(~this.seed, n));
    }
  }

  join(name: string): void {
    if (this.locate(name)) throw new Error(`There is already an entity ${quote(name)}.`);
    const { data, machines } = this.rules;
    const seat = this.seats++;
    const player = new Player(this.habitat, machines[0], mix(this.seed, ~seat) ^ mix(seat, this.seed), data.buttons);
    player.population.store.shared.set(this.playerTemplate.population.store.shared);
    this.watchFaults(player, () => name);
    const starts = data.spawns.filter(({ kind }) => kind === player.kind.name);
    const start = starts[seat % starts.length];
    const origin = copyForPlayer(seat, this.terrain.copies) * this.terrain.mapWidth;
    player.add(data.spawns.indexOf(start), origin + start.x, 1);
    this.players.set(name, player);
  }

  leave(name: string): void {
    const player = this.players.get(name);
    this.players.delete(name);
    player?.population.despawn(0);
  }

  /** One tick. Each frame advances its player by one step. `lap` is told as each phase ends. */
  step(
    frames: readonly (readonly [player: string, frame: Partial<Frame>])[] = [],
    lap?: (phase: string) => void,
  ): void {
    const stranger = frames.find(([name]) => !this.players.has(name));
    if (stranger) throw new Error(`There is no player ${quote(stranger[0])}.`);
    this.tick++;
    for (const [name, frame] of frames) this.players.get(name)!.apply(frame);
    lap?.("inputs");
    this.targets.update(this.players.values());
    for (const herd of this.herds) herd.sense();
    lap?.("senses");
    for (const herd of this.herds) herd.population.step();
    lap?.("machines");
    for (const herd of this.herds) herd.move();
    lap?.("physics");
    this.combat.resolve(this.tick);
    lap?.("combat");
  }

  /** A player by the name it joined with, or an NPC such as `guard-0`. */
  entity(name: string): EntityState | undefined {
    const found = this.locate(name);
    if (!found) return undefined;
    const { herd, id } = found;
    const { y, facing } = herd.body(id);
    const states = herd.population.states(id);
    return { id: name, kind: herd.kind.name, x: herd.xOf(id), y, facing, hp: herd.hpOf(id) ?? 0, states };
  }

  *entities(): Generator<EntityState> {
    for (const name of this.players.keys()) yield this.entity(name)!;
    for (const herd of this.herds) {
      for (let id = 0; id < herd.population.store.end; id++)
        if (herd.population.has(id)) yield this.entity(npcName(herd, id))!;
    }
  }

  set(entity: string, param: string, value: Value): void {
    const found = this.locate(entity);
    if (!found) throw new Error(`There is no entity ${quote(entity)}.`);
    found.herd.population.set(found.id, param, value);
    found.herd.surprises++;
    found.herd.onTouch?.(found.id);
  }

  tune(kind: string, name: string, value: Value): void {
    for (const herd of this.herdsOf(kind)) {
      herd.population.tune(name, value);
      herd.surprises++;
    }
  }

  /** Adds NPCs of a kind on the floor around a point, which becomes their home. */
  spawn(kind: string, count: number, x: number, y: number): void {
    const herd = this.herds.find((candidate) => candidate.kind.name === kind);
    if (!herd) throw new Error(`There is no kind of NPC ${quote(kind)}.`);
    const isInside = x >= 0 && x < this.terrain.width && y <= this.terrain.pitY;
    if (![count, x, y].every(Number.isInteger) || !isInside)
      throw new RangeError("Give a whole count, and whole pixels inside the world.");
    if (this.npcCount + count > MAX_NPCS) throw new RangeError(`A room holds at most ${MAX_NPCS} NPCs.`);
    const spawn = { kind, x: x % this.terrain.mapWidth, y };
    const index = this.habitat.spawns.push(spawn) - 1;
    for (let n = 0; n < count; n++) scatter(herd, spawn, index, x - spawn.x, mix(mix(this.seed, index), n));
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
    for (const herd of [this.playerTemplate, ...this.players.values(), ...this.herds]) {
      if (herd.population.machine !== machines[herd.kindIndex]) herd.redefine(machines[herd.kindIndex]);
    }
  }

  get npcCount(): number {
    return this.herds.reduce((sum, herd) => sum + herd.population.size, 0);
  }

  /** @internal Changes of state so far, by all who are here. */
  get moves(): number {
    let moves = 0;
    for (const herd of this.herds) moves += herd.population.store.moves;
    for (const player of this.players.values()) moves += player.population.store.moves;
    return moves;
  }

  /** @internal */
  locate(name: string): { herd: Herd; id: number } | undefined {
    const player = this.players.get(name);
    if (player) return { herd: player, id: 0 };
    const [, kind, id] = /^(.*)-(\d+)$/.exec(name) ?? [];
    const herd = this.herds.find((candidate) => candidate.kind.name === kind);
    return herd?.population.has(Number(id)) ? { herd, id: Number(id) } : undefined;
  }

  private herdsOf(kind: string): Herd[] {
    const herds = [this.playerTemplate, ...this.players.values(), ...this.herds].filter(
      (herd) => herd.kind.name === kind,
    );
    if (herds.length === 0) throw new Error(`There is no kind ${quote(kind)}.`);
    return herds;
  }

  private watchFaults(herd: Herd, nameOf: (id: number) => string): void {
    const { onFault } = this.options;
    if (onFault) herd.population.onFault((fault) => onFault(nameOf(fault.id), fault));
  }
}

export function npcName(herd: Herd, id: number): string {
  return `${herd.kind.name}-${id}`;
}
