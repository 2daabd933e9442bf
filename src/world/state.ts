import type { Fault, Machine, Population } from "../fsm/index.js";
import { Cipher, mix } from "../fsm/internal.js";
import { Names } from "./behaviour/names.js";
import { Targets } from "./targets/targets.js";
import { type WorldJob, worldJob } from "./behaviour/tasks.js";
import { Rewind } from "./combat/rewind.js";
import { Sweeps } from "./combat/sweeps.js";
import { Contacts } from "./contact/contacts.js";
import { PlayerTouches } from "./contact/player-touches.js";
import type { Change, WorldContext } from "./context.js";
import { EffectQueue } from "./effects/effects.js";
import { EffectResolver } from "./effects/resolver.js";
import { MAX_INDEXED } from "./entities/body.js";
import type { Entity } from "./entities/entity.js";
import { npcName } from "./entities/npc-name.js";
import { Others } from "./others/others.js";
import { Groups } from "./entities/groups.js";
import { MAX_NPCS, Npcs } from "./entities/npcs.js";
import { copiesFor, placesByName } from "./entities/placement.js";
import type { Player } from "./entities/player.js";
import { Players } from "./entities/players.js";
import type { Pool } from "./entities/pool.js";
import { Refs } from "./entities/refs.js";
import { Match } from "./match/match.js";
import { startAfterChange } from "./match/seating.js";
import { groupNames, teamNames } from "./match/teams.js";
import { Space } from "./movement/space.js";
import { kindsOf, type Rules } from "./rules.js";
import { Paths } from "./navigation/paths.js";
import { Spacing } from "./navigation/spacing.js";
import { pastRules, RULES_VERSION } from "./past/rules.js";
import { Journeys } from "./travel/journeys.js";
import { Atlas } from "./terrain/atlas.js";
import type { Box } from "./terrain/map.js";
import type { WorldOptions } from "./world.js";

export interface StateOptions extends WorldOptions {
  /** From the header of a stored file that is being replayed. */
  rulesVersion?: number;
  /** Four random 32-bit words. With them, nobody who lacks them can foresee a draw. */
  key?: readonly number[];
}

/** What a room's replication and its inspector read of a world. */
export type WorldView = Readonly<
  Pick<WorldState, "tick" | "rules" | "players" | "matchMachine" | "effects" | "copies" | "npcCount">
> &
  Pick<WorldState, "onChange" | "kinds" | "find" | "byRef" | "searchNpcs">;

/** The parts of one world, wired together, and look-ups in them. `Simulation` changes them, and `save/` stores them. */
export class WorldState {
  tick = 0;
  /** With the machines that are running now. */
  rules: Rules;
  /** Hears of everything that may have changed. */
  onChange: ((ref: number, change: Change) => void) | undefined = undefined;
  readonly seed: number;
  readonly rulesVersion: number;
  /** The option `npcs`. */
  readonly npcsAsked: number | undefined;
  readonly context: WorldContext;
  readonly refs: Refs;
  readonly players: Players;
  readonly npcs: Npcs;
  readonly groups: Groups;
  readonly matchMachine: Match | undefined;
  readonly targets: Targets;
  /** Undefined if no kind of NPC keeps apart. */
  readonly spacing: Spacing | undefined;
  readonly sweeps: Sweeps;
  readonly touches: PlayerTouches;
  readonly contacts: Contacts;
  readonly rewind: Rewind;
  readonly effects: EffectQueue;
  readonly resolver: EffectResolver;
  readonly journeys = new Journeys();
  /** Tasks that machines have invoked, and that have not been started. */
  protected readonly jobs: WorldJob[] = [];
  /** Faults wait here when there is no `onFault`, so that the call which met them can finish before it throws. */
  protected readonly unheard: Fault[] = [];
  private readonly listeners: WorldOptions;

