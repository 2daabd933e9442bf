import type { Fault, Population, TaskError, Value } from "../fsm/index.js";
import { assertBeforeLastTick, checkFields, errorOf, mix, type Outcome, quote, suggest } from "../fsm/internal.js";
import { MAX_INDEXED } from "./entities/body.js";
import type { Change, WorldContext } from "./context.js";
import { editionOf } from "./save/past-rules.js";
import { EffectQueue } from "./effects/effects.js";
import { Entity, type EntityState, npcName } from "./entities/entity.js";
import { Groups } from "./entities/groups.js";
import type { Pool } from "./entities/pool.js";
import { EffectResolver } from "./effects/resolver.js";
import type { Box } from "./terrain/map.js";
import { Match, type MatchState } from "./match/match.js";
import { MAX_NPCS, Npcs } from "./entities/npcs.js";
import { copiesFor, placesByName } from "./entities/placement.js";
import type { Frame, Player } from "./entities/player.js";
import { Players } from "./entities/players.js";
import { Refs } from "./entities/refs.js";
import { Requests } from "./behaviour/requests.js";
import { Rewind } from "./combat/rewind.js";
import { kindsOf, type Rules, type Seating } from "./rules.js";
import { carryOver } from "./save/carry-over.js";
import { pack, seal, unpack } from "./save/format.js";
import { fillWorld } from "./save/restore.js";
import { describeWorld, type SavedWorld } from "./save/save.js";
import { seat } from "./match/seating.js";
import { createSpace } from "./movement/spaces.js";
import { Targets } from "./behaviour/targets.js";
import { type WorldJob, worldJob } from "./behaviour/tasks.js";
import { teamNames } from "./match/teams.js";
import { Touches } from "./combat/touches.js";

const DEFAULT_MAX_SPAWNED = 10_000;
const SPAWNS_BETWEEN_YIELDS = 2048;
const MAX_WARM_UP_TICKS = 32;

export interface WorldOptions {
  seed?: number;
  /** This many NPCs in the map's mix of kinds, in place of one for each spawn. */
  npcs?: number;
  /** Hears of each entity that freezes. Without it, the fault is thrown. */
  onFault?: (entity: string, fault: Fault) => void;
  /** Hears of what machines asked for and did not get, such as a spawn past the limit. */
  onWarning?: (message: string) => void;
  /** Hears of each task that fails. Without it, that goes to the console. */
  onTaskError?: (entity: string, error: TaskError) => void;
  /** @internal Is handed each task after the call in which it started. By default it is run, and its result fired. */
  takeJob?: (job: WorldJob) => void;
  /** @internal Leave the world empty until `populate` has been run through. */
  unpopulated?: boolean;
}

export type RestoreOptions = Pick<WorldOptions, "onFault" | "onWarning" | "onTaskError">;

export interface JoinOptions extends Seating {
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
  /** @internal With the machines that are running now. */
  rules: Rules;
  /** @internal */
  readonly options: WorldOptions;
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
  /** @internal */
  readonly matchMachine: Match | undefined;
  /** @internal */
  readonly resolver: EffectResolver;
  /** @internal */
  readonly touches: Touches;
  /** @internal */
  readonly rewind: Rewind;
  /** @internal */
  readonly requests = new Requests();
  /** @internal */
  readonly context: WorldContext;
  /** @internal */
  readonly targets: Targets;
  /** @internal */
  readonly seed: number;
  private readonly groups: Groups;
  private readonly jobs: WorldJob[] = [];
  private isStepping = false;
  /** Faults wait here when there is no `onFault`, so that the call which met them can finish before it throws. */
  private readonly unheard: Fault[] = [];

