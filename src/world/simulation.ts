import type { Machine, Value } from "../fsm/index.js";
import { assertBeforeLastTick, checkFields, errorOf, mix, type Outcome, quote, suggest } from "../fsm/internal.js";
import { Requests } from "./behaviour/requests.js";
import type { WorldJob } from "./behaviour/tasks.js";
import { Entity, type EntityState } from "./entities/entity.js";
import { MAX_NPCS } from "./entities/npcs.js";
import type { Frame, Player } from "./entities/player.js";
import type { Pool } from "./entities/pool.js";
import type { MatchState } from "./match/match.js";
import { entrance, seat } from "./match/seating.js";
import { hasSameCode, outlineGame, type Rules } from "./rules.js";
import { carryOver } from "./save/carry-over.js";
import { pack, seal } from "./save/format.js";
import { readSave } from "./save/read.js";
import { fillWorld } from "./save/restore.js";
import { constantsOf, describeWorld, type SavedWorld } from "./save/save.js";
import { type StateOptions, WorldState } from "./state.js";
import type { Destination } from "./travel/journeys.js";
import type { JoinOptions, World } from "./world.js";

const DEFAULT_MAX_SPAWNED = 10_000;
const SPAWNS_BETWEEN_YIELDS = 2048;
const MAX_WARM_UP_TICKS = 32;

export interface SimulationOptions extends StateOptions {
  /** Is handed each task after the call in which it started. By default it is run, and its result fired. */
  takeJob?: (job: WorldJob) => void;
  /** Leaves the world empty until `populate` has been run through. */
  unpopulated?: boolean;
}

/** The calls that change a world. Users know it as `World`, where those calls are documented. */
export class Simulation extends WorldState implements World {
  readonly requests = new Requests();
  private readonly takeJob: (job: WorldJob) => void;
  private isStepping = false;

  constructor(rules: Rules, options: SimulationOptions = {}) {
    super(rules, options);
    this.takeJob = options.takeJob ?? ((job) => void this.runJob(job));
    if (!options.unpopulated) finish(this.populate());
  }

  static restore(rules: Rules, bytes: Uint8Array, options: SimulationOptions = {}): Simulation {
    const saved = finish(readSave(bytes));
    const world = new this(carryOver(saved, rules), { ...options, ...blankOptions(saved) });
    finish(world.populate(saved));
    return world;
  }

  save(): Uint8Array {
    return finish(this.saveInSlices());
  }

  /** The world is copied before this returns, and may go on while the rest is done. */
  saveInSlices(): Generator<void, Uint8Array> {
    if (this.isStepping) throw new Error("save() cannot be called during a step.");
    const saved = describeWorld(this);
    return seal(pack(saved, { constants: constantsOf(saved) }));
  }

  /** Fills the world, from its map or as it was saved. Yields often, so that other rooms can run. */
  *populate(saved?: SavedWorld): Generator<void> {
    yield* this.prepareWays();
    yield* saved ? fillWorld(this, saved) : this.populateFromMap();
    this.endCall();
  }

  /** A large world is filled over its first ticks, which keeps all its NPCs from being due in the same one. */
  private *prepareWays(): Generator<void> {
    const finders = [...this.npcs.pools, ...this.players.templates].filter(({ findsWays }) => findsWays);
    for (const navigator of new Set(finders.map(({ movement }) => movement.navigator)))
      if (navigator) yield* navigator.regions.prepare();
  }

  private *populateFromMap(): Generator<void> {
    this.matchMachine?.start();
    this.publishMatch();
    for (const [added, count] of this.npcs.populate(this.npcsAsked)) {
      if (added === 0) continue;
      if (added % SPAWNS_BETWEEN_YIELDS === 0) yield;
      const perTick = Math.max(2 * SPAWNS_BETWEEN_YIELDS, Math.ceil(count / MAX_WARM_UP_TICKS));
      if (added % perTick === 0) this.step();
    }
    this.resolver.maxNpcs = Math.min(MAX_NPCS, this.npcCount + (this.rules.data.maxSpawned ?? DEFAULT_MAX_SPAWNED));
  }

  join(name: string, options: JoinOptions = {}): void {
    if (this.find(name)) throw new Error(`There is already an entity ${quote(name)}.`);
    const { players, context } = this;
    const { template, placement } = seat(context, this.rules.data, players, options);
    const at = entrance(context, template, options.at, players.seats);
    context.others?.update();
    const seed = options.seed ?? this.nextPlayerSeed();
    const player = this.createPlayer(name, template, seed);
    player.ticket = options.ticket;
    player.pool.carried = options.carried;
    player.enter(this.refs.next(), placement, options.name, at);
    players.add(player);
    this.matchMachine?.pool.fire(0, "joined", { player: player.entity.ref });
    this.endCall();
  }

  leave(name: string, to?: Destination): void {
    const player = this.players.get(name);
    if (!player) return;
    this.context.others?.update();
    this.journeys.depart(player, this.players, to, this.effects.pending);
    this.matchMachine?.pool.fire(0, "left", { player: player.entity.ref });
    this.endCall();
  }

  get travels(): ReadonlyMap<string, Destination> {
    return this.journeys.travels;
  }

  stay(name: string): void {
    const [player, to] = [this.players.get(name), this.travels.get(name)];
    if (!player || !to) return;
    this.journeys.travels.delete(name);
    player.pool.fire(0, "travelFailed", { map: to.map });
    this.context.report(player.entity.ref, "affected");
  }

