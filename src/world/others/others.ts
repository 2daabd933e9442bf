import type { Machine } from "../../fsm/index.js";
import type { Asker, Datum } from "../../fsm/internal.js";
import { SENSES } from "../behaviour/senses.js";
import { NONE } from "../entities/body.js";
import { isOf } from "../entities/groups.js";
import type { Npcs } from "../entities/npcs.js";
import type { Players } from "../entities/players.js";
import type { Pool } from "../entities/pool.js";
import { areEnemies } from "../match/teams.js";
import { isInSight } from "../targets/sight.js";
import { type Attribute, HIDDEN, isPosition, type OthersView, type Trait } from "./attributes.js";
import { Census, type CensusListener, type Column } from "./census.js";
import { Group } from "./group.js";
import { Places } from "./places.js";
import { readsOthers } from "./vocabulary.js";
import { MEMBERSHIP, Watchers } from "./watchers.js";

/** The parts of a world that are read. */
interface Parts {
  npcs: Npcs;
  players: Players;
  teams: string[];
  groups: Set<string>;
  height: number;
}

/**
 * Answers what expressions read of others, with how those were when the tick began, and wakes the sleepers whose answers
 * change. A world has one only if some machine reads others.
 */
export class Others implements OthersView, CensusListener {
  private readonly census: Census;
  private readonly places: Places;
  private readonly watchers: Watchers;
  /** By name, and then by the team of whoever asks. */
  private readonly groups = new Map<string | undefined, Group[]>();
  private readonly allGroups: Group[] = [];
  private readonly params: Set<string>;
  private readonly readsStates: boolean;
  /** The senses that are read, and that sleep leaves out of date. */
  private readonly lazySenses: string[];

  static of(machines: Machine[], world: Parts): Others | undefined {
    const queries = machines.flatMap(({ model }) => model.queries.map(({ query }) => query)).filter(readsOthers);
    const attributes = new Set(queries.flatMap(({ attribute }) => attribute ?? []));
    return queries.length > 0
      ? new Others(
          [...attributes].filter(({ source }) => source !== "trait"),
          world,
        )
      : undefined;
  }

  private constructor(
    attributes: Attribute[],
    private readonly world: Parts,
  ) {
    this.census = new Census(attributes, this);
    this.places = new Places(this.census, world.npcs.grid, world.height);
    this.watchers = new Watchers(world.npcs.grid);
    this.params = new Set(attributes.filter(({ source }) => source === "param").map(({ name }) => name));
    this.readsStates = attributes.some(({ source }) => source === "state");
    this.lazySenses = [...this.params].filter((name) => ["withTarget", "withMotion"].includes(SENSES[name]?.changes));
    for (const pool of this.pools()) for (const id of pool.ids()) this.census.add(pool, id);
    this.update();
  }

  /** Takes the world as it is now. Call it as a tick begins, and before anything that runs machines between ticks. */
  update(): void {
    const { census, places } = this;
    if (this.lazySenses.length > 0) for (const pool of this.pools()) this.noteLazySenses(pool);
    census.update();
    this.watchers.prune(census.size);
    places.begin();
    for (const { pool } of this.world.players.values()) places.pin(pool, 0);
  }

  /** Call when it is replaced. */
  close(): void {
    this.watchers.wakeAll();
  }

  /** Call once the NPCs have moved. Actions that run as effects land find them where they now are. */
  onMoved(): void {
    this.places.onMoved();
  }

  /** Call when an entity has come or changed its team. */
  note(pool: Pool, id: number): void {
    if (pool.role !== "match") this.census.note(pool, id);
  }

  onWrite(pool: Pool, id: number, param: string): void {
    if (this.params.has(param)) this.note(pool, id);
  }

  onMove(pool: Pool, id: number): void {
    if (this.readsStates) this.note(pool, id);
  }

  /** Call before an entity is put somewhere or goes. */
  pin(pool: Pool, id: number): void {
    this.places.pin(pool, id);
  }

  onChange(ref: number, { attribute }: Column): void {
    this.watchers.onChange(ref, attribute.index);
  }

  onJoin(entry: number): void {
    for (const group of this.allGroups) group.note(entry, true);
    this.watchers.onChange(this.census.refs[entry], MEMBERSHIP);
  }

  onLeave(entry: number): void {
    for (const group of this.allGroups) group.note(entry, false);
    this.watchers.onChange(this.census.refs[entry], MEMBERSHIP);
  }