  constructor(rules: Rules, options: WorldOptions = {}) {
    this.rules = rules;
    this.options = options;
    const { data, machines } = rules;
    const { npcs = 0, seed = 0 } = options;
    if (!Number.isInteger(npcs) || npcs < 0 || npcs > MAX_NPCS) {
      throw new RangeError(`npcs must be from 0 to ${MAX_NPCS}.`);
    }
    if (data.spawns.length > MAX_INDEXED) throw new RangeError(`A game has at most ${MAX_INDEXED} spawns.`);
    const edition = editionOf(data);
    const space = createSpace(data, copiesFor(data, npcs));
    this.seed = seed | 0;
    this.effects = new EffectQueue(edition.effectRank);
    this.context = {
      tickRate: data.tickRate,
      edition,
      space,
      spawns: data.spawns,
      teams: teamNames(data),
      places: placesByName(data),
      sharedActions: new Set(Object.keys(rules.shared?.code.actions ?? {})),
      enqueue: (effect) => {
        if (this.resolver.admits(effect)) this.effects.pending.push(effect);
      },
      report: (ref, change) => {
        if (change === "teleported") this.rewind.noteTeleport(ref, this.tick);
        this.onChange?.(ref, change);
      },
      lagOf: (moment) => this.rewind.lagOf(moment, this.tick),
      byRef: (ref) => this.byRef(ref),
      near: (point, radius, group) => this.groups.near(point, radius, group),
      keepTarget: (ref) => this.targets.keepers.add(ref),
      startTask: (pool, job) => this.jobs.push(worldJob(pool, job, this.players)),
    };
    const { context } = this;
    this.players = new Players(context, rules);
    this.npcs = new Npcs(context, this.refs, rules, this.seed);
    this.groups = new Groups(context, this.npcs, this.players, data);
    this.targets = new Targets(context, this.npcs, this.players);
    this.touches = new Touches(this.npcs, this.players, this.groups);
    this.rewind = new Rewind(data, this.npcs, this.players);
    const matchKind = kindsOf(data, "match").at(0);
    this.matchMachine =
      matchKind && new Match(context, matchKind, machines[matchKind[0]], mix(this.seed, matchKind[0]));
    this.resolver = new EffectResolver({
      context,
      effects: this.effects,
      npcs: this.npcs,
      players: this.players,
      groups: this.groups,
      rewind: this.rewind,
      match: this.matchMachine,
      populate: () => Array.from(this.npcs.populate(options.npcs)),
      warn: (message) => options.onWarning?.(message),
    });
    for (const pool of this.npcs.pools) this.watchFaults(pool, (id) => npcName(pool.kind.name, id));
    if (this.matchMachine) this.watchFaults(this.matchMachine.pool, () => "match");
    if (!options.unpopulated) finish(this.populate());
  }

  /**
   * Goes on exactly as the saved world would have. Machines that have changed are taken by name, and the map is the
   * saved one. Throws, with the cause, if the bytes are damaged or do not fit the rules.
   */
  static restore(rules: Rules, bytes: Uint8Array, options: RestoreOptions = {}): World {
    const saved = finish(unpack(bytes)) as SavedWorld;
    const world = new World(carryOver(saved, rules), { ...options, ...blankOptions(saved) });
    finish(world.populate(saved));
    return world;
  }

  /** Everything that later ticks depend on, in a format that every later release reads. */
  save(): Uint8Array {
    return finish(this.saveInSlices());
  }

  /** @internal The world is copied before this returns, and may go on while the rest is done. */
  saveInSlices(allocate?: (length: number) => Uint8Array<ArrayBuffer>): Generator<void, Uint8Array> {
    if (this.isStepping) throw new Error("save() cannot be called during a step.");
    return seal(pack(describeWorld(this), allocate));
  }

  /** @internal Fills the world, from its map or as it was saved. Yields often, so that other rooms can run. */
  *populate(saved?: SavedWorld): Generator<void> {
    yield* saved ? fillWorld(this, saved) : this.populateFromMap();
    this.conclude();
  }

  /** A large world is filled over its first ticks, which keeps all its NPCs from being due in the same one. */
  private *populateFromMap(): Generator<void> {
    this.matchMachine?.start();
    this.publishMatch();
    for (const [added, count] of this.npcs.populate(this.options.npcs)) {
      if (added === 0) continue;
      if (added % SPAWNS_BETWEEN_YIELDS === 0) yield;
      const perTick = Math.max(2 * SPAWNS_BETWEEN_YIELDS, Math.ceil(count / MAX_WARM_UP_TICKS));
      if (added % perTick === 0) this.step();
    }
    this.resolver.mostNpcs = Math.min(MAX_NPCS, this.npcCount + (this.rules.data.maxSpawned ?? DEFAULT_MAX_SPAWNED));
  }

  join(name: string, options: JoinOptions = {}): void {
    if (this.find(name)) throw new Error(`There is already an entity ${quote(name)}.`);
    const { players, context } = this;
    const { template, placement } = seat(context, this.rules.data, players, options);
    const seed = options.seed ?? context.edition.playerSeed(this.seed, players.seats);
    const player = this.createPlayer(name, template, seed);
    player.enter(this.refs.next(), placement, options.name);
    players.add(player);
    this.matchMachine?.pool.fire(0, "joined", { player: player.entity.ref });
    this.conclude();
  }