  constructor(rules: Rules, options: StateOptions) {
    const { data, machines } = rules;
    const { npcs = 0, seed = 0, rulesVersion = RULES_VERSION } = options;
    if (!Number.isInteger(npcs) || npcs < 0 || npcs > MAX_NPCS) {
      throw new RangeError(`npcs must be from 0 to ${MAX_NPCS}.`);
    }
    if (data.spawns.length > MAX_INDEXED) throw new RangeError(`A game has at most ${MAX_INDEXED} spawns.`);
    const past = pastRules(rulesVersion);
    const space = new Space(data, copiesFor(data, npcs), past);
    this.rules = rules;
    this.listeners = options;
    this.seed = seed | 0;
    this.rulesVersion = rulesVersion;
    this.npcsAsked = options.npcs;
    this.refs = new Refs(past);
    this.effects = new EffectQueue(past);
    this.context = {
      tickRate: data.tickRate,
      isPrediction: false,
      past,
      secret: options.key && new Cipher(options.key),
      space,
      paths: new Paths(),
      hasPointer: Boolean(data.pointer),
      isPlayer: (ref) => this.players.byRef(ref) !== undefined,
      spawns: data.spawns,
      teams: teamNames(data),
      groups: groupNames(data),
      others: undefined,
      places: placesByName(data),
      atlas: new Atlas(space.terrain, data.places),
      sharedActions: new Set(Object.keys(rules.shared?.code.actions ?? {})),
      enqueue: (effect) => {
        if (this.resolver.admits(effect)) this.effects.pending.push(effect);
      },
      report: (ref, change) => {
        if (change === "teleported") {
          this.rewind.noteTeleport(ref, this.tick);
          this.sweeps.noteTeleport(ref);
        }
        if (change === "affected") this.contacts.stir(ref);
        this.onChange?.(ref, change);
      },
      lagOf: (moment) => this.rewind.lagOf(moment, this.tick),
      byRef: (ref) => this.byRef(ref),
      near: (body, team, radius, group) => this.groups.near(body, team, radius, group),
      names: past.uncheckedNames ? undefined : new Names(this),
      startFor: (pool, team) => startAfterChange(this.context, this.players, pool, team),
      resolveTarget: (pool, id) => this.targets.resolve(pool, id),
      keepTarget: (ref) => this.targets.keepers.add(ref),
      startTask: (pool, job) => this.jobs.push(worldJob(pool, job, this.players)),
    };
    const { context } = this;
    this.players = new Players(context, rules);
    this.npcs = new Npcs(context, this.refs, rules, this.seed);
    this.groups = new Groups(context, this.npcs, this.players, data);
    this.targets = new Targets(context, this.npcs, this.players);
    space.hasSpacing = this.npcs.pools.some(({ kind }) => kind.spacing);
    this.spacing = space.hasSpacing ? new Spacing(context, this.npcs, this.players) : undefined;
    this.sweeps = new Sweeps(context, this.groups);
    this.touches = new PlayerTouches(this.npcs, this.players, this.groups, this.sweeps);
    this.rewind = new Rewind(data, this.npcs, this.players);
    const matchKind = kindsOf(data, "match").at(0);
    this.matchMachine =
      matchKind && new Match(context, matchKind, machines[matchKind[0]], mix(this.seed, matchKind[0]));
    this.npcs.active.onCatchUp = (pool) => this.matchMachine?.publishNoted(pool);
    this.resolver = new EffectResolver({
      context,
      effects: this.effects,
      npcs: this.npcs,
      players: this.players,
      groups: this.groups,
      rewind: this.rewind,
      sweeps: this.sweeps,
      data,
      match: this.matchMachine,
      journeys: this.journeys,
      populate: () => Array.from(this.npcs.populate(options.npcs)),
      forgetContacts: () => this.contacts.load([]),
      warn: (message) => options.onWarning?.(message),
    });
    this.contacts = new Contacts({
      context,
      npcs: this.npcs,
      players: this.players,
      groups: this.groups,
      victims: this.resolver.victims,
      warn: (message) => options.onWarning?.(message),
    });
    for (const pool of this.npcs.pools) this.watchFaults(pool, (id) => npcName(pool.kind.name, id));
    if (this.matchMachine) this.watchFaults(this.matchMachine.pool, () => "match");
    this.readOthersAfresh(machines);
  }

  get npcCount(): number {
    return this.npcs.count;
  }

  /** How many times the map is repeated. */
  get copies(): number {
    return this.context.space.copies;
  }

  /** Changes of state so far, by all who are here. */
  get moves(): number {
    let { moves } = this.npcs.active;
    for (const { pool } of this.players.values()) moves += pool.driver.moves;
    return moves;
  }

  /** The populations of each kind. Each player is one, after an empty one that holds their tuning. */
  kinds(): Map<string, Population[]> {
    this.npcs.active.catchUpAll();
    const kinds = new Map<string, Population[]>();
    for (const template of this.players.templates) {
      const players = this.players.ofKind(template).map(({ pool }) => pool.population);
      kinds.set(template.kind.name, [template.population, ...players]);
    }
    for (const pool of this.npcs.pools) kinds.set(pool.kind.name, [pool.population]);
    if (this.matchMachine) kinds.set(this.matchMachine.pool.kind.name, [this.matchMachine.pool.population]);
    return kinds;
  }

  find(name: string): Entity | undefined {
    if (name === this.matchMachine?.pool.kind.name) return this.matchMachine.entity;
    return this.players.get(name)?.entity ?? this.npcs.byName(name);
  }

  byRef(ref: number): Entity | undefined {
    return this.players.byRef(ref)?.entity ?? this.npcs.byRef(ref);
  }

  /** Visits every NPC whose feet are in the box, edges included, in no particular order. */
  searchNpcs({ left, top, right, bottom }: Box, visit: (ref: number, x: number, y: number) => void): void {
    this.npcs.grid.search(left, top, right, bottom, (pool, id, x, y) => visit(pool.body(id).ref, x, y));
  }

  createPlayer(name: string, template: Pool, seed: number): Player {
    const player = this.players.create(name, template, seed);
    this.watchFaults(player.pool, () => name);
    return player;
  }

  /** Call when the machines are about to change, and when entities have changed without a word, as in a restore. */
  readOthersAfresh(machines: Machine[]): void {
    const { context, npcs, players } = this;
    const { teams, groups, space } = context;
    context.others?.close();
    context.others = Others.of(machines, { npcs, players, teams, groups, height: space.height });
    for (const pool of [...npcs.pools, ...Array.from(players.values(), ({ pool }) => pool)]) pool.listenForOthers();
  }

  private watchFaults(pool: Pool, nameOf: (id: number) => string): void {
    const { onFault, onTaskError, onWarning } = this.listeners;
    pool.population.onWarning(({ message }) => onWarning?.(message));
    if (onTaskError) pool.population.onTaskError((error) => onTaskError(nameOf(error.id), error));
    pool.population.onFault((fault) => (onFault ? onFault(nameOf(fault.id), fault) : this.unheard.push(fault)));
  }
}
