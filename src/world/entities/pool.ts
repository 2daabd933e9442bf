import { type Machine, Population, type Value } from "../../fsm/index.js";
import {
  carriedOver,
  type Datum,
  Driver,
  type FieldValues,
  mix,
  mixText,
  type State,
  type Variable,
} from "../../fsm/internal.js";
import { Actor } from "../behaviour/actor.js";
import { Body, UNRESOLVED } from "./body.js";
import type { Change, WorldContext } from "../context.js";
import type { Spawn } from "../terrain/map.js";
import { Membership } from "../match/membership.js";
import type { Move, Movement, Point } from "../movement/movement.js";
import { NO_MOVEMENT } from "../movement/none/movement.js";
import { moveWall } from "../movement/physics.js";
import type { Impact } from "../movement/flight.js";
import type { Trail } from "../contact/trail.js";
import type { Path } from "../navigation/paths.js";
import type { Onlooker, OthersView, Trait } from "../others/attributes.js";
import { npcName } from "./npc-name.js";
import type { Frame } from "./player.js";
import type { Kind, Role } from "../rules.js";
import { type DeclaredSense, type DeclaredSenses, sensesOf, paramOf } from "../behaviour/senses.js";
import { Sleep } from "../sleep/sleep.js";
import { defaultTeam } from "../match/teams.js";
import { displacement } from "../movement/displacement.js";

const TARGET_ACTIONS = ["chase", "follow", "flee", "faceTarget", "setTarget"];
const WAY_ACTIONS = ["moveTo", "goHome", "goToCall", "patrol", "follow"];

/** What keeps track of where a pool's entities are. */
export interface SpatialIndex {
  /** Returns how many pixels the entity may walk on before this must be called again. */
  update(pool: Pool, id: number): number;
  remove(pool: Pool, id: number): void;
  /** A tick has passed for the sleepers that travel. */
  onTick(): void;
}

export interface PoolOptions {
  kind: Kind;
  kindIndex: number;
  role: Role;
  machine: Machine;
  seed: number;
  /** Without one, its entities never sleep. */
  index?: SpatialIndex;
}

/**
 * The entities of one kind: their machines and their bodies, under the same ids.
 * `spawning.ts` adds them and `physics.ts` moves them.
 */
export class Pool implements Onlooker {
  readonly kind: Kind;
  readonly kindIndex: number;
  readonly role: Role;
  readonly tickRate: number;
  /** How far a body's middle is above its feet. Sight and shots go from there. */
  readonly middle: number;
  readonly population: Population;
  readonly driver: Driver;
  readonly movement: Movement;
  readonly sleep = new Sleep(this);
  readonly teams: Membership;
  /** By id, the params that an entity was spawned or joined with. */
  readonly given = new Map<number, Record<string, Value>>();
  /** By id, the ways of those that go round walls. */
  readonly paths = new Map<number, Path>();
  senses!: DeclaredSenses;
  hp: Variable | undefined;
  /** The number that its health bar is drawn against. No rule reads it. */
  maxHp: Variable | undefined;
  immune: Variable | undefined;
  solid: Variable | undefined;
  /** Whether its entities look for targets. */
  hunts = false;
  /** The states in which a sleeper must be told of its target. */
  targetReaders: State[] = [];
  /** Whether they prefer a target that they can see. */
  prefersVisible = false;
  /** Whether its machine has the trigger `touch` or `touchEnd`. */
  feelsTouch = false;
  /** How many of its entities were shot. */
  projectiles = 0;
  /** The walls that those have met in this tick. */
  readonly impacts: Impact[] = [];
  /** Only in a game with `touches`, and in a pool that has had projectiles. */
  trail: Trail | undefined = undefined;
  /** Whether a step ends at a ledge that it would have passed, so that the machine sees it. */
  pausesAtLedges = false;
  /** The last tick that bodies have moved through. */
  movedThrough = 0;
  /** The furthest up or down that any of them has been able to sense. */
  verticalRange = 0;
  /** For a player: whether the world or a command has fired a trigger on it since its last step. */
  wasFired = false;
  /** False while a player's seat waits for it to come back. */
  isConnected = true;
  /** The saved params that a player's machine is to start with. A new round, or code, starts it afresh. */
  carried: Record<string, Value> | undefined = undefined;
  /** What a player is called. */
  title: string | undefined = undefined;
  /** A player's latest input. */
  frame: Frame = { moveX: 0, moveY: 0, buttons: 0 };
  /** For a player on a server: its move in each frame of this tick. */
  moves: Move[] | undefined = undefined;
  readonly index: SpatialIndex | undefined;
  /** The one `owner` of all its instances, which `ownerOf` points at each in turn. */
  readonly actor = new Actor(this);
  private readonly cursor: Body;
  private isListening = false;