  /** @internal */
  createPlayer(name: string, template: Pool, seed: number): Player {
    const player = this.players.create(name, template, seed);
    this.watchFaults(player.pool, () => name);
    return player;
  }

  leave(name: string): void {
    const player = this.players.get(name);
    if (!player) return;
    this.players.remove(player);
    this.matchMachine?.pool.fire(0, "left", { player: player.entity.ref });
    this.conclude();
  }

  /**
   * Fires a trigger of an entity or of `match`. One that a player's machine lacks goes to the match, with the player's
   * ref in the field `player`. `onAnswer` is told, after the step that decides it, whether a transition took it.
   */
  fire(
    entity: string,
    trigger: string,
    fields: Record<string, Value> = {},
    onAnswer?: (isTaken: boolean) => void,
  ): void {
    const sender = this.existing(entity);
    const candidates = sender.pool.isPlayer && this.matchMachine ? [sender, this.matchMachine.entity] : [sender];
    const triggersOf = ({ population }: Entity) => population.machine.model.triggers;
    const receiver = candidates.find((candidate) => triggersOf(candidate).has(trigger));
    if (!receiver) {
      const known = candidates.flatMap((candidate) => [...triggersOf(candidate).keys()]);
      throw new Error(`${quote(entity)} has no trigger ${quote(trigger)}. ${suggest(trigger, known)}`);
    }
    const found = triggersOf(receiver).get(trigger)!;
    checkFields(found, fields);
    const all = receiver === sender ? fields : { ...fields, player: sender.ref };
    if (onAnswer) this.requests.fire(receiver, found, all, onAnswer);
    else receiver.pool.fire(receiver.id, trigger, all);
    this.context.report(receiver.ref, "affected");
  }

  /** @internal */
  finishTask(ref: number, state: string, outcome: Outcome): void {
    const entity = ref === 0 ? this.matchMachine?.entity : this.byRef(ref);
    entity?.pool.driver.finishTask(entity.id, state, outcome);
    this.context.report(ref, "affected");
  }

  /** One tick. Each frame advances its player by one step. `lap` is told as each phase ends. */
  step(
    frames: readonly (readonly [player: string, frame: Partial<Frame>])[] = [],
    lap?: (phase: string) => void,
  ): void {
    const { pools } = this.npcs;
    const senders = frames.map((sent) => this.senderOf(sent[0], sent[1]));
    assertBeforeLastTick(this.tick);
    this.tick++;
    this.isStepping = true;
    this.matchMachine?.step(this.groups);
    this.publishMatch();
    if (this.rules.data.world === "none") for (const player of this.players.values()) player.apply({});
    else senders.forEach((player, i) => player.apply(frames[i][1]));
    lap?.("inputs");
    this.targets.update();
    for (const pool of pools) pool.sleep.senseAwake();
    lap?.("senses");
    for (const pool of pools) pool.population.step();
    lap?.("machines");
    for (const pool of pools) pool.move();
    lap?.("physics");
    this.rewind.record(this.tick);
    this.resolver.flush(this.tick);
    if (this.context.edition.tellsOfContact) this.touches.update();
    lap?.("combat");
    this.isStepping = false;
    this.requests.settle();
    this.conclude();
  }

  /** A player by the name it joined with, or an NPC such as `guard-0`. */
  entity(name: string): EntityState | undefined {
    return this.find(name)?.state();
  }

  *entities(): Generator<EntityState> {
    for (const { entity } of this.players.values()) yield entity.state();
    for (const pool of this.npcs.pools) for (const id of pool.ids()) yield new Entity(pool, id).state();
  }

  set(entity: string, param: string, value: Value): void {
    const found = this.existing(entity);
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
    this.conclude();
  }