  read(asker: Asker, ref: number, attribute: Attribute): Datum | undefined {
    if (ref === 0) return undefined;
    this.watch(asker, attribute.index, ref);
    const entry = this.census.entryOf(ref);
    if (entry === NONE) return undefined;
    const column = this.census.byAttribute[attribute.index];
    return column === undefined ? this.traitOf(asker, entry, attribute.name as Trait) : column.values[entry];
  }

  members(asker: Asker, group: string): readonly number[] {
    this.watch(asker, MEMBERSHIP, 0);
    return this.groupFor(asker, group).refs;
  }

  bodyOf(asker: Asker, ref: number) {
    if (ref === 0) return undefined;
    if (!mayReadPlaces(asker)) return asker.abort();
    const entry = this.census.entryOf(ref);
    if (entry === NONE) return undefined;
    return { x: this.places.xOf(entry), y: this.places.yOf(entry), middle: this.census.pools[entry].middle };
  }

  sees(asker: Asker, ref: number): boolean {
    const other = this.bodyOf(asker, ref);
    if (!other) return false;
    const [pool, id] = [asker.host as Pool, asker.id];
    const entry = this.census.entryOf(ref);
    if (this.read(asker, ref, HIDDEN) && this.census.teams[entry] !== pool.teams.of(id)) return false;
    const [x, y, { range }] = [pool.xOf(id), pool.yOf(id), pool.kind];
    // A distance that rounds to the range is within it, as for a target.
    const isNear = (other.x - x) * (other.x - x) + (other.y - y) * (other.y - y) <= range * range + range;
    return isNear && isInSight(pool, id, x, y, other.x, other.y - other.middle, ref);
  }

  near(asker: Asker, radius: number, group: string | undefined): readonly number[] | undefined {
    if (!mayReadPlaces(asker)) return asker.abort();
    const [pool, id] = [asker.host as Pool, asker.id];
    return this.places.near(asker, this.groupFor(asker, group), pool.refOf(id), pool.xOf(id), pool.yOf(id), radius);
  }

  /** Only the dry run before sleep is listed among the watchers, so one that stays awake never pays for that. */
  private watch(asker: Asker, topic: number, ref: number): void {
    if (asker.isDryRun) this.watchers.add(asker.host as Pool, asker.id, topic, ref);
    else asker.dueNextStep();
  }

  private traitOf(asker: Asker, entry: number, trait: Trait): Datum | undefined {
    const { pools, ids, teams } = this.census;
    if (trait === "team") return this.world.teams[teams[entry]];
    if (!isPosition(trait)) return pools[entry].traitOf(ids[entry], trait);
    if (!mayReadPlaces(asker)) return asker.abort();
    return trait === "x" ? this.places.xOf(entry) : this.places.yOf(entry);
  }

  private groupFor({ host, id }: Asker, name: string | undefined): Group {
    const team = (host as Pool).teams.of(id);
    return this.groups.get(name)?.[team] ?? this.addGroup(name, team);
  }

  private addGroup(name: string | undefined, team: number): Group {
    const { teams, pools } = this.census;
    const byTeam = this.groups.get(name) ?? [];
    const isRelative = (name === "allies" || name === "enemies") && !this.world.groups.has(name);
    const named = this.world.teams.indexOf(name!);
    const includes = (entry: number) => {
      if (isRelative) return name === "allies" ? teams[entry] === team : areEnemies(teams[entry], team);
      return name === undefined || teams[entry] === named || isOf(pools[entry], name);
    };
    const group = new Group(this.census, includes);
    this.allGroups.push(group);
    if (isRelative) byTeam[team] = group;
    this.groups.set(name, isRelative ? byTeam : this.world.teams.map(() => group));
    return group;
  }

  private noteLazySenses(pool: Pool): void {
    const { params } = pool.population.machine.model;
    if (this.lazySenses.some((name) => params.has(name))) for (const id of pool.ids()) this.census.note(pool, id);
  }

  private pools(): Pool[] {
    return [...Array.from(this.world.players.values(), ({ pool }) => pool), ...this.world.npcs.active.pools];
  }
}

/** Sleepers walk on without a word, so whoever reads a place stays awake. A dry run needs no more than that. */
function mayReadPlaces(asker: Asker): boolean {
  asker.dueNextStep();
  return !asker.isDryRun;
}