  constructor(
    readonly context: WorldContext,
    { kind, kindIndex, role, machine, seed, index }: PoolOptions,
  ) {
    this.kind = kind;
    this.kindIndex = kindIndex;
    this.role = role;
    this.middle = kind.height >> 1;
    this.index = index;
    this.cursor = new Body(role === "npc" ? context.spawns : undefined);
    this.tickRate = context.tickRate;
    this.movement = role === "match" ? NO_MOVEMENT : context.space.movementFor(kind);
    this.teams = new Membership(this, defaultTeam(kind, this.isPlayer, context.teams));
    this.population = new Population(machine, {
      tickRate: this.tickRate,
      seed,
      host: this,
      takeJob: (job) => context.startTask(this, job),
    });
    this.driver = new Driver(this.population);
    if (context.secret && role !== "player") {
      const label = mixText(0, kind.name);
      this.driver.keys = { draws: context.secret.derive(0, label), timers: context.secret.derive(0, ~label) };
    }
    this.bind(machine);
    this.listenForOthers();
  }

  get others(): OthersView | undefined {
    return this.context.others;
  }

  get isPlayer(): boolean {
    return this.role === "player";
  }

  get findsWays(): boolean {
    return this.population.machine.model.calls.some(({ name }) => WAY_ACTIONS.includes(name));
  }

  /** How many bodies there is room for. */
  get capacity(): number {
    return this.cursor.capacity;
  }

  ownerOf(id: number): Actor {
    this.actor.id = id;
    return this.actor;
  }

  beforeStart(id: number): void {
    if (!this.context.past.repeatedDraws) this.driver.seekRandom(id, mix(this.body(id).ref, this.population.tick));
    this.sense(id, this.senses.never);
    this.teams.writeInputs(id);
    this.context.others?.note(this, id);
    if (this.carried) this.takeCarried(id, this.carried);
  }

  beforeRelease(id: number): void {
    if (this.isPlayer) this.carried = this.savedParams(id);
  }

  private savedParams(id: number): Record<string, Value> {
    const { saved = [] } = this.population.machine.model;
    return Object.fromEntries(saved.map((param) => [param.name, this.driver.valueOf(id, param)]));
  }

  /** A value is taken whole even if a limit has since been lowered. */
  private takeCarried(id: number, values: Record<string, Value>): void {
    this.carried = undefined;
    for (const param of this.population.machine.model.saved ?? []) {
      const value = Object.hasOwn(values, param.name) ? carriedOver(param, values[param.name]) : undefined;
      if (value !== undefined) this.driver.assign(id, param, value);
    }
  }

  beforeStep(id: number): void {
    this.sleep.onMachineDue(id);
  }

  prefetch(id: number): number {
    return this.cursor.prefetch(id) ^ this.sleep.markOf(id);
  }

  /** Its client cannot have had the same result. */
  onRemoteRead(id: number): void {
    if (this.isPlayer) this.report(id, "affected");
  }

  refOf(id: number): number {
    return this.cursor.refOf(id);
  }

  traitOf(id: number, trait: Trait): Datum {
    if (trait === "name") return this.title ?? (this.role === "npc" ? npcName(this.kind.name, id) : this.kind.name);
    if (trait === "kind") return this.kind.name;
    if (trait === "team") return this.context.teams[this.teams.of(id)];
    return trait === "x" ? this.xOf(id) : this.yOf(id);
  }

  get atlas() {
    return this.context.atlas;
  }

  pointsOf(id: number, name: string): Point[] {
    return this.context.places.get(name)?.map(({ x, y }) => ({ x: this.originOf(id) + x, y })) ?? [];
  }

  /** From now on tells `context.others` of each change, if there is one. A game that reads no others pays nothing. */
  listenForOthers(): void {
    const { context, driver } = this;
    if (this.isListening || !context.others) return;
    this.isListening = true;
    driver.onWrite((id, { name }) => context.others?.onWrite(this, id, name));
    driver.onMove((id) => context.others?.onMove(this, id));
  }

  onDespawn(id: number): void {
    this.context.others?.pin(this, id);
    this.context.others?.note(this, id);
    if (this.body(id).blocking) moveWall(this, id);
    if (this.body(id).shooter !== 0) this.projectiles--;
    this.teams.remove(id);
    this.given.delete(id);
    this.paths.delete(id);
    this.index?.remove(this, id);
  }

  reserve(capacity: number): void {
    this.driver.reserve(capacity);
    this.cursor.reserve(capacity);
    this.sleep.reserve(capacity);
    this.trail?.reserve(capacity);
  }

  redefine(machine: Machine): void {
    // Entering a new state runs actions, which may read or move any of them.
    for (const id of this.ids()) {
      this.sleep.wake(id);
      this.sense(id, this.senses.withMotion);
    }
    this.bind(machine);
    this.teams.forgetStates();
    this.population.redefine(machine);
    for (const id of this.ids()) this.afterRedefine(id);
  }