  /** Takes the machines of `rules`, kind by kind. The map, the settings and the list of kinds stay as they are. */
  redefine(rules: Rules): void {
    const old = this.rules;
    const sameCode = (["actions", "guards", "behaviours", "tasks"] as const).every(
      (key) => rules.code?.[key] === old.code?.[key],
    );
    const machines = old.data.kinds.map(({ name }, index) => {
      const machine = rules.machines[rules.data.kinds.findIndex((kind) => kind.name === name)] ?? old.machines[index];
      const changed = JSON.stringify(machine.definition) !== JSON.stringify(old.machines[index].definition);
      return changed || !sameCode ? machine : old.machines[index];
    });
    const kinds = old.data.kinds.map((kind, index) => ({ ...kind, definition: machines[index].definition }));
    this.rules = { ...rules, data: { ...old.data, kinds }, machines };
    this.context.sharedActions = new Set(Object.keys(rules.shared?.code.actions ?? {}));
    const match = this.matchMachine;
    if (match && match.pool.population.machine !== machines[match.pool.kindIndex])
      match.redefine(machines[match.pool.kindIndex]);
    this.players.redefine(machines);
    for (const pool of this.npcs.pools) {
      if (pool.population.machine !== machines[pool.kindIndex]) pool.redefine(machines[pool.kindIndex]);
    }
    this.conclude();
  }

  /** Undefined in a game that has none. */
  get match(): MatchState | undefined {
    return this.matchMachine?.state();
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
    for (const pool of this.npcs.pools) moves += pool.driver.moves;
    for (const { pool } of this.players.values()) moves += pool.driver.moves;
    return moves;
  }

  /** @internal The populations of each kind. Each player is one, after an empty one that holds their tuning. */
  kinds(): Map<string, Population[]> {
    const kinds = new Map<string, Population[]>();
    for (const template of this.players.templates) {
      const players = this.players.ofKind(template).map(({ pool }) => pool.population);
      kinds.set(template.kind.name, [template.population, ...players]);
    }
    for (const pool of this.npcs.pools) kinds.set(pool.kind.name, [pool.population]);
    if (this.matchMachine) kinds.set(this.matchMachine.pool.kind.name, [this.matchMachine.pool.population]);
    return kinds;
  }

  /** @internal */
  find(name: string): Entity | undefined {
    if (name === this.matchMachine?.pool.kind.name) return this.matchMachine.entity;
    return this.players.get(name)?.entity ?? this.npcs.byName(name);
  }

  /** @internal */
  byRef(ref: number): Entity | undefined {
    return this.players.byRef(ref)?.entity ?? this.npcs.byRef(ref);
  }

  /** @internal Visits every NPC whose feet are in the box, edges included, in no particular order. */
  searchNpcs({ left, top, right, bottom }: Box, visit: (ref: number, x: number, y: number) => void): void {
    this.npcs.grid.search(left, top, right, bottom, (pool, id, x, y) => visit(pool.body(id).ref, x, y));
  }

  /** Throws if the frame cannot be applied. */
  private senderOf(name: string, { moveX = 0, moveY = 0, aim = 0, moment = 0 }: Partial<Frame>): Player {
    const player = this.players.get(name);
    if (!player) throw new Error(`There is no player ${quote(name)}.`);
    if (!Number.isFinite(moveX + moveY + aim + moment))
      throw new RangeError(`The frame of ${quote(name)} has a number that is not finite.`);
    return player;
  }

  private existing(name: string): Entity {
    const found = this.find(name);
    if (found) return found;
    throw new Error(`There is no entity ${quote(name)}.`);
  }

  private publishMatch(): void {
    const match = this.matchMachine;
    if (!match) return;
    for (const pool of [...this.players.templates, ...this.npcs.pools]) match.publish(pool);
    for (const { pool } of this.players.values()) if (match.publish(pool)) pool.report(0, "affected");
  }

  private async runJob({ ref, state, signal, run }: WorldJob): Promise<void> {
    const outcome = await run();
    if (outcome !== undefined && !signal.aborted) this.finishTask(ref, state, outcome);
  }

  private watchFaults(pool: Pool, nameOf: (id: number) => string): void {
    const { onFault, onTaskError } = this.options;
    if (onTaskError) pool.population.onTaskError((error) => onTaskError(nameOf(error.id), error));
    pool.population.onFault((fault) => (onFault ? onFault(nameOf(fault.id), fault) : this.unheard.push(fault)));
  }

  /** Ends a call: starts the tasks that it led to, and throws the faults that had no listener. */
  private conclude(): void {
    const { takeJob = (job) => void this.runJob(job) } = this.options;
    while (this.jobs.length > 0 && !this.isStepping) takeJob(this.jobs.shift()!);
    if (this.unheard.length > 0) throw errorOf(this.unheard.splice(0));
  }
}

/** For the empty world that a saved one is put into. */
export function blankOptions({ seed, npcs }: SavedWorld): WorldOptions {
  return { seed, npcs, unpopulated: true };
}

function finish<T>(work: Generator<void, T>): T {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}