  setConnected(name: string, isConnected: boolean): void {
    const player = this.players.get(name);
    if (!player) throw new Error(`There is no player ${quote(name)}.`);
    player.pool.isConnected = isConnected;
    this.context.others?.note(player.pool, 0);
    this.context.report(player.entity.ref, "affected");
  }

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
    const senders = frames.map((sent) => this.senderOf(sent[0], sent[1]));
    assertBeforeLastTick(this.tick);
    this.tick++;
    this.isStepping = true;
    this.context.others?.update();
    const pools = this.npcs.active.beginTick();
    for (const { pool } of this.players.values()) (pool.moves ??= []).length = 0;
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
    this.moveNpcs(pools);
    this.context.others?.onMoved();
    lap?.("physics");
    this.rewind.record(this.tick);
    this.resolver.applyEffects(this.tick);
    if (!this.context.past.silentContact) this.touches.update();
    this.contacts.update(this.tick);
    lap?.("combat");
    this.isStepping = false;
    this.requests.settle();
    this.endCall();
  }

  private moveNpcs(pools: readonly Pool[]): void {
    if (this.context.past.unswept) return pools.forEach((pool) => pool.move());
    for (const pool of pools) pool.population.physics();
    this.context.paths.update();
    this.sweeps.begin();
    this.resolver.prepare();
    this.touches.prepare();
    this.spacing?.update();
    for (const pool of pools) pool.stepBodies();
  }

  entity(name: string): EntityState | undefined {
    return this.find(name)?.state();
  }

  *entities(): Generator<EntityState> {
    for (const { entity } of this.players.values()) yield entity.state();
    for (const pool of this.npcs.active.pools) for (const id of pool.ids()) yield new Entity(pool, id).state();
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

  spawn(kind: string, count: number, x: number, y: number): string[] {
    this.context.others?.update();
    const ids = this.npcs.spawnAround(kind, count, x, y);
    this.endCall();
    return ids;
  }

  redefine(rules: Rules): void {
    const old = this.rules;
    const sameCode = hasSameCode(rules, old);
    const byName = new Map(rules.data.kinds.map(({ name }, index) => [name, rules.machines[index]]));
    const outline = outlineGame(rules.data);
    const sameOutline = JSON.stringify(outline) === JSON.stringify(outlineGame(old.data));
    this.npcs.active.catchUpAll();
    const machines = old.data.kinds.map(({ name }, index) => {
      const machine = byName.get(name) ?? old.machines[index];
      const changed = JSON.stringify(machine.definition) !== JSON.stringify(old.machines[index].definition);
      return changed || !sameCode || (!sameOutline && dependsOnOutline(machine)) ? machine : old.machines[index];
    });
    const kinds = old.data.kinds.map((kind, index) => ({ ...kind, definition: machines[index].definition }));
    const data = {
      ...old.data,
      kinds,
      tables: rules.data.tables,
      otherMatches: rules.data.otherMatches,
      outline: outline.kinds,
    };
    this.rules = { ...rules, data, machines };
    this.readOthersAfresh(machines);
    this.context.sharedActions = new Set(Object.keys(rules.shared?.code.actions ?? {}));
    const match = this.matchMachine;
    if (match && match.pool.population.machine !== machines[match.pool.kindIndex])
      match.redefine(machines[match.pool.kindIndex]);
    this.players.redefine(machines);
    for (const pool of this.npcs.pools) {
      if (pool.population.machine !== machines[pool.kindIndex]) pool.redefine(machines[pool.kindIndex]);
    }
    this.context.names?.forget();
    this.readOthersAfresh(machines);
    this.endCall();
  }

  get match(): MatchState | undefined {
    return this.matchMachine?.state();
  }

  private nextPlayerSeed(): number {
    const { seed, players, context } = this;
    if (context.past.seedsFromRoom) return mix(seed, ~players.seats) ^ mix(players.seats, seed);
    // A client is sent its seed. Only 12 bits of the room's go into it, so a million room seeds fit each one.
    return mix(mix(seed, -1) & 0xfff, players.seats);
  }

  /** Throws if the frame cannot be applied. */
  private senderOf(name: string, frame: Partial<Frame>): Player {
    const { moveX = 0, moveY = 0, aim = 0, moment = 0, pointerX = 0, pointerY = 0 } = frame;
    const player = this.players.get(name);
    if (!player) throw new Error(`There is no player ${quote(name)}.`);
    if (!Number.isFinite(moveX + moveY + aim + moment + pointerX + pointerY))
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
    const { active } = this.npcs;
    if (active.hasIdle) match.note();
    for (const pool of [...this.players.templates, ...active.pools]) match.publish(pool);
    for (const { pool } of this.players.values()) if (match.publish(pool)) pool.report(0, "affected");
  }

  private async runJob({ ref, state, signal, run }: WorldJob): Promise<void> {
    const outcome = await run();
    if (outcome !== undefined && !signal.aborted) this.finishTask(ref, state, outcome);
  }

  /** Starts the tasks that a call led to, and throws the faults that had no listener. */
  private endCall(): void {
    while (this.jobs.length > 0 && !this.isStepping) this.takeJob(this.jobs.shift()!);
    if (this.unheard.length > 0) throw errorOf(this.unheard.splice(0));
  }
}

/** Whether it has tables, or the types of others' values, compiled into it. */
function dependsOnOutline({ model }: Machine): boolean {
  return model.queries.length > 0 || model.dataTuning.some(({ isInput }) => isInput);
}

/** For the empty world that a saved one is put into. */
export function blankOptions({ seed, key, npcs }: SavedWorld): SimulationOptions {
  return { seed, key, npcs, unpopulated: true };
}

/** Runs work that yields through to its end. */
export function finish<T>(work: Generator<void, T>): T {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}