  /** Gives an entity the senses that its new machine has. */
  afterRedefine(id: number): void {
    if (!this.cursor.hasPace) Object.assign(this.body(id), { pace: 0, nextPace: 0, pushed: 0 });
    this.sense(id, this.senses.never);
    this.teams.writeInputs(id);
    this.sense(id, this.senses.withContact);
    this.index?.update(this, id);
  }

  *ids(): Generator<number> {
    for (let id = 0; id < this.driver.end; id++) if (this.population.has(id)) yield id;
  }

  /** Valid until the next call. */
  body(id: number): Body {
    return this.cursor.select(id);
  }

  /** Where the entity is now, however long it has slept. */
  xOf(id: number): number {
    const { x, vx, at } = this.body(id);
    return vx === 0 ? x : x + displacement(vx, at, this.movedThrough, this.tickRate);
  }

  yOf(id: number): number {
    const body = this.body(id);
    return this.movement.floats ? body.y + displacement(body.vy, body.at, this.movedThrough, this.tickRate) : body.y;
  }

  /** Whether its position changes even while it sleeps. */
  isTravelling(id: number): boolean {
    const body = this.body(id);
    return body.vx !== 0 || (this.movement.floats && body.vy !== 0);
  }

  /** Brings the stored position up to date. */
  catchUp(id: number): void {
    const body = this.body(id);
    if (body.at === this.movedThrough) return;
    body.x = this.xOf(id);
    if (this.movement.floats) body.y = this.yOf(id);
    body.at = this.movedThrough;
  }

  /** Call before reading the target of one that may be asleep. Waking it does so too. */
  resolveTarget(id: number): void {
    if (this.hunts && this.body(id).target === UNRESOLVED) this.context.resolveTarget(this, id);
  }

  spawnOf(id: number): Spawn | undefined {
    const { spawn } = this.body(id);
    return spawn < 0 ? undefined : this.context.spawns[spawn];
  }

  /** The left edge of the copy of the map that the entity belongs to. */
  originOf(id: number): number {
    const { homeX } = this.body(id);
    return homeX - (homeX % this.context.space.mapWidth);
  }

  /** How far up and down an entity notices enemies. */
  verticalRangeOf(id: number): number {
    const zone = this.spawnOf(id)?.zone;
    if (zone) return zone.bottom - zone.top;
    return this.context.past.shortVerticalRange ? 2 * this.kind.height : this.kind.range;
  }

  /** The sense that this param is, if sleep leaves it out of date. */
  lazySense(param: Variable): DeclaredSense | undefined {
    const { withMotion, withTarget } = this.senses;
    for (const sense of withMotion) if (sense.param === param) return sense;
    for (const sense of withTarget) if (sense.param === param) return sense;
    return undefined;
  }

  sense(id: number, senses: DeclaredSense[]): void {
    for (let i = 0; i < senses.length; i++) this.driver.write(id, senses[i].param, senses[i].read(this.body(id), this));
  }

  /** Fires a trigger with those of the fields that it declares, and returns whether this kind has it. */
  fire(id: number, name: string, fields?: FieldValues, receipt?: number): boolean {
    const trigger = this.population.machine.model.triggers.get(name);
    if (!trigger) return false;
    this.driver.fire(id, trigger, fields, receipt);
    this.wasFired = true;
    return true;
  }

  report(id: number, change: Change): void {
    this.context.report(this.body(id).ref, change);
  }

  /** Runs the machines' physics lists, then moves the bodies of all who are awake through one tick. */
  move(): void {
    this.population.physics();
    if (this.isPlayer) this.context.paths.updatePlayer(this);
    this.stepBodies();
  }

  stepBodies(): void {
    this.sleep.stepAwake();
    this.movedThrough++;
    this.index?.onTick();
  }

  private bind({ model }: Machine): void {
    const { past } = this.context;
    this.senses = sensesOf(model, this.context);
    const maxHp = model.params.get("maxHp");
    this.maxHp = maxHp?.type.kind === "number" ? maxHp : undefined;
    this.immune = paramOf(model, "immune", past);
    this.solid = paramOf(model, "solid", past);
    const { withTarget } = this.senses;
    const isSynced = withTarget.some(({ param }) => model.synced.has(param));
    this.targetReaders = isSynced ? [model.states[0]] : [...new Set(withTarget.flatMap(({ readers }) => readers))];
    const sensesTarget = this.senses.withTarget.length > 0;
    const actsOnTarget = model.calls.some(({ name }) => TARGET_ACTIONS.includes(name));
    this.hunts = past.onlySensesHunt ? sensesTarget && !this.isPlayer : sensesTarget || actsOnTarget;
    this.prefersVisible = !past.sightAtFeet && model.params.has("targetVisible");
    this.feelsTouch = model.triggers.has("touch") || (!past.unswept && model.triggers.has("touchEnd"));
    this.cursor.hasPace = model.calls.some(({ name }) => name === "slow" || name === "stun");
    this.hp = model.params.get("hp");
    this.pausesAtLedges = !past.passesLedges && model.params.has("ledgeAhead");
  }
}
